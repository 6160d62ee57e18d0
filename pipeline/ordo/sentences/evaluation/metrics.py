"""How close a predicted order is to the gold one (STaCK, sections 4.2 and 5.4)."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ordo.bootstrap import interval
from ordo.permutations.kendall import kendall_tau

METRICS = ("tau", "pmr", "first", "last", "abs", "lcs", "dwin1")

_SCALES = np.array([1, 100, 100, 100, 100, 100, 100])

Tallies = NDArray[np.float64]
"""(documents, 2, metrics): what each document adds to each metric's numerator and denominator."""


def tally(documents: Sequence[Sequence[int]]) -> Tallies:
    """Tally each document's order, which gives the gold place of each predicted sentence.

    Tau, PMR, First and Last are means over documents. Abs, LCS and D-Win=1 pool the sentences.
    """
    rows = []
    for places in documents:
        size = len(places)
        shifts = [abs(place - index) for index, place in enumerate(places)]
        tau = kendall_tau(places, range(size))
        per_document = [tau, not any(shifts), shifts[0] == 0, shifts[-1] == 0]
        pooled = [shifts.count(0), _longest_rise(places), sum(shift <= 1 for shift in shifts)]
        denominators = [1] * len(per_document) + [size] * len(pooled)
        rows.append([per_document + pooled, denominators])
    return np.array(rows, dtype=np.float64)


def summarise(tallies: Tallies) -> dict[str, float]:
    """Return each metric on the paper's scale: tau from -1 to 1, and the rest in per cent."""
    return dict(zip(METRICS, _ratios(tallies.sum(0)).tolist(), strict=True))


def intervals(tallies: Tallies) -> dict[str, list[float]]:
    """Return each metric's 95% percentile bootstrap interval, over documents."""
    return dict(zip(METRICS, interval(tallies, _ratios).T.tolist(), strict=True))


def _ratios(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    return _SCALES * sums[0] / sums[1]


def _longest_rise(places: Sequence[int]) -> int:
    """Measure the longest common subsequence with 0, 1, 2, ..., which is the longest rising one."""
    ends: list[int] = []  # The lowest last value of a rising subsequence of each length.
    for place in places:
        length = bisect_left(ends, place)
        ends[length : length + 1] = [place]
    return len(ends)


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Return the mean gap between confidence and accuracy, in ten bins of equal width."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))
