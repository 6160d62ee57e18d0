"""Documents as a file has them, with all that it takes to write them back in another order."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from string import ascii_uppercase
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import key
from ordo.reading.forms import Form
from ordo.reading.spans import Span
from ordo.reading.text import LINE_BREAK, File
from ordo.sentences.documents.exercise_options import Option
from ordo.sentences.documents.exercises import Exercise
from ordo.sentences.documents.markers import (
    counting_up,
    labels_of,
    read_order,
    set_aside,
    with_one_more,
)
from ordo.sentences.documents.settings import limit_sentences

_ID = re.compile(r"(?i:(^|[\W_]|u|story|doc|document)id)$|[a-z]I[dD]$")


class NoRoomError(OrdoError):
    """The form cannot hold one more sentence."""


class Holder:
    """What holds a document's sentences in a file. This one holds none.

    Its writers take the sentences' new texts, and the order that those are in. An inserted sentence
    has the last index.
    """

    labels: Sequence[str] = ()
    """Each sentence's own id, which moves with it."""
    exercise: Exercise | None = None

    @property
    def texts(self) -> list[str]:
        """The sentences as they are written, with any markers and markup."""
        return []

    def span(self, index: int) -> Span:
        """Find a sentence in the file."""
        raise IndexError(index)

    def paragraphs(self) -> list[range]:
        """Group the sentences that can change places and leave the text's layout as it is."""
        return [range(len(self.texts))]

    def origins(self, order: Sequence[int]) -> list[int]:
        """Tell where the content of each of its places comes from, blank ones included."""
        return list(order)

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        return ""

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        """Write a text for each of the document's frames. `copy` counts the copies above it."""
        return [self.rewritten(texts, order)]


class Frame(NamedTuple):
    """A stretch of a file that a document rewrites, and the text around it that stays."""

    before: str
    span: Span
    after: str


@dataclass
class Entry:
    file: File
    line: int
    """Where it starts. In Parquet, Arrow and a JSON array, the record's number."""
    holder: Holder
    frames: Sequence[Frame]
    """One, unless the document has several records."""
    between: str = ""
    """What separates the frames."""
    apart: str = ""
    """What goes before a further copy, in place of the first frame's `before`."""
    written: list[str] = field(default_factory=list)
    """The sentences in the file's order, as a model reads them: with no markers and no markup."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Whatever else its record holds, such as an id or a title."""
    answer: Sequence[int] | None = None
    """The true order of `written`, if the record gives one."""
    labels: Sequence[str] = ()
    """The input's own name for each sentence, if each has one."""
    exercise: Exercise | None = None
    heading: str = ""
    """The title above it."""
    kept: bool = False
    """Whether it is no document, but text that stays in its place."""

    def __post_init__(self) -> None:
        texts = self.holder.texts
        limit_sentences(len(texts), f"{self.file}:{self.line}")
        if self.exercise:
            items = self.exercise.items
            sizes = (item.marker[1] - item.span[0] for item in items)
            self.markers = [text[:size] for text, size in zip(texts, sizes, strict=True)]
            self.written = [item.sentence for item in items]
        else:
            self.markers, bare = set_aside(texts)
            self.written = set_aside(self.written)[1] or [LINE_BREAK.sub("\n", x) for x in bare]
        self.labels = self.labels or labels_of(self.markers)

    @property
    def sentences(self) -> list[str]:
        return [sentence.strip() for sentence in self.written]

    @property
    def gold(self) -> list[str]:
        """The sentences in the order that the file says is right."""
        return [self.written[i].strip() for i in self.answer] if self.answer else self.sentences

    @property
    def options(self) -> Sequence[Option]:
        """The orders that the input offers to choose from."""
        return self.exercise.options if self.exercise else ()

    @property
    def id(self) -> Any:
        names = sorted(filter(_ID.search, self.fields), key=lambda name: key(name) != "id")
        return self.fields[names[0]] if names else (self.exercise and self.exercise.number) or None

    def named(self, order: Iterable[int]) -> list[str]:
        """An order as the input's labels or, with none, as numbers from 1."""
        return [self.labels[index] if self.labels else str(index + 1) for index in order]

    def order_of(self, text: str) -> list[int]:
        """The order that some labels give. With none in the input, they start at 1, 0 or A."""
        indices = range(len(self.written))
        own = self.named(indices)
        others = [list(map(str, indices)), ascii_uppercase[: len(indices)]]
        for labels in [own] if self.labels else [own, *others]:
            if order := read_order(text, labels):
                return order
        raise OrdoError(f"`{text.strip():.40}` should give each of {' '.join(own):.80} once")

    def render(self, order: Sequence[int], copy: int = 0) -> str:
        """Write it in another order, with the text around it."""
        return self._framed(self.holder.bodies(self._texts(order), order, copy), copy)

    def changes(self, order: Sequence[int]) -> dict[Span, str]:
        """Tell what to splice into the file for another order."""
        bodies = self.holder.bodies(self._texts(order), order, 0)
        return {frame.span: body for frame, body in zip(self.frames, bodies, strict=True)}

    def inserting(self, sentence: str, place: int) -> str:
        """Its text with one more sentence. It may raise NoRoomError."""
        if self.exercise and self.exercise.keeps_labels:
            raise NoRoomError(f"{self.file}:{self.line}: the options would not fit one more label")
        order = list(range(len(self.written)))
        order.insert(place, len(order))
        return self._framed(self.holder.bodies(self._texts(order, sentence), order, 0), 0)

    def _texts(self, order: Sequence[int], added: str | None = None) -> list[str]:
        """Markers count up again, unless other lines refer to them."""
        if self.exercise and self.exercise.keeps_labels:
            markers = [self.markers[index] for index in order]
        else:
            markers = counting_up(self.markers) if added is None else with_one_more(self.markers)
        marked = [*zip(self.markers, self.holder.texts, strict=True), ("", added or "")]
        return [_remarked(new, *marked[index]) for new, index in zip(markers, order, strict=True)]

    def _framed(self, bodies: Sequence[str], copy: int) -> str:
        frames = [*self.frames, self.frames[-1]._replace(before="")]
        if copy:
            frames[0] = frames[0]._replace(before=self.apart)
        pairs = zip(frames, bodies, strict=False)
        return self.between.join(frame.before + body + frame.after for frame, body in pairs)


def _remarked(new: str, old: str, text: str) -> str:
    """Give an item another marker. Its indented lines keep their place under its text."""
    text = new + text[len(old) :]
    return re.sub(f"(?<=\n) {{{len(old)}}}", " " * len(new), text) if old else text


def kept(file: File, line: int, text: str) -> Entry:
    return Entry(file, line, Holder(), [Frame(text, (0, 0), "")], kept=True)


@dataclass(frozen=True)
class Documents:
    """A file's documents, as they are read."""

    path: File
    form: Form
    records: Iterable[Entry]
    """Those with no sentence too, which are written back as they came."""
    extension: str
    """The one that fits the text that they are written as."""
    head: str = ""
    between: str = ""
    tail: str = ""
    title_rows: int = 0
    is_exact: bool = True
    """Whether that text is the file's own, so that the spans point into the file."""

    def read(self) -> "DocumentFile":
        parts: dict[str, Any] = vars(self) | {"records": list(self.records)}
        return DocumentFile(**parts)


@dataclass(frozen=True)
class DocumentFile(Documents):
    records: list[Entry]

    @cached_property
    def entries(self) -> list[Entry]:
        return [record for record in self.records if record.written]

    @property
    def documents(self) -> list[list[str]]:
        return [entry.gold for entry in self.entries]

    @property
    def dropped(self) -> dict[str, int]:
        """How many rows are not documents, by reason."""
        empty = sum(not (record.written or record.kept) for record in self.records)
        titles = sum(record.kept and bool(record.heading) for record in self.records)
        counts = {"no text": empty, "title row": self.title_rows + titles}
        return {reason: count for reason, count in counts.items() if count}

    def format(self, orders: Sequence[Sequence[int]]) -> str:
        """The file's text, with each document's sentences in its order."""
        if list(map(sorted, orders)) != [list(range(len(each.written))) for each in self.entries]:
            raise ValueError("each document needs a permutation of its sentences")
        pairs = zip(self.entries, orders, strict=True)
        return self.holding([entry.render(order)] for entry, order in pairs)

    def holding(self, texts: Iterable[list[str]]) -> str:
        """The file's text, with these in each document's place."""
        remaining = iter(texts)
        parts = (next(remaining) if each.written else [each.render([])] for each in self.records)
        return self.head + self.between.join(chain.from_iterable(parts)) + self.tail
