"""Good orders of more items than the exact search can take."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.scores import OrderScores

_LONGEST_BLOCK = 3
_STEPS = 100
"""No new climb starts after this many moves have been tried."""

_Indices = NDArray[np.intp]


def local_search(scores: OrderScores, count: int) -> list[list[int]]:
    """The best of the orders that no move of a short block improves, and of the best's neighbours.

    The first climb starts from the items sorted by their margins, and each later one from the
    best order so far, with a stretch of it shuffled.
    """
    size = len(scores)
    start = np.argsort((scores.precedence.T - scores.precedence).sum(1), kind="stable")
    random = np.random.default_rng(0)
    found: dict[tuple[int, ...], float] = {}
    steps = 0
    while steps < _STEPS:
        order: _Indices | None = start
        while order is not None:
            (gain, moved), steps = next(_swaps(scores, order)), steps + 1
            peak, order = order, None if gain < 1e-6 else moved
        found[tuple(peak.tolist())] = scores.total(peak.tolist())
        start = np.array(max(found, key=found.__getitem__))
        first = random.integers(max(size - 7, 1))
        random.shuffle(start[first : first + 8])
    best = np.array(max(found, key=found.__getitem__))
    # A swap of two short blocks is listed twice.
    for _, moved in islice(_swaps(scores, best), 2 * (count - 1)):
        found[tuple(moved.tolist())] = scores.total(moved.tolist())
    return [list(order) for order in sorted(found, key=lambda order: -found[order])[:count]]


@lru_cache(maxsize=32)
def _moves(size: int) -> tuple[_Indices, _Indices]:
    """(3, moves): each a < b < c such that one of the blocks [a, b) and [b, c) is short.

    Also (5, moves): the flat places of [a, b], [a, c], [b, b], [b, c] and [c, a].
    """
    a, c = np.triu_indices(size + 1, 2)
    lengths = range(1, _LONGEST_BLOCK + 1)
    middles = [a + length for length in lengths] + [c - length for length in lengths]
    cuts = np.concatenate([np.stack([a, b, c])[:, (a < b) & (b < c)] for b in middles], axis=1)
    return cuts, cuts[[0, 0, 1, 1, 2]] * (size + 1) + cuts[[1, 2, 1, 2, 0]]


def _swaps(scores: OrderScores, order: _Indices) -> Iterator[tuple[float, _Indices]]:
    """What each swap of two neighbouring blocks gains, and `order` after it, best first."""
    cuts, (ab, ac, bb, bc, ca) = _moves(len(order))
    sums, link = np.zeros((2, len(order) + 1, len(order) + 1))
    precedence = scores.precedence[order][:, order]
    # With sums over both axes, what a swap gains in precedence is four look-ups.
    sums[1:, 1:] = (precedence.T - precedence).cumsum(0).cumsum(1)
    # link[p, q] joins the item before cut p to the item after cut q, and breaks what cut p joined.
    link[1:, :-1] = scores.adjacency[order][:, order]
    link -= link.diagonal().copy()[:, None]
    both = sums + link
    gains = both.take(ab) + both.take(bc) + link.take(ca) - sums.take(ac) - sums.take(bb)
    for _ in range(len(gains)):
        a, b, c = cuts[:, best := gains.argmax()]
        yield gains[best], np.concatenate([order[:a], order[b:c], order[a:b], order[c:]])
        gains[best] = -np.inf
