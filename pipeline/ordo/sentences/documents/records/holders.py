"""Take the sentences out of one field or several, and put others in their places."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from ordo.errors import OrdoError
from ordo.reading.cells import END_OF_SENTENCE, as_list, ends_sentence, filled, key
from ordo.reading.records import Record
from ordo.reading.spans import Span, Value, to_json
from ordo.reading.text import Line, lines_of
from ordo.sentences.documents.entries import Holder, NoRoomError
from ordo.sentences.documents.exercises.grammar import Exercise, find_exercises
from ordo.sentences.documents.passages import Passage, Prose, exercise_passage
from ordo.sentences.documents.prose import prose_spans
from ordo.sentences.documents.settings import limit_sentences

_SEPARATOR = re.compile(rf"{END_OF_SENTENCE}|(?<=[.!?]) ?\|+")

_TEXT = ("text", "sentence", "sent", "content", "value")
_LABEL = ("label", "id", "sentenceid", "sentid", "key")
POSITION = (
    *("position", "order", "sentenceid", "sentenceindex", "sentencenumber", "sentencenum"),
    *("sentenceidx", "sentid", "goldposition", "goldorder", "correctorder"),
)


@dataclass(frozen=True)
class Slots(Holder):
    """A sentence in each of some parts of a row or a list. The blank ones stay where they are."""

    value: Value
    indices: Sequence[int]
    place: str
    grows: bool = True
    """Whether a part can be added for one more sentence, if none is blank."""

    def __post_init__(self) -> None:
        items = [self.value.items[index] for index in self.indices]
        limit_sentences(sum(bool(str(item or "").strip()) for item in items), self.place)
        for item in items:
            if not isinstance(item, str | None):
                raise OrdoError(f"{self.place}: a sentence should be text, not {item!r:.40}")

    @cached_property
    def _filled_slots(self) -> list[int]:
        items = (self.value.items[index] for index in self.indices)
        return [slot for slot, item in enumerate(items) if item and item.strip()]

    @cached_property
    def texts(self) -> list[str]:
        return [self.value.items[self.indices[slot]] for slot in self._filled_slots]

    def span(self, index: int) -> Span:
        return _span_of(self.value.part(self.indices[self._filled_slots[index]]))

    def origins(self, order: Sequence[int]) -> list[int]:
        slots = self._slots_for(len(order))
        origins = list(range(max(len(self.indices), max(slots, default=0) + 1)))
        for slot, index in zip(sorted(slots), order, strict=True):
            origins[slot] = slots[index]
        return origins

    def sources(self, texts: Sequence[str], order: Sequence[int]) -> dict[int, str]:
        """Return the new source of each of its parts, by the part's index in `value`."""
        if not texts:
            return {}
        slots = self._slots_for(len(order))
        texts_by_slot = {slots[index]: text for index, text in zip(order, texts, strict=True)}
        return moved_parts(self.value, self.indices, self.origins(order), texts_by_slot)

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        return self.value.with_parts(self.sources(texts, order))

    def _slots_for(self, count: int) -> list[int]:
        """Return the slot of each of `count` sentences. An inserted one has the first free slot."""
        if count == len(self._filled_slots):
            return self._filled_slots
        free = min(set(range(len(self.indices) + 1)) - set(self._filled_slots))
        if free == len(self.indices) and not self.grows:
            raise NoRoomError(f"{self.place}: no column is free for one more sentence")
        return [*self._filled_slots, free]


def moved_parts(
    value: Value, indices: Sequence[int], origins: Sequence[int], new_data: Mapping[int, str]
) -> dict[int, str]:
    """Rearrange the parts of a value at `indices`, and return the new source at each index.

    Slot n gets what slot `origins[n]` held, or that slot's `new_data`. There may be one more slot,
    which held nothing and is written after the last.
    """
    parts = [value.part(index) for index in indices]
    sources = [*(part.source for part in parts), parts[-1].spell(None)]
    for slot, data in new_data.items():
        sources[slot] = parts[min(slot, len(parts) - 1)].spell(data)
    moved = [sources[origin] for origin in origins]
    last = len(indices) - 1
    moved[last:] = [value.syntax.separator.join(moved[last:])]
    return dict(zip(indices, moved, strict=True))


@dataclass(frozen=True)
class SentenceRecord:
    """An object or a row that holds one sentence, and the indices of its fields."""

    value: Value
    text: int
    position: int | None = None
    document: int | None = None


@dataclass(frozen=True)
class SentenceRecords(Holder):
    """Objects or rows with a sentence each, sorted by position. All but the position moves."""

    records: Sequence[SentenceRecord]

    @cached_property
    def texts(self) -> list[str]:
        return [record.value.items[record.text] for record in self.records]

    def span(self, index: int) -> Span:
        record = self.records[index]
        return _span_of(record.value.part(record.text))

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        positions = [record.value.part(record.position or 0).source for record in self.records]
        next_position = re.sub(r"-?\d+", lambda n: str(int(n[0]) + 1), positions[-1], count=1)
        bodies = []
        for position, index, text in zip([*positions, next_position], order, texts, strict=False):
            sources = {}
            if index < len(self.records):
                record = self.records[index]
            else:  # An inserted sentence gets a record like the last, with its other fields empty.
                record = self.records[-1]
                sources = dict(enumerate(part.spell(None) for part in record.value.parts))
            sources[record.text] = record.value.part(record.text).spell(text)
            if record.position is not None:
                sources[record.position] = position
            if record.document is not None:
                document_id = record.value.part(record.document)
                sources[record.document] = document_id.spell(id_of_copy(document_id.data, copy))
            bodies.append(record.value.with_parts(sources))
        return bodies


def id_of_copy(name: Any, copy: int) -> Any:
    """Give a further order of a document an id of its own, so that the two are not merged."""
    return f"{name}#{copy + 1}" if copy else name


@dataclass(frozen=True)
class ObjectList(SentenceRecords):
    """A list of objects with a sentence each."""

    value: Value
    labels: Sequence[str] = ()

    def origins(self, order: Sequence[int]) -> list[int]:
        slot_at = {part.start: slot for slot, part in enumerate(self.value.parts)}
        slots = [*(slot_at[record.value.start] for record in self.records), len(slot_at)]
        return [slots[index] for index in order]

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        return self.value.with_parts(dict(enumerate(self.bodies(texts, order, 0))))


class LinkedFields(Protocol):
    """Other fields of a record, which must change when its sentences do."""

    def sources(
        self, holder: "RecordHolder", texts: Sequence[str], order: Sequence[int]
    ) -> dict[int, str]:
        """Return the new source of each of these fields, by its index."""


@dataclass(frozen=True)
class RecordHolder(Holder):
    """A whole record, and the writer of records. Each field that does not change keeps its text."""

    record: Record
    inner: Holder
    field: int | None = None
    """The one field that holds all of the sentences, if `inner` is not the record itself."""
    linked: Sequence[LinkedFields] = ()

    @property
    def texts(self) -> list[str]:
        return self.inner.texts

    def span(self, index: int) -> Span:
        return self.inner.span(index)

    def paragraphs(self) -> list[range]:
        return self.inner.paragraphs()

    def sources(self, texts: Sequence[str], order: Sequence[int]) -> dict[int, str]:
        """Return the new source of each field that holds sentences, by its index."""
        if self.field is not None:
            return {self.field: self.inner.rewritten(texts, order)}
        assert isinstance(self.inner, Slots)
        return self.inner.sources(texts, order)

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        record = self.record
        label = record.label
        if label and copy:
            label = f"{to_json(id_of_copy(record.key, copy))}: "
        if not record.has_fields:
            return [label + self.inner.rewritten(texts, order)]
        sources = self.sources(texts, order)
        for fields in self.linked:
            sources |= fields.sources(self, texts, order)
        return [label + record.value.with_parts(sources)]


def holder_of(value: Value, place: str, abbreviations: Sequence[str]) -> Holder:
    """Find all of a document in one value: a list, marked sentences, an exercise or prose."""
    text = value.data
    if text is None:
        return Slots(value, (), place)
    if listed := value.listed:
        if listed.data and all(isinstance(item, dict) for item in listed.data):
            return _object_list(listed, place)
        return Slots(listed, range(len(listed.data)), place)
    if not isinstance(text, str):
        raise OrdoError(f"{place}: expected text or a list of sentences, not {text!r:.40}")
    if re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", text.strip(), re.DOTALL):
        raise OrdoError(f"{place}: a list that cannot be read; write it as JSON")
    if separator := _SEPARATOR.search(text):
        masked = _SEPARATOR.sub(lambda mark: "\0" * len(mark[0]), text)
        spans = [sentence.span() for sentence in re.finditer(r"[^\0\s](?:[^\0]*[^\0\s])?", masked)]
        return Passage(text, spans, cell=value, gap=f" {separator[0].strip()} ")
    if "\n" in text.strip():
        pieces = [piece for piece in find_exercises(lines_of(text)) if not _is_blank(piece)]
        if len(pieces) == 1 and isinstance(pieces[0], Exercise) and not pieces[0].fault:
            return exercise_passage(pieces[0], value)
    return Prose(text, prose_spans(text, place, abbreviations), cell=value)


def _is_blank(piece: Exercise | list[Line]) -> bool:
    return not (piece.items if isinstance(piece, Exercise) else piece[0].text.strip())


def _object_list(listed: Value, place: str) -> ObjectList:
    """Find the keys of each object's sentence, label and position."""
    objects = listed.data
    shared = [name for name in objects[0] if all(name in item for item in objects)]

    def find(wanted: Sequence[str]) -> str | None:
        index = first_of(shared, wanted)
        return None if index is None else shared[index]

    text = find(_TEXT)
    if text is None:  # Under another name, it is the only value that ends as a sentence does.
        names = [name for name in shared if any(map(ends_sentence, filled([objects[0][name]])))]
        if len(names) != 1:
            raise OrdoError(f"{place}: cannot tell which key holds each sentence; name it `text`")
        [text] = names
    if not all(filled([item[text]]) for item in objects):
        raise OrdoError(f"{place}: each object's `{text}` should be a sentence")

    parts = listed.parts
    position = find(POSITION)
    if position and all(type(item[position]) is int for item in objects):
        parts = sorted(parts, key=lambda part: part.data[position])
    else:
        position = None
    records = []
    for part in parts:
        keys = list(part.data)
        records.append(
            SentenceRecord(part, keys.index(text), keys.index(position) if position else None)
        )
    label = find(_LABEL)
    labels = [str(part.data[label]) for part in parts] if label and label != position else []
    return ObjectList(records, listed, labels if len(set(labels)) == len(labels) else [])


def _span_of(part: Value) -> Span:
    """Find a string in the file, less any spaces around it."""
    text = part.data.rstrip()
    return part.locate(len(text) - len(text.lstrip())), part.locate(len(text))


def first_of(names: Iterable[str], wanted: Sequence[str]) -> int | None:
    """Return the index of the first wanted name that is there."""
    keys = list(map(key, names))
    return next((keys.index(name) for name in wanted if name in keys), None)


def holds_several(value: Any) -> bool:
    """Tell whether a value is plainly a whole document."""
    return bool(as_list(value)) or (isinstance(value, str) and END_OF_SENTENCE in value)
