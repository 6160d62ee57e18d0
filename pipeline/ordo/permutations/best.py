"""The orders with the highest total score, without trying all n! of them."""

import heapq
import math
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.local_search import local_search
from ordo.permutations.scores import Matrix, OrderScores

EXACT_ITEMS = 14
"""Up to this many items, the answer is exact. Time and memory double with each one more."""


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
