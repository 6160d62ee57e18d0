"""Documents as a file has them, with all that it takes to write them back in another order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ordo.reading.cells import key
from ordo.reading.text import File
from ordo.sentences.documents.fields import limit_sentences
from ordo.sentences.documents.markers import set_aside

_ID = re.compile(r"(?i:(^|[\W_]|u|story|doc|document)id)$|[a-z]I[dD]$")

Write = Callable[[list[str], Sequence[int]], str]
"""From a document's sentences in a new order, and that order, to its text in the file."""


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

    def __post_init__(self) -> None:
        limit_sentences(len(self.written), f"{self.file}:{self.line}")
        self.markers, self.written = set_aside(self.written)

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

    def render(self, order: Sequence[int]) -> str:
        pairs = zip(self.markers, order, strict=True)
        return self.write([marker + self.written[index] for marker, index in pairs], order)


@dataclass(frozen=True)
class DocumentFile:
    path: File
    records: list[Entry]
    """Those with no sentence too, which are written back as they came."""
    head: str = ""
    between: str = ""
    tail: str = ""
    title_rows: int = 0

    @cached_property
    def entries(self) -> list[Entry]:
        return [record for record in self.records if record.written]

    @property
    def documents(self) -> list[list[str]]:
        return [entry.gold for entry in self.entries]

    @property
    def dropped(self) -> dict[str, int]:
        """How many rows are not documents, by reason."""
        counts = {"no text": len(self.records) - len(self.entries), "title row": self.title_rows}
        return {reason: count for reason, count in counts.items() if count}

    def format(self, orders: Sequence[Sequence[int]]) -> str:
        """The file's text, with each document's sentences in its order."""
        if list(map(sorted, orders)) != [list(range(len(each.written))) for each in self.entries]:
            raise ValueError("each document needs a permutation of its sentences")
        remaining = iter(orders)
        texts = (each.render(next(remaining) if each.written else []) for each in self.records)
        return self.head + self.between.join(texts) + self.tail
