"""Documents as a file has them, with all that it takes to write them back in another order."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from string import ascii_uppercase
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.cells import key
from ordo.reading.text import File
from ordo.sentences.documents.exercises import Option, read_order
from ordo.sentences.documents.fields import NoRoomError, limit_sentences
from ordo.sentences.documents.markers import counting_up, labels_of, set_aside, with_one_more
from ordo.sentences.documents.prose import Span

_ID = re.compile(r"(?i:(^|[\W_]|u|story|doc|document)id)$|[a-z]I[dD]$")

Write = Callable[[list[str], Sequence[int], int], str]
"""A document's text in the file, from its sentences in a new order, that order, and how many
copies of the document stand before this one. An inserted sentence has the last index.
"""


@dataclass
class Entry:
    file: File
    line: int
    """Where it starts. In Parquet and in a JSON array, the record's number."""
    written: list[str]
    """The sentences in the file's order, with any spaces around them, less any list markers."""
    write: Write
    fields: dict[str, Any] = field(default_factory=dict)
    """Whatever else its record holds, such as an id or a title."""
    answer: Sequence[int] | None = None
    """The true order of `written`, if the record gives one."""
    labels: Sequence[str] = ()
    """The input's own name for each sentence, if each has one."""
    options: Sequence[Option] = ()
    """The orders that the input offers to choose from."""
    spans: Sequence[Span] = ()
    """Where `written` stands in the file's text, if the reader knows."""
    title: bool = False

    def __post_init__(self) -> None:
        limit_sentences(len(self.written), f"{self.file}:{self.line}")
        self.markers, self.written = set_aside(self.written)
        self.labels = self.labels or labels_of(self.markers)

    @property
    def sentences(self) -> list[str]:
        return [sentence.strip() for sentence in self.written]

    @property
    def gold(self) -> list[str]:
        """The sentences in the order that the file says is right."""
        return [self.written[i].strip() for i in self.answer] if self.answer else self.sentences

    @property
    def id(self) -> Any:
        names = sorted(filter(_ID.search, self.fields), key=lambda name: key(name) != "id")
        return self.fields[names[0]] if names else None

    def named(self, order: Iterable[int]) -> list[str]:
        """An order as the input's labels or, with none, as numbers from 1."""
        return [self.labels[index] if self.labels else str(index + 1) for index in order]

    def order_of(self, text: str) -> list[int]:
        """The order that some labels give. With none in the input, they start at 1, 0 or A."""
        indices = range(len(self.written))
        own, others = (
            self.named(indices),
            [list(map(str, indices)), ascii_uppercase[: len(indices)]],
        )
        for labels in [own] if self.labels else [own, *others]:
            if order := read_order(text, labels):
                return order
        raise OrdoError(f"`{text.strip():.40}` should give each of {' '.join(own):.80} once")

    def render(self, order: Sequence[int], copy: int = 0) -> str:
        """Markers count up again, unless options under the list refer to them."""
        markers = [self.markers[i] for i in order] if self.options else counting_up(self.markers)
        pairs = zip(markers, order, strict=True)
        return self.write([marker + self.written[index] for marker, index in pairs], order, copy)

    def inserting(self, sentence: str, place: int) -> str:
        """Its text with one more sentence. It may raise NoRoomError."""
        if self.options:
            raise NoRoomError(f"{self.file}:{self.line}: the options would not fit one more label")
        order, texts = list(range(len(self.written))), [*self.written, sentence]
        order.insert(place, len(order))
        pairs = zip(with_one_more(self.markers), order, strict=True)
        return self.write([marker + texts[index] for marker, index in pairs], order, 0)


@dataclass(frozen=True)
class Documents:
    """A file's documents, as they are read."""

    path: File
    records: Iterable[Entry]
    """Those with no sentence too, which are written back as they came."""
    head: str = ""
    between: str = ""
    tail: str = ""
    title_rows: int = 0
    kind: str = "records"
    """Or `text`, or `markdown`."""

    def read(self) -> "DocumentFile":
        around = self.head, self.between, self.tail
        return DocumentFile(self.path, list(self.records), *around, self.title_rows, self.kind)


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
        titles = sum(record.title for record in self.records)
        empty = len(self.records) - len(self.entries) - titles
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
