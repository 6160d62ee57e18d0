"""Step 3: the role of each field of a record, told from its name or else from what it holds."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.cells import as_list, ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.records import Record
from ordo.sentences.documents.exercises.parts import is_instruction
from ordo.sentences.documents.prose import are_paragraphs
from ordo.sentences.documents.records.holders import (
    POSITION,
    RecordHolder,
    Slots,
    first_of,
    holder_of,
    holds_several,
)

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
    """The index of each field of a record that has a role. The other fields are kept aside."""

    text: list[int]
    """The fields of one sentence each or, if `is_whole`, the one field that holds them all."""
    is_whole: bool = False
    runs_on: int | None = None
    """Every cell of a row from this one on is a sentence too."""
    endings: dict[str, int] | None = None
    """The field of each ending that a story offers, by the ending's number."""
    choice: int = 0
    """The field that says which of the endings is right."""
    document: int | None = None
    """In a file with a sentence a record, the field that a document's records share."""
    position: int | None = None
    abbreviations: Sequence[str] = ()
    grows: bool = False
    """Whether a sentence can be added after the last field, where it would have no name."""

    def find(self, record: Record) -> RecordHolder:
        """Find a record's sentences."""
        if not record.has_fields:
            return RecordHolder(record, holder_of(record.value, record.place, self.abbreviations))
        values = record.values
        unnamed = [] if self.runs_on is None else range(self.runs_on, len(values))
        slots = [index for index in (*self.text, *unnamed) if index < len(values)]
        if self.is_whole and slots and not filled(values[index] for index in slots[1:]):
            inner = holder_of(record.value.part(slots[0]), record.place, self.abbreviations)
            return RecordHolder(record, inner, slots[0])
        if self.endings:
            right = str(values[self.choice]).strip().removesuffix(".0")
            if right not in self.endings:
                names = " or ".join(self.endings)
                raise OrdoError(f"{record.place}: give the right ending, as {names}")
            slots.append(self.endings[right])
        return RecordHolder(record, Slots(record.value, slots, record.place, self.grows))


def knows(names: Sequence[str]) -> bool:
    """Tell whether a row is a header, by its names alone."""
    if any(ends_sentence(name) and is_text(name) for name in names):
        return False
    if roles := _by_name(names):
        return not any(ends_sentence(names[index]) for index in roles.text)
    are_labels = not any(is_text(name) or ends_sentence(name) for name in names)
    return are_labels and not {"id", "docid", "storyid", "sentence"}.isdisjoint(map(key, names))


def find_roles(sample: Sequence[Record], columns: Sequence[str], prose: bool | None) -> Roles:
    """Find the roles in records that have the same names, or in rows that have none."""
    first = sample[0]
    names = first.names
    if columns:
        return Roles(first.find(columns), is_whole=len(columns) == 1)
    if not names:
        return _of_unnamed_rows(first.place, [record.values for record in sample], prose)
    roles = _by_name(names) or _by_content(sample)
    if roles.is_whole:
        return _of_repeated_ids(sample, roles) or roles
    if roles.document is not None:
        return roles
    is_text_last = roles.text[-1] == len(names) - 1
    return _with_endings(first, roles) or replace(
        roles, runs_on=len(names) if is_text_last else None
    )


def _by_name(names: Sequence[str]) -> Roles | None:
    numbered_fields = sorted(
        (number, index)
        for index, (stem, number) in enumerate(map(numbered, names))
        if stem in _SENTENCE and number is not None
    )
    if numbered_fields:
        return Roles([index for _, index in numbered_fields])
    keys = list(map(key, names))
    if "sentences" in keys:
        return Roles([keys.index("sentences")], is_whole=True)
    document = first_of(keys, _DOCUMENT)
    if "sentence" in keys and document is not None:
        return Roles([keys.index("sentence")], document=document, position=first_of(keys, POSITION))
    prose = first_of(keys, _PROSE)
    return None if prose is None else Roles([prose], is_whole=True)


def _by_content(sample: Sequence[Record]) -> Roles:
    """Under unknown names, take the fields that end as sentences do, but for an instruction."""
    place = sample[0].place
    names = sample[0].names
    values = [[record.values[index] for record in sample] for index in range(len(names))]
    texts = {
        index: filled(text for value in values[index] for text in _texts_in(value))
        for index, name in enumerate(names)
        if "title" not in key(name)
    }
    chosen = [index for index in texts if share(ends_sentence, texts[index]) >= 0.5]
    if len(chosen) > 2 and all(map(is_instruction, texts[chosen[0]])):
        del chosen[0]
    if not chosen:
        chosen = [index for index in texts if share(lambda text: " " in text, texts[index]) >= 0.5]

    has_lists = any(share(holds_several, values[index]) >= 0.5 for index in chosen)
    are_whole = [has_lists or are_paragraphs(texts[index]) for index in chosen]
    is_one_whole = are_whole == [True]
    are_alike = len(chosen) > 1 and len(set(are_whole)) == 1 and not has_lists
    if not (is_one_whole or are_alike):
        fault = f"cannot tell which columns hold sentences ({', '.join(names[:10])})"
        raise OrdoError(_with_cure(place, fault))
    shown = ", ".join(names[index] for index in chosen)
    logger.warning(_with_cure(place, f"the sentences of {shown} are read"))
    return Roles(chosen, is_whole=is_one_whole)


def _texts_in(value: Any) -> list[Any]:
    """Return a value's phrases if it is a list of objects, its items if a list, or else itself."""
    items = as_list(value) or []
    in_objects = filled(text for item in items if isinstance(item, dict) for text in item.values())
    return [text for text in in_objects if " " in text] or items or [value]


def _of_repeated_ids(sample: Sequence[Record], roles: Roles) -> Roles | None:
    """Find that a field of text holds one sentence, if ids repeat and there is a position."""
    document = first_of(sample[0].names, _DOCUMENT)
    position = first_of(sample[0].names, POSITION)
    if document is None or position is None or document in roles.text:
        return None
    if len({str(record.values[document]) for record in sample}) == len(sample):
        return None
    return Roles(roles.text, document=document, position=position)


def _with_endings(record: Record, roles: Roles) -> Roles | None:
    """Find the endings that a story offers, as in Story Cloze, and the field that picks one."""
    endings = {
        str(number): index
        for index, (stem, number) in enumerate(map(numbered, record.names))
        if number is not None and _ENDING.fullmatch(stem)
    }
    if len(endings) < 2:
        return None
    offered = set(endings.values())
    for index, name in enumerate(record.names):
        if _CHOICE.match(key(name)) and index not in offered:
            text = [field for field in roles.text if field not in offered]
            return Roles(text, endings=endings, choice=index)
    raise OrdoError(_with_cure(record.place, "no field says which ending is right"))


def _of_unnamed_rows(place: str, rows: list[list[str]], prose: bool | None) -> Roles:
    """Take every cell for a sentence, but for a first column of ids, and columns of numbers."""
    width = max(map(len, rows))
    columns = [filled(row[index] for row in rows if index < len(row)) for index in range(width)]
    aside = {i for i, cells in enumerate(columns) if cells and all(map(_NUMBERS.fullmatch, cells))}
    if all(_ID.fullmatch(row[0].strip()) for row in rows):
        aside.add(0)
    rest = ["".join(cell for i, cell in enumerate(row) if i not in aside).strip() for row in rows]
    if not all(" " in text or ends_sentence(text) for text in rest):
        aside = set()  # A row would be left with no sentence.
    if aside:
        numbers = ", ".join(str(index + 1) for index in sorted(aside)[:10])
        logger.info("%s: ids or numbers are kept aside, in column %s", place, numbers)

    text = [index for index in range(width) if index not in aside]
    if any(columns[index] for index in text[1:]):
        return Roles(text, runs_on=width)
    only_column = columns[text[0]]
    if prose is None and are_paragraphs(only_column):
        prose = True
        logger.info("%s: read as running prose; if it is not, pass --lines (`form: lines`)", place)
    return Roles(text, is_whole=prose or share(holds_several, only_column) >= 0.5, runs_on=width)


def _with_cure(place: str, message: str) -> str:
    return f"{place}: {message}; to choose the fields, pass --columns (in params, `columns`)"
