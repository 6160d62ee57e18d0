"""The orders with the highest total score, without trying all n! of them."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, islice, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.scores import Matrix, OrderScores

EXACT_ITEMS = 14
"""Up to this many items, the answer is exact. Time and memory double with each one more."""
_LONGEST_BLOCK = 3
_STEPS = 100
"""No new climb starts after this many moves have been tried."""

_Indices = NDArray[np.intp]


@dataclass(frozen=True)
class _Subsets:
    """The sets of n items, a column each, from the smallest to the largest."""

    columns: NDArray[np.intp]
    """(2^n,): the column of the set with these bits."""
    absent: Matrix
    """(n, 2^n): 1 where a set lacks an item, and else 0."""
    barred: Matrix
    """(n, 2^n): 0 where a set lacks an item, and else minus infinity."""
    layers: list[tuple[slice, NDArray[np.intp]]]
    """From size n - 1 down to 0: its columns, and the flat place of (j, the set with j added)."""


def best_order(scores: OrderScores) -> list[int]:
    return best_orders(scores, 1)[0]


def best_orders(scores: OrderScores, count: int) -> list[list[int]]:
    """Up to `count` distinct orders, best first. Beyond EXACT_ITEMS, the best that were found."""
    size = len(scores)
    if size > EXACT_ITEMS:
        return local_search(scores, count)
    sets = _subsets(size)
    worth = _worth(scores, sets)
    orders: list[list[int]] = []
    # Each order left starts with exactly one of these prefixes, which falls short of the best
    # order by its regret. So the best one left completes the prefix of least regret.
    prefixes: list[tuple[float, list[int]]] = [(0.0, [])]
    while prefixes and len(orders) < count:
        regret, order = heapq.heappop(prefixes)
        while len(order) < size:
            options = worth[:, sets.columns[sum(1 << item for item in order)]]
            if order:
                options = options + scores.adjacency[order[-1]]
            best = int(options.argmax())
            for other in set(range(size)) - {*order, best} if count > 1 else ():
                heapq.heappush(prefixes, (regret + options[best] - options[other], [*order, other]))
            order = [*order, best]
        orders.append(order)
    return orders


def _worth(scores: OrderScores, sets: _Subsets) -> Matrix:
    """(n, 2^n): the most that an order can still earn if it follows a set of items with item j.

    This is Held and Karp's recursion, from the full set back to the empty one.
    """
    worth = scores.precedence @ sets.absent + sets.barred
    rest = np.zeros_like(worth)  # The most that can be earned after a set that ends with item i.
    adjacency = scores.adjacency[..., None] if scores.adjacency.any() else None
    for layer, joined in sets.layers:
        worth[:, layer] = options = worth[:, layer] + rest.take(joined)
        rest[:, layer] = options.max(0) if adjacency is None else (adjacency + options).max(1)
    return worth


@cache
def _subsets(size: int) -> _Subsets:
    items = np.arange(size)[:, None]
    bits = np.argsort(np.bitwise_count(np.arange(1 << size)), kind="stable")
    columns, absent = bits.argsort(), (bits >> items) & 1 == 0
    joined = (items << size) + columns[bits | (1 << items)]
    bounds = accumulate((math.comb(size, count) for count in range(size)), initial=0)
    layers = [(layer, joined[:, layer].copy()) for layer in starmap(slice, pairwise(bounds))]
    return _Subsets(columns, absent.astype(float), np.where(absent, 0, -np.inf), layers[::-1])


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
