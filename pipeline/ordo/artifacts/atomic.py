"""Writes that appear whole or not at all."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` if the block ends well.

    A file that is replaced keeps its permissions, and a link to it stays a link.
    """
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name is unique, because several processes may be writing the same shard.
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        if path.is_file():
            touch_for(partial, path)
        yield partial
        replace_file(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def touch_for(partial: Path, path: Path) -> None:
    """Make the file that will become `path`. It is private if it will replace another."""
    partial.touch(0o600 if path.is_file() else 0o666)


def replace_file(partial: Path, path: Path) -> None:
    """Rename `partial` to `path`, with the owner and permissions of any file that is there."""
    with suppress(FileNotFoundError):
        old = path.stat()
        if hasattr(os, "chown"):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(partial, -1, old.st_gid)
                os.chown(partial, old.st_uid, -1)
        partial.chmod(stat.S_IMODE(old.st_mode))
    partial.replace(path)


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


def write_bytes(path: Path, data: bytes) -> None:
    with new_file(path) as partial:
        partial.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def copy(origin: Path, path: Path, *ignored: str) -> None:
    """Copy a file or a folder. DVC's files are read-only, and their copies need not be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if origin.is_dir():
        ignore = shutil.ignore_patterns(*ignored)
        shutil.copytree(origin, path, ignore=ignore, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(origin, path)
