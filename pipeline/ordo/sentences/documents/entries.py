"""Documents as a file has them, with all that it takes to write them back in another order."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import key
from ordo.reading.forms import Form
from ordo.reading.spans import Span
from ordo.reading.text import LINE_BREAK, File
from ordo.sentences.documents.exercises.grammar import Exercise
from ordo.sentences.documents.exercises.options import Option
from ordo.sentences.documents.markers import (
    counting_up,
    labels_of,
    read_order,
    split_markers,
    with_one_more,
)
from ordo.sentences.documents.settings import limit_sentences

_ID = re.compile(r"(?i:(^|[\W_]|u|story|doc|document)id)$|[a-z]I[dD]$")


class NoRoomError(OrdoError):
    """The form cannot hold one more sentence."""


class Holder:
    """The place in a file that holds a document's sentences, such as a passage or some cells.

    This base class holds none. The methods that write take `texts`, the sentences in their new
    order, and `order`, the index that each had before. An inserted sentence has the last index.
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
        """For each of its slots, blank ones included, return the slot that its content was in."""
        return list(order)

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        """Return its own text, with the sentences replaced."""
        return ""

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        """Return a new text for each of the document's frames.

        A document is printed several times with `--count`, and `copy` counts those above this one.
        """
        return [self.rewritten(texts, order)]


class Frame(NamedTuple):
    """A stretch of a file that a document rewrites, and the text around it that stays."""

    before: str
    span: Span
    after: str


@dataclass
class Entry:
    """A document as it stands in a file."""

    file: File
    line: int
    """The line that it starts on. In Parquet, Arrow and a JSON array, it is the record's number."""
    holder: Holder
    frames: Sequence[Frame]
    """There is one, unless the document has several records."""
    between_frames: str = ""
    before_copy: str = ""
    """What goes before a further copy of it, in place of the first frame's `before`."""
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
    is_fixed_text: bool = False
    """Whether it is no document, but text that stays in its place."""

    def __post_init__(self) -> None:
        texts = self.holder.texts
        limit_sentences(len(texts), self.place)
        if self.exercise:
            items = self.exercise.items
            sizes = (item.marker[1] - item.span[0] for item in items)
            self.markers = [text[:size] for text, size in zip(texts, sizes, strict=True)]
            self.written = [item.sentence for item in items]
        else:
            self.markers, unmarked = split_markers(texts)
            if self.written:  # The reader has already taken out markup or line breaks.
                self.written = split_markers(self.written)[1]
            else:
                self.written = [LINE_BREAK.sub("\n", text) for text in unmarked]
        self.labels = self.labels or labels_of(self.markers)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def sentences(self) -> list[str]:
        return [sentence.strip() for sentence in self.written]

    @property
    def gold(self) -> list[str]:
        """The sentences in the order that the file says is right."""
        sentences = self.sentences
        return [sentences[index] for index in self.answer] if self.answer else sentences

    @property
    def options(self) -> Sequence[Option]:
        """The orders that the input offers to choose from."""
        return self.exercise.options if self.exercise else ()

    @property
    def id(self) -> Any:
        """Its record's id or its question's number, or else None."""
        names = sorted(filter(_ID.search, self.fields), key=lambda name: key(name) != "id")
        if names:
            return self.fields[names[0]]
        return self.exercise.number or None if self.exercise else None

    def labels_for(self, order: Iterable[int]) -> list[str]:
        """Write an order in the input's labels or, if it has none, as numbers from 1."""
        return [self.labels[index] if self.labels else str(index + 1) for index in order]

    def order_of(self, text: str) -> list[int]:
        """Read an order in the input's labels or, if it has none, counted from 1, 0 or A."""
        indices = range(len(self.written))
        shown = self.labels_for(indices)
        labellings: list[Sequence[str]] = [shown]
        if not self.labels:
            labellings += [list(map(str, indices)), ascii_uppercase[: len(indices)]]
        for labels in labellings:
            if order := read_order(text, labels):
                return order
        raise OrdoError(f"`{text.strip():.40}` should give each of {' '.join(shown):.80} once")

    def render(self, order: Sequence[int], copy: int = 0) -> str:
        """Write it in another order, with the text around it."""
        return self._framed(self.holder.bodies(self._texts(order), order, copy), copy)

    def changes(self, order: Sequence[int]) -> dict[Span, str]:
        """Tell what to splice into the file for another order."""
        bodies = self.holder.bodies(self._texts(order), order, 0)
        return {frame.span: body for frame, body in zip(self.frames, bodies, strict=True)}

    def inserting(self, sentence: str, position: int) -> str:
        """Write it with one more sentence, or raise NoRoomError."""
        if self.exercise and self.exercise.keeps_labels:
            raise NoRoomError(f"{self.place}: the options would not fit one more label")
        order = list(range(len(self.written)))
        order.insert(position, len(order))
        return self._framed(self.holder.bodies(self._texts(order, sentence), order, 0), 0)

    def _texts(self, order: Sequence[int], inserted: str | None = None) -> list[str]:
        """Put the sentences in order. Markers count up again, unless other lines refer to them."""
        if self.exercise and self.exercise.keeps_labels:
            new_markers = [self.markers[index] for index in order]
        elif inserted is None:
            new_markers = counting_up(self.markers)
        else:
            new_markers = with_one_more(self.markers)
        texts = [*self.holder.texts, inserted or ""]
        old_markers = [*self.markers, ""]
        return [
            _with_marker(texts[index], old_markers[index], marker)
            for index, marker in zip(order, new_markers, strict=True)
        ]

    def _framed(self, bodies: Sequence[str], copy: int) -> str:
        spare = self.frames[-1]._replace(before="")  # An inserted sentence may need its own record.
        frames = [*self.frames, spare]
        if copy:
            frames[0] = frames[0]._replace(before=self.before_copy)
        pairs = zip(frames, bodies, strict=False)
        return self.between_frames.join(frame.before + body + frame.after for frame, body in pairs)


def _with_marker(text: str, old: str, new: str) -> str:
    """Give an item another marker. Its indented lines keep their place under its text."""
    text = new + text[len(old) :]
    return re.sub(f"(?<=\n) {{{len(old)}}}", " " * len(new), text) if old else text


def fixed_text(file: File, line: int, text: str) -> Entry:
    """Make an entry of text that is no document, and is written back as it is."""
    return Entry(file, line, Holder(), [Frame(text, (0, 0), "")], is_fixed_text=True)


@dataclass(frozen=True)
class DocumentStream:
    """A file's documents as they are read, and the text around them."""

    file: File
    form: Form
    records: Iterable[Entry]
    """Every entry, including those with no sentence, which are written back as they came."""
    extension: str
    """The extension that fits the text that they are written as."""
    head: str = ""
    between: str = ""
    tail: str = ""
    title_rows: int = 0
    is_exact: bool = True
    """Whether that text is the file's own, so that the spans point into the file."""

    def read(self) -> "DocumentFile":
        """Read the stream to its end."""
        values: dict[str, Any] = vars(self) | {"records": list(self.records)}
        return DocumentFile(**values)


@dataclass(frozen=True)
class DocumentFile(DocumentStream):
    """All of a file's documents, in memory."""

    records: list[Entry]

    @cached_property
    def entries(self) -> list[Entry]:
        """The entries that have sentences."""
        return [record for record in self.records if record.written]

    @property
    def documents(self) -> list[list[str]]:
        """Each document's sentences, in their true order."""
        return [entry.gold for entry in self.entries]

    @property
    def dropped(self) -> dict[str, int]:
        """How many rows are not documents, by reason."""
        empty = sum(not (record.written or record.is_fixed_text) for record in self.records)
        titles = sum(record.is_fixed_text and bool(record.heading) for record in self.records)
        counts = {"no text": empty, "title row": self.title_rows + titles}
        return {reason: count for reason, count in counts.items() if count}

    def format(self, orders: Sequence[Sequence[int]]) -> str:
        """Write the file's text, with each document's sentences in its order."""
        indices = [list(range(len(entry.written))) for entry in self.entries]
        if list(map(sorted, orders)) != indices:
            raise ValueError("each document needs a permutation of its sentences")
        pairs = zip(self.entries, orders, strict=True)
        return self.with_documents([entry.render(order)] for entry, order in pairs)

    def with_documents(self, replacements: Iterable[list[str]]) -> str:
        """Write the file's text, with one or more texts in each document's place."""
        remaining = iter(replacements)
        texts = []
        for record in self.records:
            texts += next(remaining) if record.written else [record.render([])]
        return self.head + self.between.join(texts) + self.tail
