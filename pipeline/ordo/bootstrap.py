"""Confidence intervals for any score that is a function of sums over test items."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 1000

Statistics = NDArray[np.float64]


def interval(statistics: Statistics, combine: Callable[[Statistics], ArrayLike]) -> Statistics:
    """Return the ends of a 95% percentile bootstrap interval, with the shape (2, ...).

    `statistics` has a row for each test item, and `combine` turns a sum of rows into scores.
    """
    random = np.random.default_rng(0)
    item_count = len(statistics)
    scores = []
    for _ in range(_RESAMPLES):
        drawn = random.integers(item_count, size=item_count)
        times_drawn = np.bincount(drawn, minlength=item_count)
        scores.append(combine(np.tensordot(times_drawn, statistics, 1)))
    return np.percentile(np.array(scores), [2.5, 97.5], axis=0)
