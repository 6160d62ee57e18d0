"""Take the sentences out of a record's fields, and put them back in another order."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.text import Readable
from ordo.sentences.corpora.entries import Entry
from ordo.sentences.corpora.forms.layouts import Layout, group_records
from ordo.sentences.corpora.prose import split_sentences

END_OF_SENTENCE = "<eos>"


@dataclass(frozen=True)
class Found:
    sentences: list[str]
    reorder: Callable[[Sequence[int]], Any]
    """From an order to what held the sentences, rebuilt in that order."""


def to_entry(
    line: int, found: Found, write: Callable[[Any], str], fields: dict[str, Any] | None = None
) -> Entry:
    return Entry(line, found.sentences, lambda order: write(found.reorder(order)), fields or {})


def to_entries(
    path: Readable,
    records: Sequence[tuple[int, Sequence[Any]]],
    names: Sequence[str],
    layout: Layout,
    write: Callable[[Sequence[Sequence[Any]]], str],
) -> list[Entry]:
    """The documents of numbered records. `write` gives the text of a document's records."""
    entries = []
    if layout.document is None:
        for number, values in records:
            found = _in_record(values, layout, f"{path}:{number}")
            others = {n: values[i] for i, n in enumerate(names) if n and i not in layout.text}
            entries.append(to_entry(number, found, lambda row: write([row]), others))
        return entries
    for group in group_records(records, layout, path):
        number, first = records[min(group)]
        found = _in_records([records[index][1] for index in group], layout, f"{path}:{number}")
        name = {names[layout.document]: first[layout.document]}
        entries.append(to_entry(number, found, write, name))
    return entries


def _in_record(values: Sequence[Any], layout: Layout, place: str) -> Found:
    """The sentences among a record's values. Everything else stays where it is."""
    if not layout.whole:
        return in_slots(values, layout.text, place)
    index = layout.text[0]
    inner = in_value(values[index], place)
    before, after = values[:index], values[index + 1 :]
    return Found(inner.sentences, lambda order: [*before, inner.reorder(order), *after])


def _in_records(rows: Sequence[Sequence[Any]], layout: Layout, place: str) -> Found:
    """The sentences of a document's records, which move whole but leave their position."""
    column, position = layout.text[0], layout.position
    texts = [row[column] for row in rows]
    slots = _filled(texts, range(len(rows)), place)

    def reorder(order: Sequence[int]) -> list[list[Any]]:
        moved = [list(row) for row in rows]
        for slot, index in zip(slots, order, strict=True):
            moved[slot] = list(rows[slots[index]])
            if position is not None:
                moved[slot][position] = rows[slot][position]
        return moved

    return Found([texts[slot] for slot in slots], reorder)


def in_slots(values: Sequence[Any], indices: Sequence[int], place: str) -> Found:
    slots = _filled(values, indices, place)

    def reorder(order: Sequence[int]) -> list[Any]:
        moved = list(values)
        for slot, index in zip(slots, order, strict=True):
            moved[slot] = values[slots[index]]
        return moved

    return Found([values[slot] for slot in slots], reorder)


def in_marked(text: str) -> Found:
    """Sentences with `<eos>` between them."""
    gap = f" {END_OF_SENTENCE} " if f" {END_OF_SENTENCE} " in text else END_OF_SENTENCE
    return _joined(text, [s.strip() for s in text.split(END_OF_SENTENCE) if s.strip()], gap)


def in_prose(text: str, place: str) -> Found:
    sentences = split_sentences(text, place)
    gap = next((gap for gap in ("", "\n") if gap.join(sentences) == text.strip()), " ")
    return _joined(text, sentences, gap)


def _joined(text: str, sentences: list[str], gap: str) -> Found:
    def reorder(order: Sequence[int]) -> str:
        return text if list(order) == sorted(order) else gap.join(sentences[i] for i in order)

    return Found(sentences, reorder)


def _filled(values: Sequence[Any], indices: Sequence[int], place: str) -> list[int]:
    indices = [index for index in indices if index < len(values)]
    for index in indices:
        if values[index] is not None and not isinstance(values[index], str):
            raise OrdoError(f"{place}: a sentence should be text, not {values[index]!r:.40}")
    return [index for index in indices if values[index] and values[index].strip()]


def in_value(value: Any, place: str) -> Found:
    if value is None:
        return Found([], lambda _: None)
    if isinstance(value, list):
        return in_slots(value, range(len(value)), place)
    if not isinstance(value, str):
        raise OrdoError(f"{place}: expected text or a list of sentences, not {value!r:.40}")
    if (listed := _parse_list(value)) is not None:
        found = in_slots(listed, range(len(listed)), place)
        return Found(found.sentences, lambda o: json.dumps(found.reorder(o), ensure_ascii=False))
    return in_marked(value) if END_OF_SENTENCE in value else in_prose(value, place)


def _parse_list(text: str) -> list[Any] | None:
    """A list in a cell, as JSON or as pandas writes it."""
    if not re.match(r"""\s*\[\s*["'\]]""", text):
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                value = parse(text.strip())
            json.dumps(value, ensure_ascii=False).encode()
        except (ValueError, SyntaxError, TypeError, RecursionError):
            continue
        return value if isinstance(value, list) else None
    return None
