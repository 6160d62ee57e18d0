"""What is stored of a graph: its distinct edges, and how often one concept precedes another."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ordo.artifacts.tables import declare, read_table, write_table
from ordo.permutations.scores import Matrix

EDGES = "edges.parquet"
COUNTS = "counts.parquet"
CARD = "graph.json"
SCHEMA = declare("edges", 1, head=pa.string(), tail=pa.string())
_COUNTS = declare("pair counts", 1, before=pa.string(), after=pa.string(), count=pa.int64())


def numbered(table: pa.Table) -> tuple[dict[str, int], np.ndarray]:
    """Number the concepts of the first two columns. Return those columns too, as (2, rows)."""
    both_columns = pa.chunked_array(table[0].chunks + table[1].chunks, pa.string())
    encoded = both_columns.combine_chunks().dictionary_encode()
    numbers = {concept: n for n, concept in enumerate(encoded.dictionary.to_pylist())}
    return numbers, encoded.indices.to_numpy().astype(np.int64).reshape(2, -1)


class PairCounts:
    """How often one concept precedes another, for millions of pairs.

    A pair of concepts with the numbers i and j has the key i * size + j, in a sorted array.
    """

    def __init__(self, path: Path):
        table = read_table(path, _COUNTS)
        self._numbers, (before, after) = numbered(table)
        counts = table["count"].to_numpy()
        # The last number stands for every concept that has no count.
        self._size = len(self._numbers) + 1
        # A last key, above any pair's, keeps every search within the array.
        keys = np.append(before * self._size + after, self._size**2)
        order = keys.argsort()
        self._keys = keys[order]
        self._counts = np.append(counts, 0)[order]
        self._totals = [np.bincount(side, counts, self._size) for side in (before, after)]

    def between(self, concepts: Sequence[str]) -> Matrix:
        """Return the (m, m) counts #(x_i -> x_j) of equation 2, for m concepts."""
        numbers = self._look_up(concepts)
        keys = numbers[:, None] * self._size + numbers
        places = self._keys.searchsorted(keys)
        return np.where(self._keys[places] == keys, self._counts[places], 0).astype(float)

    def totals(self, concepts: Sequence[str]) -> Matrix:
        """Return (2, m) counts: how often each concept comes before any other, and after."""
        return np.stack([total[self._look_up(concepts)] for total in self._totals]).astype(float)

    def _look_up(self, concepts: Sequence[str]) -> np.ndarray:
        return np.array([self._numbers.get(concept, self._size - 1) for concept in concepts])


def write_counts(path: Path, before: object, after: object, count: object) -> None:
    write_table(path, _COUNTS, {"before": before, "after": after, "count": count})
