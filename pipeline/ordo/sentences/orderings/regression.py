"""Logistic regression over a choice among options: the one fit of the decoders and the checker."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

NO_OPTION = -1
"""The choice of none of a case's options, whose log odds are 0."""


def fit_choices(
    options: Sequence[Floats], right: Sequence[int], start: Sequence[float], shares: ArrayLike = 1.0
) -> list[float]:
    """Fit the weights that turn an option's features into its log odds against `NO_OPTION`.

    Each case has (options, features), the index of its right option, and its share of the loss.
    A penalty keeps the weights near `start` when the cases are few.
    """
    from scipy.optimize import minimize

    if not options:
        return list(start)
    table, chosen = np.concatenate(options), np.array(right)
    sizes = [len(case) for case in options]
    firsts = np.cumsum([0, *sizes[:-1]])
    weighed = np.broadcast_to(shares, len(options))
    seen = (weighed * (chosen != NO_OPTION)) @ table[firsts + np.maximum(chosen, 0)]

    def loss(weights: Floats) -> tuple[Any, Floats]:
        odds, shift = table @ weights, weights - start
        totals = np.logaddexp(0, np.logaddexp.reduceat(odds, firsts))
        expected = (np.repeat(weighed, sizes) * np.exp(odds - np.repeat(totals, sizes))) @ table
        return weighed @ totals - seen @ weights + shift @ shift / 2, expected - seen + shift

    return minimize(loss, start, jac=True, method="L-BFGS-B").x.round(4).tolist()


def fit_logistic(features: ArrayLike, positive: Sequence[bool]) -> list[float]:
    """Fit an intercept, and then a weight for each column of (cases, features)."""
    table = np.asarray(features, np.float64)
    centre, spread = table.mean(0), table.std(0) + 1e-6
    standard = np.column_stack([np.ones(len(table)), (table - centre) / spread])
    right = [0 if case else NO_OPTION for case in positive]
    intercept, *weights = fit_choices(list(standard[:, None]), right, [0.0] * standard.shape[1])
    slopes = weights / spread
    return np.round([intercept - slopes @ centre, *slopes], 4).tolist()
