"""Small JSON files, with a format version, that describe an artifact or list its checksums."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import folder_checksums
from ordo.artifacts.migrations import current_format, migrate
from ordo.artifacts.tables import damaged
from ordo.errors import OrdoError, download_again

CHECKSUMS = "checksums.json"


def write_card(path: Path, **fields: Any) -> None:
    """Write the fields as JSON, in the current format for files of that name."""
    card = {"format": current_format(path.name), **fields}
    write_text(path, json.dumps(card, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_card(path: Path) -> dict[str, Any]:
    """Read a card's fields, migrated to the current format."""
    try:
        card = json.loads(path.read_text(encoding="utf-8"))
        stored_format = card.pop("format")
        return migrate(path.name, stored_format, card, path)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path) from error


def write_checksums(folder: Path) -> None:
    """List the checksum of each file in a folder, but for README.md, which people may edit."""
    checksums = folder_checksums(folder)
    for name in ("README.md", CHECKSUMS):
        checksums.pop(name, None)
    write_card(folder / CHECKSUMS, files=checksums)


def read_checksums(folder: Path) -> dict[str, str]:
    """Return the checksums that a folder lists, or none if it has no list."""
    path = folder / CHECKSUMS
    return read_card(path)["files"] if path.exists() else {}


def verify_checksums(folder: Path) -> None:
    """Check a folder's files against its own list."""
    verify(folder, read_checksums(folder))


def verify(folder: Path, checksums: Mapping[str, str]) -> None:
    """Refuse a folder that lacks one of these files, or has it with another checksum."""
    actual = folder_checksums(folder, checksums)
    for name, checksum in checksums.items():
        cure = download_again(folder / name, "get the model again")
        if name not in actual:
            raise OrdoError(f"{folder} lacks {name}; {cure}")
        if actual[name] != checksum:
            raise OrdoError(f"{folder / name} is damaged or was changed; {cure}")
