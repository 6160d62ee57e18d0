"""Take the sentences out of one field or several, and put others in their places."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from ordo.errors import OrdoError
from ordo.reading.cells import END_OF_SENTENCE, as_list, ends_sentence, key
from ordo.reading.records import Record
from ordo.reading.spans import Span, Value, to_json
from ordo.reading.text import lines_of
from ordo.sentences.documents.entries import Holder, NoRoomError
from ordo.sentences.documents.exercises import Exercise, find_exercises
from ordo.sentences.documents.markers import is_list
from ordo.sentences.documents.passages import Passage, Prose, in_exercise
from ordo.sentences.documents.prose import sentence_spans
from ordo.sentences.documents.settings import limit_sentences

_GAP = re.compile(rf"{END_OF_SENTENCE}|(?<=[.!?]) ?\|+")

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
    def _filled(self) -> list[int]:
        items = (self.value.items[index] for index in self.indices)
        return [slot for slot, item in enumerate(items) if item and item.strip()]

    @cached_property
    def texts(self) -> list[str]:
        return [self.value.items[self.indices[slot]] for slot in self._filled]

    def span(self, index: int) -> Span:
        return _span_of(self.value.part(self.indices[self._filled[index]]))

    def origins(self, order: Sequence[int]) -> list[int]:
        taken = self._taken(len(order))
        origins = list(range(max(len(self.indices), max(taken, default=0) + 1)))
        for slot, index in zip(sorted(taken), order, strict=True):
            origins[slot] = taken[index]
        return origins

    def sources(self, texts: Sequence[str], order: Sequence[int]) -> dict[int, str]:
        if not texts:
            return {}
        taken = self._taken(len(order))
        new = {taken[index]: text for index, text in zip(order, texts, strict=True)}
        return moved_parts(self.value, self.indices, self.origins(order), new)

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        return self.value.with_parts(self.sources(texts, order))

    def _taken(self, count: int) -> list[int]:
        if count == len(self._filled):
            return self._filled
        spare = min(set(range(len(self.indices) + 1)) - set(self._filled))
        if spare == len(self.indices) and not self.grows:
            raise NoRoomError(f"{self.place}: no column is free for one more sentence")
        return [*self._filled, spare]


def moved_parts(
    value: Value, indices: Sequence[int], origins: Sequence[int], new: Mapping[int, str]
) -> dict[int, str]:
    """Give some parts the sources of others, or `new` data. An added part follows the last."""
    parts = [value.part(index) for index in [*indices, indices[-1]]]
    sources = [*(part.source for part in parts[:-1]), parts[-1].spell(None)]
    for origin, data in new.items():
        sources[origin] = parts[origin].spell(data)
    moved = [sources[origin] for origin in origins]
    moved[len(indices) - 1 :] = [value.syntax.separator.join(moved[len(indices) - 1 :])]
    return dict(zip(indices, moved, strict=True))


@dataclass(frozen=True)
class Holding:
    """An object or a row that holds one sentence, and the indices of its fields."""

    value: Value
    text: int
    position: int | None = None
    document: int | None = None


@dataclass(frozen=True)
class Holdings(Holder):
    """Objects or rows, in the order of their positions. They move whole, but leave the position."""

    holdings: Sequence[Holding]

    @cached_property
    def texts(self) -> list[str]:
        return [holding.value.items[holding.text] for holding in self.holdings]

    def span(self, index: int) -> Span:
        return _span_of(self.holdings[index].value.part(self.holdings[index].text))

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        positions = [holding.value.part(holding.position or 0).source for holding in self.holdings]
        positions.append(re.sub(r"-?\d+", lambda n: str(int(n[0]) + 1), positions[-1], count=1))
        written = []
        for position, index, text in zip(positions, order, texts, strict=False):
            holding = self.holdings[min(index, len(self.holdings) - 1)]
            value = holding.value
            is_added = index == len(self.holdings)
            sources = dict(enumerate(part.spell(None) for part in value.parts)) if is_added else {}
            sources[holding.text] = value.part(holding.text).spell(text)
            if holding.position is not None:
                sources[holding.position] = position
            if holding.document is not None:
                name = value.part(holding.document)
                sources[holding.document] = name.spell(copied(name.data, copy))
            written.append(value.with_parts(sources))
        return written


def copied(name: Any, copy: int) -> Any:
    """The id of a further order of one document, where the same id would merge the two."""
    return f"{name}#{copy + 1}" if copy else name


@dataclass(frozen=True)
class Objects(Holdings):
    """A list of objects with a sentence each."""

    value: Value
    labels: Sequence[str] = ()

    def origins(self, order: Sequence[int]) -> list[int]:
        in_file = {part.start: index for index, part in enumerate(self.value.parts)}
        slots = [*(in_file[holding.value.start] for holding in self.holdings), len(in_file)]
        return [slots[index] for index in order]

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        return self.value.with_parts(dict(enumerate(self.bodies(texts, order, 0))))


class Follower(Protocol):
    """Other fields, which must change when the sentences do."""

    def sources(self, row: "Row", texts: Sequence[str], order: Sequence[int]) -> dict[int, str]: ...


@dataclass(frozen=True)
class Row(Holder):
    """The writer of records. The text of each field that does not change stays as it is."""

    record: Record
    inner: Holder
    field: int | None = None
    """The one field that holds all of the sentences, if `inner` is not the record itself."""
    followers: Sequence[Follower] = ()

    @property
    def texts(self) -> list[str]:
        return self.inner.texts

    def span(self, index: int) -> Span:
        return self.inner.span(index)

    def paragraphs(self) -> list[range]:
        return self.inner.paragraphs()

    def sources(self, texts: Sequence[str], order: Sequence[int]) -> dict[int, str]:
        if self.field is not None:
            return {self.field: self.inner.rewritten(texts, order)}
        assert isinstance(self.inner, Slots)
        return self.inner.sources(texts, order)

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        record = self.record
        label = f"{to_json(copied(record.key, copy))}: " if copy and record.label else record.label
        if not record.has_fields:
            return [label + self.inner.rewritten(texts, order)]
        sources = self.sources(texts, order)
        for follower in self.followers:
            sources |= follower.sources(self, texts, order)
        return [label + record.value.with_parts(sources)]


def in_value(value: Value, place: str, abbreviations: Sequence[str]) -> Holder:
    """Find all of a document in one value: a list, marked sentences, an exercise or prose."""
    text = value.data
    if text is None:
        return Slots(value, (), place)
    if listed := value.listed:
        if listed.data and all(isinstance(item, dict) for item in listed.data):
            return _in_objects(listed, place)
        return Slots(listed, range(len(listed.data)), place)
    if not isinstance(text, str):
        raise OrdoError(f"{place}: expected text or a list of sentences, not {text!r:.40}")
    if re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", text.strip(), re.DOTALL):
        raise OrdoError(f"{place}: a list that cannot be read; write it as JSON")
    if gap := _GAP.search(text):
        masked = _GAP.sub(lambda mark: "\0" * len(mark[0]), text)
        spans = [sentence.span() for sentence in re.finditer(r"[^\0\s](?:[^\0]*[^\0\s])?", masked)]
        return Passage(text, spans, cell=value, gap=f" {gap[0].strip()} ")
    if "\n" in text.strip():
        pieces = [piece for piece in find_exercises(lines_of(text)) if not _is_blank(piece)]
        if len(pieces) == 1 and isinstance(pieces[0], Exercise) and not pieces[0].fault:
            return in_exercise(pieces[0], value)
    return Prose(text, prose_spans(text, place, abbreviations), cell=value)


def _is_blank(piece: Exercise | list[Any]) -> bool:
    return not (piece.items if isinstance(piece, Exercise) else piece[0].text.strip())


def prose_spans(text: str, place: str, abbreviations: Sequence[str]) -> list[Span]:
    """Find the sentences of running prose, but for a heading such as `Method:` before steps."""
    spans = sentence_spans(text, place, abbreviations)
    texts = [text[start:end] for start, end in spans]
    return spans[1:] if is_list(texts[1:]) and texts[0].endswith(":") else spans


def _in_objects(listed: Value, place: str) -> Objects:
    objects = listed.data
    names = [name for name in objects[0] if all(name in each for each in objects)]
    ending = [x for x in names if isinstance(objects[0][x], str) and ends_sentence(objects[0][x])]
    text, label, position = (
        None if (index := first_of(names, wanted)) is None else names[index]
        for wanted in ([*_TEXT, *map(key, ending * (len(ending) == 1))], _LABEL, POSITION)
    )
    if text is None:
        raise OrdoError(f"{place}: cannot tell which key holds each sentence; name it `text`")
    if not all(isinstance(each[text], str) and each[text].strip() for each in objects):
        raise OrdoError(f"{place}: each object's `{text}` should be a sentence")
    parts = listed.parts
    if position and all(type(each[position]) is int for each in objects):
        parts = sorted(parts, key=lambda part: part.data[position])
    else:
        position = None
    holdings = [
        Holding(part, [*part.data].index(text), [*part.data].index(position) if position else None)
        for part in parts
    ]
    labels = [str(part.data[label]) for part in parts] if label and label != position else []
    return Objects(holdings, listed, labels if len(set(labels)) == len(labels) else [])


def _span_of(part: Value) -> Span:
    """Find a string in the file, less any spaces around it."""
    text = part.data.rstrip()
    return part.locate(len(text) - len(text.lstrip())), part.locate(len(text))


def first_of(names: Iterable[str], wanted: Sequence[str]) -> int | None:
    """The index of the first wanted name that is there."""
    keys = list(map(key, names))
    return next((keys.index(name) for name in wanted if name in keys), None)


def holds_several(value: Any) -> bool:
    """Whether a value is plainly a whole document."""
    return bool(as_list(value)) or (isinstance(value, str) and END_OF_SENTENCE in value)
