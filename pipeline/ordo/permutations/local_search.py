"""Good orders of more items than the exact search can take."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.scores import OrderScores

_LONGEST_BLOCK = 3
_STEPS = 100
"""No new climb starts after this many moves have been tried."""

_Indices = NDArray[np.intp]


def local_search(scores: OrderScores) -> list[list[int]]:
    """Orders that no move of a short block improves, best first.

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
            peak, order, steps = order, _improve(scores, order), steps + 1
        found[tuple(peak.tolist())] = scores.total(peak.tolist())
        start = np.array(max(found, key=found.__getitem__))
        first = random.integers(max(size - 7, 1))
        random.shuffle(start[first : first + 8])
    return [list(order) for order in sorted(found, key=lambda order: -found[order])]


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


def _improve(scores: OrderScores, order: _Indices) -> _Indices | None:
    """`order` after the best swap of two neighbouring blocks, or None if no swap gains."""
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
    best = gains.argmax()
    if gains[best] < 1e-6:
        return None
    a, b, c = cuts[:, best]
    return np.concatenate([order[:a], order[b:c], order[a:b], order[c:]])
