"""What is stored of a graph: its distinct edges, and how often one concept precedes another."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ordo.artifacts.tables import declare, read_table, write_table
from ordo.permutations.scores import Matrix

EDGES, COUNTS, CARD = "edges.parquet", "counts.parquet", "graph.json"
SCHEMA = declare("edges", 1, head=pa.string(), tail=pa.string())
_COUNTS = declare("pair counts", 1, before=pa.string(), after=pa.string(), count=pa.int64())


def numbered(table: pa.Table) -> tuple[dict[str, int], np.ndarray]:
    """A number for each concept in the first two columns, and (2, rows): the columns in those."""
    coded = pa.chunked_array(table[0].chunks + table[1].chunks, pa.string())
    coded = coded.combine_chunks().dictionary_encode()
    numbers = {concept: n for n, concept in enumerate(coded.dictionary.to_pylist())}
    return numbers, coded.indices.to_numpy().astype(np.int64).reshape(2, -1)


class PairCounts:
    """Millions of pairs, looked up in a sorted array of their numbers."""

    def __init__(self, path: Path):
        table = read_table(path, _COUNTS)
        self._number, (before, after) = numbered(table)
        counts = table["count"].to_numpy()
        # One number more stands for every concept that has no count.
        self._size = len(self._number) + 1
        keys = np.append(before * self._size + after, self._size**2)
        order = keys.argsort()
        self._keys, self._counts = keys[order], np.append(counts, 0)[order]
        self._totals = [np.bincount(side, counts, self._size) for side in (before, after)]

    def between(self, concepts: Sequence[str]) -> Matrix:
        """(m, m): #(x_i -> x_j)."""
        numbers = self._numbers(concepts)
        keys = numbers[:, None] * self._size + numbers
        places = self._keys.searchsorted(keys)
        return np.where(self._keys[places] == keys, self._counts[places], 0).astype(float)

    def totals(self, concepts: Sequence[str]) -> Matrix:
        """(2, m): how often each concept comes before any other, and how often after."""
        return np.stack([total[self._numbers(concepts)] for total in self._totals]).astype(float)

    def _numbers(self, concepts: Sequence[str]) -> np.ndarray:
        return np.array([self._number.get(concept, self._size - 1) for concept in concepts])


def write_counts(path: Path, before: object, after: object, count: object) -> None:
    write_table(path, _COUNTS, {"before": before, "after": after, "count": count})
