"""A document as the pipeline stores it: shuffled, with the gold order beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa

from ordo.artifacts.digests import digest
from ordo.artifacts.tables import declare, read_records, read_table, write_records
from ordo.permutations.canonical import canonical_order

SCHEMA = declare("documents", 1, sentences=pa.list_(pa.string()), positions=pa.list_(pa.int32()))
_WEIGHTED = SCHEMA.append(pa.field("weight", pa.float64()))


@dataclass(frozen=True)
class Document:
    """A document's shuffled sentences, and their true places."""

    sentences: list[str]
    """The sentences in canonical order, which says nothing about the gold one."""
    positions: list[int]
    """Where each sentence stands in the gold order."""
    weight: float = 1.0

    @classmethod
    def shuffle(cls, gold: Sequence[str]) -> Self:
        """Make a document of sentences that are in their true order."""
        positions = canonical_order(gold)
        return cls([gold[position] for position in positions], positions)

    @property
    def gold(self) -> list[str]:
        return [text for _, text in sorted(zip(self.positions, self.sentences, strict=True))]


def document_id(sentences: Sequence[str]) -> str:
    """Make the key that joins a document to its vectors and scores."""
    return digest(sorted(sentences))[:16]


def write_documents(corpus: Path, split: str, documents: Iterable[Document]) -> None:
    """Store a split. It has a column of weights only if some are not 1."""
    listed = list(documents)
    schema = _WEIGHTED if any(document.weight != 1 for document in listed) else SCHEMA
    write_records(corpus / f"{split}.parquet", schema, listed)


def read_documents(corpus: Path, split: str) -> list[Document]:
    return read_records(corpus / f"{split}.parquet", SCHEMA, Document)


def read_shuffled(corpus: Path, split: str) -> list[list[str]]:
    """Read the sentences alone, which are all that an encoder may see."""
    return read_table(corpus / f"{split}.parquet", SCHEMA)["sentences"].to_pylist()
