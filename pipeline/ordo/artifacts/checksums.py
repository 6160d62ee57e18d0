"""The checksums of a folder's files, to tell a damaged copy from a whole one."""

from collections.abc import Mapping
from pathlib import Path

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.digests import folder_checksums
from ordo.errors import OrdoError

CHECKSUMS = "checksums.json"


def write_checksums(folder: Path) -> None:
    """Its README.md is for people to edit, and has none."""
    files = folder_checksums(folder)
    kept = {name: files[name] for name in files if name not in ("README.md", CHECKSUMS)}
    write_card(folder / CHECKSUMS, files=kept)


def verify_checksums(folder: Path) -> None:
    """The first exports had no checksums, and pass."""
    if (folder / CHECKSUMS).exists():
        verify(folder, read_card(folder / CHECKSUMS)["files"])


def verify(folder: Path, checksums: Mapping[str, str]) -> None:
    found = folder_checksums(folder, checksums)
    for name, checksum in checksums.items():
        if name not in found:
            raise OrdoError(f"{folder} lacks {name}; get the model again")
        if found[name] != checksum:
            raise OrdoError(f"{folder / name} is damaged or was changed; get the model again")
