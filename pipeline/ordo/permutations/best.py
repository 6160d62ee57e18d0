"""The orders with the highest total score, without trying all n! of them."""

import heapq
import math
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.local_search import local_search
from ordo.permutations.scores import Matrix, OrderScores

EXACT_ITEMS = 14
"""Up to this many items, the answer is exact. Time and memory double with each one more."""


@dataclass(frozen=True)
class _Subsets:
    """The subsets of n items, a column each, from the smallest to the largest."""

    columns: NDArray[np.intp]
    """(2^n,): the column of the subset that has this bit mask."""
    absent: Matrix
    """(n, 2^n): 1 where a subset lacks an item, and else 0."""
    barred: Matrix
    """(n, 2^n): 0 where a subset lacks an item, and else minus infinity."""
    by_size: list[tuple[slice, NDArray[np.intp]]]
    """For each size from n - 1 down to 0: its subsets' columns, and for each item j and subset,
    the flat index into an (n, 2^n) matrix of j and the subset with j added."""


def best_order(scores: OrderScores) -> list[int]:
    return best_orders(scores, 1)[0]


def best_orders(scores: OrderScores, count: int) -> list[list[int]]:
    """Return up to `count` distinct orders, best first.

    Beyond `EXACT_ITEMS` items, these are the best that a local search finds.
    """
    size = len(scores)
    if size > EXACT_ITEMS:
        return local_search(scores, count)
    subsets = _subsets(size)
    remaining = _best_remaining_scores(scores, subsets)
    orders: list[list[int]] = []
    # Each order that is left starts with exactly one of these prefixes. A prefix's regret is how
    # far its best completion falls short of the best order, so the least regret comes next.
    prefixes: list[tuple[float, list[int]]] = [(0.0, [])]
    while prefixes and len(orders) < count:
        regret, order = heapq.heappop(prefixes)
        while len(order) < size:
            placed = sum(1 << item for item in order)
            options = remaining[:, subsets.columns[placed]]
            if order:
                options = options + scores.adjacency[order[-1]]
            best = int(options.argmax())
            if count > 1:
                for other in set(range(size)) - {*order, best}:
                    other_regret = regret + options[best] - options[other]
                    heapq.heappush(prefixes, (other_regret, [*order, other]))
            order = [*order, best]
        orders.append(order)
    return orders


def _best_remaining_scores(scores: OrderScores, subsets: _Subsets) -> Matrix:
    """Return (n, 2^n): the most that an order can still score if item j follows a subset.

    This is Held and Karp's recursion, from the full set back to the empty one.
    """
    remaining = scores.precedence @ subsets.absent + subsets.barred
    # The most that can be scored after a subset whose last item is i.
    after_subset = np.zeros_like(remaining)
    has_adjacency = scores.adjacency.any()
    for columns, with_item_added in subsets.by_size:
        options = remaining[:, columns] + after_subset.take(with_item_added)
        remaining[:, columns] = options
        if has_adjacency:
            after_subset[:, columns] = (scores.adjacency[..., None] + options).max(1)
        else:
            after_subset[:, columns] = options.max(0)
    return remaining


@cache
def _subsets(size: int) -> _Subsets:
    items = np.arange(size)[:, None]
    masks = np.argsort(np.bitwise_count(np.arange(1 << size)), kind="stable")
    columns = masks.argsort()
    absent = (masks >> items) & 1 == 0
    with_item_added = (items << size) + columns[masks | (1 << items)]
    bounds = accumulate((math.comb(size, count) for count in range(size)), initial=0)
    by_size = [
        (slice(start, end), with_item_added[:, start:end].copy()) for start, end in pairwise(bounds)
    ]
    return _Subsets(columns, absent.astype(float), np.where(absent, 0, -np.inf), by_size[::-1])
