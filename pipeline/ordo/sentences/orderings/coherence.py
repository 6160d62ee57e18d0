"""How well each sentence of a document leads to the next."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.sentences.orderers.pairs import PairScores, Scored

_LEAST = 1e-6


class Coherence(float):
    """From 0 to 1: how well a document reads in the order given."""

    joins: list[float]
    """`joins[i]` is how well sentence i leads to sentence i + 1, from 0 to 1."""

    @classmethod
    def of(cls, scored: Scored) -> Self:
        chances = joins(scored.scores, scored.places)
        result = cls(round(mean_join(chances), 6))
        result.joins = chances.round(6).tolist()
        return result

    @property
    def weakest_join(self) -> tuple[int, int] | None:
        """The indices of the two neighbours that fit worst. None for one sentence."""
        return ((i := self.joins.index(min(self.joins))), i + 1) if self.joins else None


def joins(scores: PairScores, order: list[int]) -> NDArray[np.float64]:
    """(n - 1,): for each two neighbours, the chance that they are true neighbours and not a
    random pair, if both were as likely beforehand.
    """
    size, first, second = len(order), order[:-1], order[1:]
    before = scores.probabilities * ~np.eye(size, dtype=bool)
    if scores.adjacency is None:
        # Nothing stands between them.
        direct = (1 - before[first] * before.T[second]).prod(1)
    else:
        # As in training: each picks the other from all the sentences, or picks none.
        odds = np.exp(scores.adjacency.astype(np.float64)) * ~np.eye(size, dtype=bool)
        rivals = np.sqrt((1 + odds.sum(1))[first] * (1 + odds.sum(0))[second])
        direct = odds[first, second] / rivals
    chance = np.clip(direct * np.sqrt(before[first, second]), _LEAST, 1 - _LEAST)
    evened = chance * (size - 1) / (chance * (size - 1) + 1 - chance)
    if scores.belonging is None:
        return evened
    belongs = (1 + np.tanh(scores.belonging.astype(np.float64) / 2)) / 2
    return np.maximum(evened * belongs[first] * belongs[second], _LEAST)


def mean_join(chances: NDArray[np.float64]) -> float:
    """The joins' geometric mean, which one bad join lowers and mere length does not."""
    return float(np.exp(np.log(chances).mean())) if len(chances) else 1.0
