"""Documents as a file has them, with all that it takes to write them back in another order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.text import Readable
from ordo.sentences.corpora.stored import MAX_SENTENCES

Render = Callable[[Sequence[int]], str]
"""From an order of a document's sentences to the document's text in its file."""


@dataclass(frozen=True)
class Entry:
    line: int
    """Where it starts. In Parquet and in a JSON array, the record's number."""
    written: list[str]
    """The sentences, with any spaces around them."""
    render: Render
    fields: dict[str, Any] = field(default_factory=dict)
    """Whatever else its record holds, such as an id or a title."""

    @property
    def sentences(self) -> list[str]:
        return [sentence.strip() for sentence in self.written]


@dataclass(frozen=True)
class DocumentFile:
    path: Readable
    records: list[Entry]
    """Those with no sentence too, which are written back as they came."""
    head: str = ""
    between: str = ""
    tail: str = ""
    title_rows: int = 0

    def __post_init__(self) -> None:
        for record in self.records:
            if len(record.written) > MAX_SENTENCES:
                raise OrdoError(
                    f"{self.path}:{record.line}: a document of {len(record.written):,} sentences, "
                    f"over the limit of {MAX_SENTENCES}; split it into several"
                )

    @cached_property
    def entries(self) -> list[Entry]:
        return [record for record in self.records if record.written]

    @cached_property
    def documents(self) -> list[list[str]]:
        return [entry.sentences for entry in self.entries]

    @property
    def dropped(self) -> dict[str, int]:
        """How many rows are not documents, by reason."""
        counts = {"no text": len(self.records) - len(self.entries), "title row": self.title_rows}
        return {reason: count for reason, count in counts.items() if count}

    def format(self, orders: Sequence[Sequence[int]]) -> str:
        """The file's text, with each document's sentences in its order."""
        if [sorted(order) for order in orders] != [list(range(len(d))) for d in self.documents]:
            raise ValueError("each document needs a permutation of its sentences")
        remaining = iter(orders)
        texts = (each.render(next(remaining) if each.written else []) for each in self.records)
        return self.head + self.between.join(texts) + self.tail
