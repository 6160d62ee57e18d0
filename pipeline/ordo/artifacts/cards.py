"""Small JSON files that describe an artifact, with a format version."""

import json
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import write_text
from ordo.artifacts.tables import check_format, damaged

FORMAT = 1


def write_card(path: Path, **fields: Any) -> None:
    card = {"format": FORMAT, **fields}
    write_text(path, json.dumps(card, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_card(path: Path) -> dict[str, Any]:
    try:
        card = json.loads(path.read_text(encoding="utf-8"))
        found = card.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path) from error
    check_format(path, found, FORMAT)
    return card
