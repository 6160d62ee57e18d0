"""Which fields of a record hold its sentences, be it a row, a JSON object or Parquet."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.rows import column_name, find_columns
from ordo.reading.text import Readable

_NUMBERED = re.compile(r"(?:s|sent|sentence)_?(\d{1,4})")
_WHOLE = ["text", "abstract", "story", "paragraph", "passage", "body", "content", "document"]
_NAMES = {
    "sentences": ["sentences"],
    "sentence": ["sentence"],
    "whole": _WHOLE,
    "document": [
        *(f"{name}{gap}id" for name in ("document", "doc", "story") for gap in ("_", "")),
        *("document", "doc", "story", "id"),
    ],
    "position": ["position", "order", "sentence_id", "sentence_index", "sentence_number"],
}

HINT = "name them sentence1, sentence2..., or one of them sentences or text"


@dataclass(frozen=True)
class Layout:
    """Indices into a record's fields."""

    text: list[int]
    """The fields of one sentence each or, if `whole`, the one field that holds them all."""
    whole: bool = False
    document: int | None = None
    """In a file with a sentence a record, the field that its document's records share."""
    position: int | None = None


def find_layout(names: Sequence[str], columns: Sequence[str] = ()) -> Layout | None:
    """The layout that these field names show, or that the chosen `columns` give."""
    if columns:
        chosen = find_columns(names, {column: [column] for column in columns})
        whole = len(columns) == 1
        return Layout(list(chosen.values()), whole) if len(chosen) == len(columns) else None
    matches = (_NUMBERED.fullmatch(column_name(name)) for name in names)
    if numbered := sorted((int(match[1]), index) for index, match in enumerate(matches) if match):
        return Layout([index for _, index in numbered])
    found = find_columns(names, _NAMES)
    if "sentences" in found:
        return Layout([found["sentences"]], whole=True)
    if "sentence" in found and "document" in found:
        return Layout([found["sentence"]], False, found["document"], found.get("position"))
    return Layout([found["whole"]], whole=True) if "whole" in found else None


def group_records(
    records: Sequence[tuple[int, Sequence[Any]]], layout: Layout, path: Readable
) -> list[list[int]]:
    """The indices of each document's records, in a file with a sentence a record."""
    assert layout.document is not None
    groups: dict[str, list[tuple[float, int]]] = {}
    for index, (number, values) in enumerate(records):
        name = values[layout.document]
        if name is None or not str(name).strip():
            raise OrdoError(f"{path}:{number}: no document id; give every sentence one")
        try:
            position = index if layout.position is None else float(values[layout.position])
        except (TypeError, ValueError):
            position = math.nan
        if not math.isfinite(position):
            raise OrdoError(f"{path}:{number}: the sentence's position is not a number; give one")
        groups.setdefault(str(name).strip(), []).append((position, index))
    return [[index for _, index in sorted(group)] for group in groups.values()]
