"""Writes that appear whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Unique, because several processes may be writing the same shard.
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which becomes `path` if the block ends well."""
    partial = path.with_name(f"{path.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        yield partial
        shutil.rmtree(path, ignore_errors=True)
        partial.rename(path)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with new_file(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def copy(origin: Path, path: Path, *ignored: str) -> None:
    """Copy a file or a folder. DVC's files are read-only, and their copies need not be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if origin.is_dir():
        ignore = shutil.ignore_patterns(*ignored)
        shutil.copytree(origin, path, ignore=ignore, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(origin, path)
