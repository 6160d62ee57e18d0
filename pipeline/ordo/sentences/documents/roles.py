"""Step 3: the role of each field of a record, told from its name or else from what it holds."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.cells import as_list, ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.records import Record
from ordo.sentences.documents.fields import POSITION, Row, Slots, first_of, holds_several, in_value
from ordo.sentences.documents.prose import are_paragraphs

_SENTENCE = ("s", "sent", "sentence", "inputsentence")
_PROSE = ("text", "abstract", "story", "paragraph", "passage", "body", "content", "document")
_DOCUMENT = ("documentid", "docid", "storyid", "document", "doc", "story", "id")
_ENDING = re.compile(r".*(ending|quiz|option|choice)")
_CHOICE = re.compile(r".*(answer|right|correct|label).*")
_ID = re.compile(r"[\w.:/-]{0,99}\d[\w:/-]{0,99}", re.ASCII)
_NUMBERS = re.compile(r"\[?[-+]?\d+([\s,.]+\d+)*\]?")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Roles:
    """Indices into a record's fields. The others are kept aside."""

    text: list[int]
    """The fields of one sentence each or, if `whole`, the one field that holds them all."""
    whole: bool = False
    runs_on: int | None = None
    """Every cell of a row from this one on is a sentence too."""
    endings: dict[str, int] | None = None
    choice: int = 0
    """The field that says which of the endings is right."""
    document: int | None = None
    """In a file with a sentence a record, the field that a document's records share."""
    position: int | None = None
    abbreviations: Sequence[str] = ()
    grows: bool = False
    """Whether a sentence can be added after the last field, where it would have no name."""

    def find(self, record: Record) -> Row:
        """Find a record's sentences."""
        if not record.has_fields:
            return Row(record, in_value(record.value, record.place, self.abbreviations))
        values = record.values
        more = [] if self.runs_on is None else range(self.runs_on, len(values))
        slots = [index for index in (*self.text, *more) if index < len(values)]
        if self.whole and slots and not filled(values[index] for index in slots[1:]):
            inner = in_value(record.value.part(slots[0]), record.place, self.abbreviations)
            return Row(record, inner, slots[0])
        if self.endings:
            right = str(values[self.choice]).strip().removesuffix(".0")
            if right not in self.endings:
                names = " or ".join(self.endings)
                raise OrdoError(f"{record.place}: give the right ending, as {names}")
            slots.append(self.endings[right])
        return Row(record, Slots(record.value, slots, record.place, self.grows))


def knows(names: Sequence[str]) -> bool:
    """Whether a row is a header, by its names alone."""
    if any(ends_sentence(name) and is_text(name) for name in names):
        return False
    if roles := _by_name(names):
        return not any(ends_sentence(names[index]) for index in roles.text)
    labels = not any(is_text(name) or ends_sentence(name) for name in names)
    return labels and not {"id", "docid", "storyid", "sentence"}.isdisjoint(map(key, names))


def find_roles(sample: Sequence[Record], columns: Sequence[str], prose: bool | None) -> Roles:
    """For records that have the same names, or that are rows without any."""
    place, names = sample[0].place, sample[0].names
    if columns:
        return Roles(sample[0].find(columns), whole=len(columns) == 1)
    if not names:
        return _of_bare_rows(place, [each.values for each in sample], prose)
    roles = _by_name(names) or _by_content(place, sample)
    keys = list(map(key, names))
    document, position = first_of(keys, _DOCUMENT), first_of(keys, POSITION)
    repeats = document is not None and len({str(x.values[document]) for x in sample}) < len(sample)
    if roles.whole and repeats and position is not None and document not in roles.text:
        return Roles(roles.text, document=document, position=position)
    if roles.whole or roles.document is not None:
        return roles
    endings = {
        str(number): index
        for index, (stem, number) in enumerate(map(numbered, names))
        if number is not None and _ENDING.fullmatch(stem)
    }
    if len(endings) < 2:
        return replace(roles, runs_on=len(names) if roles.text[-1] == len(names) - 1 else None)
    offered = set(endings.values())
    choices = [i for i, name in enumerate(keys) if _CHOICE.match(name) and i not in offered]
    if not choices:
        raise OrdoError(_unsettled(place, "no field says which ending is right"))
    text = [index for index in roles.text if index not in offered]
    return Roles(text, endings=endings, choice=choices[0])


def _by_name(names: Sequence[str]) -> Roles | None:
    stems = enumerate(map(numbered, names))
    if slots := sorted((n, i) for i, (stem, n) in stems if stem in _SENTENCE and n is not None):
        return Roles([index for _, index in slots])
    keys = list(map(key, names))
    if "sentences" in keys:
        return Roles([keys.index("sentences")], whole=True)
    if "sentence" in keys and (document := first_of(keys, _DOCUMENT)) is not None:
        return Roles([keys.index("sentence")], document=document, position=first_of(keys, POSITION))
    return None if (index := first_of(keys, _PROSE)) is None else Roles([index], whole=True)


def _by_content(place: str, sample: Sequence[Record]) -> Roles:
    """Under names that say nothing known, the sentences are in the fields that end as they do."""
    names = sample[0].names
    values = {i: [each.values[i] for each in sample] for i, name in enumerate(names)}
    texts = {
        index: filled(text for value in values[index] for text in _texts(value))
        for index, name in enumerate(names)
        if "title" not in key(name)
    }
    chosen = [index for index in texts if share(ends_sentence, texts[index]) >= 0.5]
    chosen = chosen or [index for index in texts if share(lambda x: " " in x, texts[index]) >= 0.5]
    listed = any(share(holds_several, values[index]) >= 0.5 for index in chosen)
    whole = [listed or are_paragraphs(texts[index]) for index in chosen]
    if not chosen or whole == [False] or len(set(whole)) > 1 or (listed and len(chosen) > 1):
        fault = f"cannot tell which columns hold sentences ({', '.join(names[:10])})"
        raise OrdoError(_unsettled(place, fault))
    logger.warning(
        _unsettled(place, f"the sentences of {', '.join(names[i] for i in chosen)} are read")
    )
    return Roles(chosen, whole=len(chosen) == 1)


def _texts(value: Any) -> list[Any]:
    items = as_list(value) or []
    inner = [text for each in items if isinstance(each, dict) for text in each.values()]
    return [text for text in filled(inner) if " " in text] or items or [value]


def _of_bare_rows(place: str, rows: list[list[str]], prose: bool | None) -> Roles:
    """Every cell is a sentence, but for a first column of ids, and columns of numbers."""
    width = max(map(len, rows))
    columns = [filled(row[index] for row in rows if index < len(row)) for index in range(width)]
    aside = {i for i, cells in enumerate(columns) if cells and all(map(_NUMBERS.fullmatch, cells))}
    if all(_ID.fullmatch(row[0].strip()) for row in rows):
        aside.add(0)
    rest = ["".join(cell for i, cell in enumerate(row) if i not in aside).strip() for row in rows]
    if not all(" " in text or ends_sentence(text) for text in rest):
        aside = set()
    if aside:
        numbers = ", ".join(str(index + 1) for index in sorted(aside)[:10])
        logger.info("%s: ids or numbers are kept aside, in column %s", place, numbers)
    text = [index for index in range(width) if index not in aside]
    if any(columns[index] for index in text[1:]):
        return Roles(text, runs_on=width)
    if prose is None and (prose := are_paragraphs(columns[text[0]])):
        logger.info("%s: read as running prose; if it is not, pass --lines (`form: lines`)", place)
    return Roles(text, prose or share(holds_several, columns[text[0]]) >= 0.5, width)


def _unsettled(place: str, fault: str) -> str:
    return f"{place}: {fault}; to choose the fields, pass --columns (in params, `columns`)"
