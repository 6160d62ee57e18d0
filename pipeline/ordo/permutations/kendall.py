"""Kendall's tau between two orders."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np


def kendall_tau(predicted: Sequence[Hashable], gold: Sequence[Hashable]) -> float:
    """Return 1 - 2 I / C(n, 2), where I of the pairs of n items are in the wrong order."""
    place = {item: position for position, item in enumerate(gold)}
    if not len(predicted) == len(gold) == len(place) or place.keys() != set(predicted):
        raise ValueError("the two orders must hold the same distinct items")
    if len(gold) < 2:
        return 1.0
    places = np.array([place[item] for item in predicted])
    inversions = int(np.triu(places[:, None] > places).sum())
    return 1 - 4 * inversions / (len(gold) * (len(gold) - 1))


def gold_places(predicted: Sequence[str], gold: Sequence[str]) -> list[int]:
    """Find where each predicted sentence stands in the gold order.

    Nobody can tell the copies of a repeated sentence apart, so they count as being in order.
    """
    places = defaultdict(list)
    for place, sentence in reversed(list(enumerate(gold))):
        places[sentence].append(place)
    return [places[sentence].pop() for sentence in predicted]
