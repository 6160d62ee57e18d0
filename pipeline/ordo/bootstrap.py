"""Confidence intervals for any score that is a function of sums over test items."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 1000

Statistics = NDArray[np.float64]


def interval(statistics: Statistics, combine: Callable[[Statistics], ArrayLike]) -> Statistics:
    """(2, ...): the middle 95% of `combine` over resamples of the items, each summed."""
    random, count = np.random.default_rng(0), len(statistics)
    draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
    sums = (np.tensordot(np.bincount(draw, minlength=count), statistics, 1) for draw in draws)
    return np.percentile(np.array(list(map(combine, sums))), [2.5, 97.5], axis=0)
