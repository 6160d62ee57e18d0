"""Finished outputs in the local store, from which a stage can make its folder again at once."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ordo.artifacts.atomic import new_folder
from ordo.artifacts.cards import CHECKSUMS, verify_checksums, write_checksums
from ordo.errors import OrdoError


@contextmanager
def keep(place: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which is kept at `place` with its checksums."""
    with new_folder(place) as folder:
        yield folder
        write_checksums(folder)


def is_kept(place: Path) -> bool:
    """Whether `place` holds a folder that is whole."""
    try:
        verify_checksums(place)
    except OrdoError:
        return False
    return (place / CHECKSUMS).exists()


def restore(place: Path, folder: Path) -> None:
    """Make `folder` from the files that are kept at `place`."""
    with new_folder(folder) as partial:
        ignore = shutil.ignore_patterns(CHECKSUMS)
        shutil.copytree(place, partial, ignore=ignore, copy_function=link, dirs_exist_ok=True)


def link(origin: str | Path, path: str | Path) -> None:
    """Make a hard link, which takes no space, or a copy where the file system has none."""
    try:
        os.link(origin, path)
    except OSError:
        shutil.copyfile(origin, path)
