"""Small JSON files, with a format version, that describe an artifact or list its checksums."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import folder_checksums
from ordo.artifacts.migrations import current_format, migrate
from ordo.artifacts.tables import damaged
from ordo.errors import OrdoError, renew

CHECKSUMS = "checksums.json"


def write_card(path: Path, **fields: Any) -> None:
    card = {"format": current_format(path.name), **fields}
    write_text(path, json.dumps(card, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_card(path: Path) -> dict[str, Any]:
    try:
        card = json.loads(path.read_text(encoding="utf-8"))
        found = card.pop("format")
        return migrate(path.name, found, card, path)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path) from error


def write_checksums(folder: Path) -> None:
    """Its README.md is for people to edit, and has none."""
    files = folder_checksums(folder)
    kept = {name: files[name] for name in files if name not in ("README.md", CHECKSUMS)}
    write_card(folder / CHECKSUMS, files=kept)


def read_checksums(folder: Path) -> dict[str, str]:
    """Those that a folder lists for its files. It need not have the list."""
    return read_card(folder / CHECKSUMS)["files"] if (folder / CHECKSUMS).exists() else {}


def verify_checksums(folder: Path) -> None:
    verify(folder, read_checksums(folder))


def verify(folder: Path, checksums: Mapping[str, str]) -> None:
    found = folder_checksums(folder, checksums)
    for name, checksum in checksums.items():
        cure = renew(folder / name, "get the model again")
        if name not in found:
            raise OrdoError(f"{folder} lacks {name}; {cure}")
        if found[name] != checksum:
            raise OrdoError(f"{folder / name} is damaged or was changed; {cure}")
