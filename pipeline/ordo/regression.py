"""Logistic regression: the one fit behind every weight and calibration that is not a network's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

NO_OPTION = -1
"""The choice of none of a case's options, whose log odds are 0."""


def fit_choices(
    options: Sequence[Floats],
    chosen: Sequence[int],
    prior: Sequence[float],
    shares: ArrayLike = 1.0,
    penalty: ArrayLike = 1.0,
    lowest: ArrayLike = -np.inf,
) -> list[float]:
    """Fit the weights that turn an option's features into its log odds against `NO_OPTION`.

    Each case has an array of (options, features), the index of its chosen option, and its share
    of the loss. An L2 `penalty` keeps the weights near `prior` when the cases are few, and no
    weight falls below `lowest`. Each of those two may be one number, or one for each weight.
    """
    from scipy.optimize import Bounds, minimize

    if not options:
        return list(prior)
    features = np.concatenate(options)
    sizes = [len(case) for case in options]
    starts = np.cumsum([0, *sizes[:-1]])
    case_shares = np.broadcast_to(shares, len(options))
    has_choice = np.array(chosen) != NO_OPTION
    observed = (case_shares * has_choice) @ features[starts + np.maximum(chosen, 0)]

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        log_odds = features @ weights
        log_totals = np.logaddexp(0, np.logaddexp.reduceat(log_odds, starts))
        chances = np.exp(log_odds - np.repeat(log_totals, sizes))
        expected = (np.repeat(case_shares, sizes) * chances) @ features
        shift = weights - prior
        pull = np.multiply(penalty, shift)
        loss = case_shares @ log_totals - observed @ weights + pull @ shift / 2
        return loss, expected - observed + pull

    fitted = minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B", bounds=Bounds(lowest))
    return fitted.x.round(4).tolist()


def fit_logistic(
    features: ArrayLike, targets: ArrayLike, penalty: float = 1.0, lowest: float = -np.inf
) -> list[float]:
    """Fit an intercept, and then a weight for each column of (cases, features).

    A target is a boolean, or a chance. The L2 `penalty` and `lowest` leave the intercept free.
    """
    chances = np.asarray(targets, np.float64)
    table = np.column_stack([np.ones(len(chances)), features])
    slopes = table.shape[1] - 1
    # Each case counts twice: as a yes by its chance, and as a no by the rest.
    return fit_choices(
        options=[*table[:, None], *table[:, None]],
        chosen=[0] * len(table) + [NO_OPTION] * len(table),
        prior=[0.0] * table.shape[1],
        shares=np.concatenate([chances, 1 - chances]),
        penalty=[0.0] + [penalty] * slopes,
        lowest=[-np.inf] + [lowest] * slopes,
    )
