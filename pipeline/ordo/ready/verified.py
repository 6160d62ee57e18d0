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
    if (status := file.stat()).st_size < _LARGE:
        return file_sha256(file)
    from huggingface_hub.constants import HF_ASSETS_CACHE

    note = Path(HF_ASSETS_CACHE) / "ordo" / "checksums" / digest(str(file.resolve()))
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    with suppress(OSError, ValueError):
        if (noted := note.read_text(encoding="utf-8")).startswith(stamp):
            return noted.removeprefix(stamp)
    settled = time.time() - max(status.st_mtime, status.st_ctime) > _SETTLED_SECONDS
    found = file_sha256(file)
    if settled:
        with suppress(OSError):  # The cache may be read-only.
            write_text(note, stamp + found)
    return found


def verify_once(folder: Path, checksums: Mapping[str, str]) -> None:
    """As `verify`, without reading a large file that was sound and has not changed."""
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    sound = {
        name
        for name, file in files.items()
        if name in checksums and file.is_file() and checksum(file) == checksums[name]
    }
    verify(folder, {name: checksums[name] for name in checksums if name not in sound})


def content_key(*parts: Path | str) -> str:
    """A key for some texts, files and folders, wherever they lie."""

    def content(path: Path) -> list[str]:
        files = [path] if path.is_file() else sorted(path.rglob("*"))
        return [checksum(file) for file in files if file.is_file()]

    return digest([part if isinstance(part, str) else content(part) for part in parts])
