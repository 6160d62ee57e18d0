"""Unpack zip and tar files without trusting them."""

import gzip
import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from ordo.errors import OrdoError

_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
)

_Members = Iterator[tuple[str, int, IO[bytes] | None]]
"""The name, size and content of each file. A link or a device has no content."""


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def unpack(archive: Path, folder: Path) -> None:
    """Write an archive's plain files under `folder`, and refuse anything that could escape it."""
    try:
        members = _zip_members if archive.suffix.lower() == ".zip" else _tar_members
        for name, size, content in members(archive):
            path = PurePosixPath(name.replace("\\", "/"))
            if path.is_absolute() or PureWindowsPath(name).drive or ".." in path.parts:
                raise OrdoError(f"{archive}: {name} points outside the archive; not unpacked")
            if content is None:
                raise OrdoError(f"{archive}: {name} is a link or a device; not unpacked")
            if is_litter(path):
                continue
            if size > shutil.disk_usage(folder).free:
                raise OrdoError(f"{archive}: {name} takes {size:,} bytes, more than the disk has")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with content, (folder / path).open("wb") as file:
                shutil.copyfileobj(content, file)
    except _DAMAGE as error:
        raise OrdoError(f"{archive} is cut short or not an archive; get it again") from error
    except (RuntimeError, FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        # It has a password, a compression that Python lacks, or a file named like a folder.
        raise OrdoError(f"{archive} cannot be unpacked here; unpack it by hand") from error


def is_litter(path: PurePosixPath) -> bool:
    """Whether a file manager or a version control system left this beside the real files."""
    tools = {"__MACOSX", ".DS_Store", "Thumbs.db", ".git", ".dvc"}
    return path.name.startswith("._") or not tools.isdisjoint(path.parts)


def _zip_members(archive: Path) -> _Members:
    with zipfile.ZipFile(archive) as file:
        for member in file.infolist():
            if not member.is_dir():
                link = stat.S_ISLNK(member.external_attr >> 16)
                yield member.filename, member.file_size, None if link else file.open(member)


def _tar_members(archive: Path) -> _Members:
    with tarfile.open(archive) as file:
        for member in file:
            if not member.isdir():
                content = file.extractfile(member) if member.isfile() else None
                yield member.name, member.size, content
