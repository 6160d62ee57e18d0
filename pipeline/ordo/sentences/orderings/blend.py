"""One set of pair scores from two: Crossread's, and the pair reader's where it has one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.regression import fit_logistic
from ordo.sentences.corpora.stored import Document
from ordo.sentences.orderers.pairs import PairScores, Scored

_PENALTY = 2.0
"""It keeps the weights finite when the pairs are few."""


@dataclass(frozen=True)
class Blend:
    own: float
    """The weight of Crossread's precedence, on a pair that was read."""
    precedence: float
    """The weight of the pair reader's precedence."""
    adjacency: float
    """The weight of the pair reader's adjacency, where Crossread's has weight 1."""

    @classmethod
    def fit(cls, documents: Sequence[Document], scores: Sequence[PairScores]) -> Self | None:
        """Fit by logistic regression over the pairs that were read. With no reader, return None."""
        rows = []
        for document, pairs in zip(documents, scores, strict=True):
            if pairs.second is None or pairs.adjacency is None:
                return None
            gaps = -np.subtract.outer(document.positions, document.positions)
            centred = _centred(pairs.second[1])
            columns = [pairs.precedence, pairs.second[0], pairs.adjacency, centred, gaps]
            rows.append(np.stack(columns, axis=-1)[~np.isnan(centred)])
        table = np.concatenate(rows, dtype=np.float64)
        gaps = table[:, 4]
        _, own, precedence = fit_logistic(table[:, :2], gaps > 0, _PENALTY, lowest=0)
        _, by_network, by_reader = fit_logistic(table[:, 2:4], gaps == 1, _PENALTY, lowest=0)
        return cls(own, precedence, round(by_reader / max(by_network, by_reader, 1e-6), 4))

    def __call__(self, scored: Scored) -> Scored:
        scores = scored.scores
        if scores.second is None or scores.adjacency is None:
            return scored
        mixed = self.own * scores.precedence + self.precedence * scores.second[0]
        precedence = np.where(np.isnan(mixed), scores.precedence, mixed)
        adjacency = scores.adjacency + self.adjacency * np.nan_to_num(_centred(scores.second[1]))
        return replace(scored, scores=replace(scores, precedence=precedence, adjacency=adjacency))


def _centred(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Subtract the mean, so that a pair gains nothing merely by having been read."""
    return values if np.isnan(values).all() else values - np.nanmean(values)
