"""The chance that a predicted order is exactly right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ordo.sentences.orderers.pairs import PairScores


def raw_log_odds(scores: PairScores, order: Sequence[int]) -> float:
    """An order is right if its neighbouring pairs are. This takes them to be independent."""
    chance = np.clip(scores.probabilities[order[:-1], order[1:]].prod(), 1e-12, 1 - 1e-6)
    return float(np.log(chance / (1 - chance)))


@dataclass(frozen=True)
class Calibration:
    """Platt scaling: a line through the raw log odds, fitted on validation documents."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, log_odds: Sequence[float], right: Sequence[bool]) -> Self:
        from scipy.optimize import minimize

        x, hits = np.array(log_odds), sum(right)
        # Platt's softened targets keep the line finite when all are right, or none.
        targets = np.where(right, (hits + 1) / (hits + 2), 1 / (len(x) - hits + 2))

        def loss(line: Sequence[float]) -> float:
            z = line[0] * x + line[1]
            return float(np.mean(np.logaddexp(0, z) - targets * z))

        line = minimize(loss, [1.0, 0.0], bounds=[(0, None), (None, None)]).x
        return cls(*line.round(4).tolist())

    def confidence(self, scores: PairScores, order: Sequence[int]) -> float:
        # One sentence, or pins that leave no choice.
        if np.isposinf(scores.precedence[order[:-1], order[1:]]).all():
            return 1.0
        z = self.slope * raw_log_odds(scores, order) + self.intercept
        return round(float(1 + np.tanh(z / 2)) / 2, 4)


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The mean gap between confidence and accuracy, in ten bins of equal width."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))
