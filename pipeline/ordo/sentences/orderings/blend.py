"""One set of pair scores from two opinions: Crossread's, and the pair reader's where it has one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.sentences.corpora.stored import Document
from ordo.sentences.orderers.pairs import PairScores, Scored


@dataclass(frozen=True)
class Blend:
    own: float
    """The weight of Crossread's precedence, on a pair that was read."""
    precedence: float
    adjacency: float
    """These two weigh the pair reader's."""

    @classmethod
    def fit(cls, documents: Sequence[Document], scores: Sequence[PairScores]) -> Self | None:
        """By logistic regression over the pairs that were read. None if there was no reader."""
        rows = []
        for document, each in zip(documents, scores, strict=True):
            if each.second is None or each.adjacency is None:
                return None
            gaps = -np.subtract.outer(document.positions, document.positions)
            centred = _centred(each.second[1])
            columns = [each.precedence, each.second[0], each.adjacency, centred, gaps]
            rows.append(np.stack(columns, axis=-1)[~np.isnan(centred)])
        table = np.concatenate(rows, dtype=np.float64)
        own, precedence = _regress(table[:, :2], table[:, 4] > 0)
        first, second = _regress(table[:, 2:4], table[:, 4] == 1)
        adjacency = second / max(first, second, 1e-6)
        return cls(*np.round([own, precedence, adjacency], 4).tolist())

    def __call__(self, scored: Scored) -> Scored:
        scores = scored.scores
        if scores.second is None or scores.adjacency is None:
            return scored
        mixed = self.own * scores.precedence + self.precedence * scores.second[0]
        precedence = np.where(np.isnan(mixed), scores.precedence, mixed)
        adjacency = scores.adjacency + self.adjacency * np.nan_to_num(_centred(scores.second[1]))
        return replace(scored, scores=replace(scores, precedence=precedence, adjacency=adjacency))


def _centred(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """So that a pair gains nothing by having been read."""
    return values if np.isnan(values).all() else values - np.nanmean(values)


def _regress(features: NDArray[np.float64], targets: NDArray[np.bool_]) -> list[float]:
    """Weights of at least 0. A slight penalty keeps them finite when the data is few."""
    from scipy.optimize import minimize

    def loss(line: NDArray[np.float64]) -> float:
        z = features @ line[1:] + line[0]
        return float(np.sum(np.logaddexp(0, z) - targets * z) + line @ line) / len(z)

    return minimize(loss, [0, 0.5, 0.5], bounds=[(None, None), (0, None), (0, None)]).x[1:].tolist()
