"""Good orders of many items, by hill climbing over swaps of neighbouring blocks."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.scores import OrderScores

_LONGEST_BLOCK = 3
_STEPS = 100
"""No new climb starts after this many swaps have been tried."""
_SHUFFLED = 8
"""The length of the stretch that is shuffled before a new climb."""

_Indices = NDArray[np.intp]


def local_search(scores: OrderScores, count: int) -> list[list[int]]:
    """Return the best `count` of the local optima, and of the best optimum's neighbours.

    The first climb starts from the items sorted by their margins. Each later one starts from the
    best order so far, with a stretch of it shuffled.
    """
    start = np.argsort((scores.precedence.T - scores.precedence).sum(1), kind="stable")
    random = np.random.default_rng(0)
    totals: dict[tuple[int, ...], float] = {}
    steps = 0
    while steps < _STEPS:
        optimum, taken = _climb(scores, start)
        steps += taken
        totals[tuple(optimum)] = scores.total(optimum)
        start = np.array(max(totals, key=totals.__getitem__))
        first = random.integers(max(len(scores) - _SHUFFLED + 1, 1))
        random.shuffle(start[first : first + _SHUFFLED])
    best = np.array(max(totals, key=totals.__getitem__))
    # A swap of two short blocks is listed twice.
    for _, neighbour in islice(_swaps(scores, best), 2 * (count - 1)):
        totals[tuple(neighbour.tolist())] = scores.total(neighbour.tolist())
    ranked = sorted(totals, key=lambda order: -totals[order])
    return [list(order) for order in ranked[:count]]


def _climb(scores: OrderScores, order: _Indices) -> tuple[list[int], int]:
    """Make the best swap until none gains. Return the order, and how many swaps were tried."""
    steps = 1
    gain, swapped = next(_swaps(scores, order))
    while gain >= 1e-6:
        order = swapped
        gain, swapped = next(_swaps(scores, order))
        steps += 1
    return order.tolist(), steps


@lru_cache(maxsize=32)
def _cuts(size: int) -> tuple[_Indices, _Indices]:
    """List each three cuts a < b < c such that one of the blocks [a, b) and [b, c) is short.

    Return them as (3, swaps). Also return (5, swaps): the flat indices of [a, b], [a, c], [b, b],
    [b, c] and [c, a] in a square matrix over the cuts.
    """
    a, c = np.triu_indices(size + 1, 2)
    lengths = range(1, _LONGEST_BLOCK + 1)
    middles = [a + length for length in lengths] + [c - length for length in lengths]
    cuts = np.concatenate([np.stack([a, b, c])[:, (a < b) & (b < c)] for b in middles], axis=1)
    return cuts, cuts[[0, 0, 1, 1, 2]] * (size + 1) + cuts[[1, 2, 1, 2, 0]]


def _swaps(scores: OrderScores, order: _Indices) -> Iterator[tuple[float, _Indices]]:
    """Yield what each swap of two neighbouring blocks gains, and the order after it, best first."""
    cuts, (ab, ac, bb, bc, ca) = _cuts(len(order))
    shape = (len(order) + 1, len(order) + 1)
    precedence = scores.precedence[order][:, order]
    # With running sums over both axes, what a swap gains in precedence is four look-ups.
    sums = np.zeros(shape)
    sums[1:, 1:] = (precedence.T - precedence).cumsum(0).cumsum(1)
    # links[p, q] is the gain in adjacency from joining the item before cut p to the item after
    # cut q, in place of the item after cut p.
    links = np.zeros(shape)
    links[1:, :-1] = scores.adjacency[order][:, order]
    links -= links.diagonal().copy()[:, None]
    both = sums + links
    gains = both.take(ab) + both.take(bc) + links.take(ca) - sums.take(ac) - sums.take(bb)
    for _ in range(len(gains)):
        best = gains.argmax()
        a, b, c = cuts[:, best]
        yield gains[best], np.concatenate([order[:a], order[b:c], order[a:b], order[c:]])
        gains[best] = -np.inf
