"""The score of an order: the one objective that both tracks decode."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class OrderScores:
    """Finite scores for n items. Ties break on indices, so give the items in canonical order."""

    precedence: Matrix
    """(n, n): what an order scores if i comes anywhere before j."""
    adjacency: Matrix
    """(n, n): what it scores if j comes directly after i."""

    @classmethod
    def of(cls, precedence: ArrayLike | None = None, adjacency: ArrayLike | None = None) -> Self:
        """Make the scores from either matrix, or from both. The diagonals are ignored."""
        shape = np.shape(precedence if precedence is not None else adjacency)  # type: ignore[arg-type]
        matrices = [np.zeros(shape), np.zeros(shape)]
        for matrix, given in zip(matrices, (precedence, adjacency), strict=True):
            matrix[:] = 0 if given is None else given
            np.fill_diagonal(matrix, 0)
        if not np.isfinite(matrices).all():
            raise ValueError("the scores must be finite")
        return cls(*matrices)

    def __len__(self) -> int:
        return len(self.precedence)

    def forcing(self, forced: NDArray[np.bool_]) -> Self:
        """Add a bonus that outweighs all else for having i before j, wherever `forced[i, j]`."""
        enough = 1 + np.abs(self.precedence).sum() + np.abs(self.adjacency).sum()
        return type(self)(self.precedence + 2 * enough * forced, self.adjacency)

    def total(self, order: Sequence[int]) -> float:
        items = np.asarray(order, dtype=int)
        before = np.triu(self.precedence[np.ix_(items, items)], 1).sum()
        return float(before + self.adjacency[items[:-1], items[1:]].sum())
