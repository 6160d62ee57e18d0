"""A document's pair scores, and how they are stored between the network and the decoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from ordo.artifacts.tables import declare, read_table, write_table
from ordo.permutations.scores import OrderScores
from ordo.sentences.corpora.stored import Document

SCHEMA = declare(
    "pairs",
    1,
    sentences=pa.list_(pa.string()),
    positions=pa.list_(pa.int32()),
    precedence=pa.list_(pa.list_(pa.float32())),
    adjacency=pa.list_(pa.list_(pa.float32())),
)
_OPTIONAL = [
    pa.field("second", pa.list_(pa.list_(pa.list_(pa.float32())))),
    pa.field("belonging", pa.list_(pa.float32())),
]


def sigmoid(log_odds: ArrayLike) -> NDArray[np.float64]:
    return (1 + np.tanh(np.asarray(log_odds, np.float64) / 2)) / 2


@dataclass(frozen=True)
class PairScores:
    precedence: NDArray[np.float32]
    """(n, n): the log odds that sentence i comes before sentence j."""
    adjacency: NDArray[np.float32] | None
    """(n, n): how well j fits directly after i, from a network that scores that."""
    belonging: NDArray[np.float32] | None = None
    """(n,): the log odds that each sentence is from this document, if the network scores that."""
    second: NDArray[np.float32] | None = None
    """(2, n, n): a pair reader's own precedence and adjacency. NaN for a pair that it skipped."""

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """(n, n): the chance that i comes before j."""
        return sigmoid(self.precedence)

    def order_scores(self, adjacency_weight: float = 1.0) -> OrderScores:
        # An order's log probability is the sum of log sigmoid(logit) over its pairs. That is half
        # the sum of their logits, plus a constant.
        adjacency = None if self.adjacency is None else adjacency_weight * self.adjacency
        return OrderScores.of(self.precedence / 2, adjacency)


@dataclass(frozen=True)
class Scored:
    """A document with its pair scores."""

    given: Sequence[str]
    """The sentences as the user gave them."""
    shuffle: list[int]
    """Indices into `given`, in canonical order: that of `sentences` and `scores`."""
    sentences: list[str]
    scores: PairScores

    @property
    def places(self) -> list[int]:
        """Where each given sentence stands in canonical order."""
        return np.argsort(self.shuffle).tolist()


def write_pairs(path: Path, documents: Sequence[Document], scores: Sequence[PairScores]) -> None:
    optional = [
        column
        for column in _OPTIONAL
        if any(getattr(pairs, column.name) is not None for pairs in scores)
    ]
    schema = pa.schema([*SCHEMA, *optional], SCHEMA.metadata)
    columns: dict[str, list[Any]] = {
        "sentences": [document.sentences for document in documents],
        "positions": [document.positions for document in documents],
    }
    for name in schema.names[len(columns) :]:
        arrays = (getattr(pairs, name) for pairs in scores)
        columns[name] = [None if array is None else array.tolist() for array in arrays]
    write_table(path, schema, columns)


def read_pairs(path: Path) -> tuple[list[Document], list[PairScores]]:
    documents = []
    scores = []
    for row in read_table(path, SCHEMA).to_pylist():
        documents.append(Document(row.pop("sentences"), row.pop("positions")))
        arrays: dict[str, Any] = {
            name: None if values is None else np.array(values, np.float32)
            for name, values in row.items()
        }
        scores.append(PairScores(**arrays))
    return documents, scores
