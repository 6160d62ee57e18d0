"""A concept set as the pipeline stores it, with its reference sentences and their orders."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ordo.artifacts.tables import declare, read_records, write_records

WRITTEN = ("valid", "test", "submission")
"""The splits that get sentences. `submission` has no references, and may be empty."""

SPLITS = ("train", *WRITTEN)

WORDS = pa.list_(pa.string())
SCHEMA = declare(
    "concept sets",
    1,
    concepts=WORDS,
    references=WORDS,
    orders=pa.list_(WORDS),
    rows=pa.list_(pa.int32()),
)


@dataclass(frozen=True)
class ConceptSet:
    """Some concepts, and the sentences that people wrote with them."""

    concepts: list[str]
    """The concepts in the file's own order."""
    references: list[str]
    orders: list[list[str]]
    """For each reference, the concepts found in it, in its order."""
    rows: list[int]
    """The set's places in a file of predictions: one for each reference, or else each input row."""


def write_sets(folder: Path, split: str, sets: Iterable[ConceptSet]) -> None:
    write_records(folder / f"{split}.parquet", SCHEMA, sets)


def read_sets(folder: Path, split: str) -> list[ConceptSet]:
    return read_records(folder / f"{split}.parquet", SCHEMA, ConceptSet)
