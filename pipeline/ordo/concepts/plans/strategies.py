"""The strategies that order a set: section 3.2's, and one learned from sentences.

A new strategy is a function here and a line in `STRATEGIES`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ordo.concepts.graphs.stored import PairCounts
from ordo.permutations.best import best_order
from ordo.permutations.scores import Matrix, OrderScores


@dataclass(frozen=True)
class Counts:
    """How often one concept came before another."""

    paths: PairCounts | None
    """On the random walks."""
    sentences: PairCounts | None
    """In the training sentences."""
    smoothing: float


def transition_probabilities(counts: Matrix, smoothing: float) -> Matrix:
    """Equation 2, smoothed: (m, m) counts #(x_i -> x_j) to (m, m) probabilities p(x_j | x_i)."""
    return (counts + smoothing) / (counts + counts.T + 2 * smoothing)


def as_given(concepts: list[str], counts: Counts) -> list[int]:
    return list(range(len(concepts)))


def probabilistic(concepts: list[str], counts: Counts) -> list[int]:
    """Maximise the first-order Markov chain, in which p(x) is the product of p(x_i | x_i-1)."""
    return best_order(OrderScores.of(adjacency=np.log(_path_chances(concepts, counts))))


def learned(concepts: list[str], counts: Counts) -> list[int]:
    """Order each pair as the training sentences that have both do.

    With few of those, it backs off to how early each concept tends to come, and to the paths.
    """
    assert counts.sentences
    smoothing = counts.smoothing
    paths = _path_chances(concepts, counts)
    before, after = counts.sentences.totals(concepts) + 4 * smoothing
    earliness = before / after
    odds = earliness[:, None] / earliness * np.sqrt(paths / paths.T)
    pairs = counts.sentences.between(concepts)
    chances = (pairs + 2 * smoothing * odds / (1 + odds)) / (pairs + pairs.T + 2 * smoothing)
    return best_order(OrderScores.of(np.log(chances)))


def _path_chances(concepts: list[str], counts: Counts) -> Matrix:
    size = len(concepts)
    pairs = counts.paths.between(concepts) if counts.paths else np.zeros((size, size))
    return transition_probabilities(pairs, counts.smoothing)


@dataclass(frozen=True)
class Strategy:
    order: Callable[[list[str], Counts], list[int]] = as_given
    """From a set's concepts to their indices in order."""
    shuffled: bool = True
    """Whether it gets the concepts shuffled, and not in the file's order."""
    needs: tuple[str, ...] = ()
    """The slots that it must have."""
    takes: tuple[str, ...] = ()
    """The slots that it may have too."""
    counts_sentences: bool = False
    oracle: bool = False
    """Its orders are the references' own."""


STRATEGIES = {
    "original": Strategy(shuffled=False),
    "random": Strategy(),
    "probabilistic": Strategy(probabilistic, needs=("walks",)),
    "example": Strategy(oracle=True),
    "learned": Strategy(learned, takes=("walks",), counts_sentences=True),
    "generated": Strategy(needs=("generation",)),
}
