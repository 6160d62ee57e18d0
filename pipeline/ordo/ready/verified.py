"""Checksums of large files, remembered for as long as the file system shows no change."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.cards import verify
from ordo.artifacts.digests import digest, file_sha256

_LARGE = 10_000_000
_SETTLED_SECONDS = 2
"""A coarse clock would give a second write within this time the same stamp."""


def checksum(file: Path) -> str:
    """Return a file's SHA-256. A large file is read again only if its stamp has changed."""
    status = file.stat()
    if status.st_size < _LARGE:
        return file_sha256(file)
    from huggingface_hub.constants import HF_ASSETS_CACHE

    note = Path(HF_ASSETS_CACHE) / "ordo" / "checksums" / digest(str(file.resolve()))
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    with suppress(OSError, ValueError):
        noted = note.read_text(encoding="utf-8")
        if noted.startswith(stamp):
            return noted.removeprefix(stamp)
    settled = time.time() - max(status.st_mtime, status.st_ctime) > _SETTLED_SECONDS
    sha256 = file_sha256(file)
    if settled:
        with suppress(OSError):  # The cache may be read-only.
            write_text(note, stamp + sha256)
    return sha256


def verify_once(folder: Path, checksums: Mapping[str, str]) -> None:
    """Verify a folder, but don't read a large file that was right and has not changed."""
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    matching = {
        name
        for name, file in files.items()
        if name in checksums and file.is_file() and checksum(file) == checksums[name]
    }
    verify(folder, {name: checksums[name] for name in checksums if name not in matching})


def content_key(*parts: Path | str) -> str:
    """Hash some texts, and the contents of some files and folders, but not their paths."""

    def content(path: Path) -> list[str]:
        files = [path] if path.is_file() else sorted(path.rglob("*"))
        return [checksum(file) for file in files if file.is_file()]

    return digest([part if isinstance(part, str) else content(part) for part in parts])
