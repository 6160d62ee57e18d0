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
    """The counts on the random walks."""
    sentences: PairCounts | None
    """The counts in the training sentences."""
    smoothing: float


def transition_probabilities(counts: Matrix, smoothing: float) -> Matrix:
    """Return equation 2's (m, m) p(x_j | x_i), smoothed, from the (m, m) counts #(x_i -> x_j)."""
    return (counts + smoothing) / (counts + counts.T + 2 * smoothing)


def as_given(concepts: list[str], counts: Counts) -> list[int]:
    return list(range(len(concepts)))


def probabilistic(concepts: list[str], counts: Counts) -> list[int]:
    """Return the order x that maximises section 3.2's p(x), the product of p(x_i | x_i-1)."""
    return best_order(OrderScores.of(adjacency=np.log(_path_probabilities(concepts, counts))))


def learned(concepts: list[str], counts: Counts) -> list[int]:
    """Order each pair as the training sentences that have both do.

    With few of those, it backs off to how early each concept tends to come, and to the paths.
    """
    assert counts.sentences
    smoothing = counts.smoothing
    transitions = _path_probabilities(concepts, counts)
    times_before, times_after = counts.sentences.totals(concepts) + 4 * smoothing
    earliness = times_before / times_after
    prior_odds = earliness[:, None] / earliness * np.sqrt(transitions / transitions.T)
    pairs = counts.sentences.between(concepts)
    prior_counts = 2 * smoothing * prior_odds / (1 + prior_odds)
    precedence = (pairs + prior_counts) / (pairs + pairs.T + 2 * smoothing)
    return best_order(OrderScores.of(np.log(precedence)))


def _path_probabilities(concepts: list[str], counts: Counts) -> Matrix:
    size = len(concepts)
    pairs = counts.paths.between(concepts) if counts.paths else np.zeros((size, size))
    return transition_probabilities(pairs, counts.smoothing)


@dataclass(frozen=True)
class Strategy:
    order: Callable[[list[str], Counts], list[int]] = as_given
    """It takes a set's concepts, and returns their indices in order."""
    shuffled: bool = True
    """Whether it gets the concepts shuffled, and not in the file's order."""
    needs: tuple[str, ...] = ()
    """The keys of a plan that must name an entry."""
    takes: tuple[str, ...] = ()
    """The keys that may name one too."""
    counts_sentences: bool = False
    """Whether it needs the counts of pairs in the training sentences."""
    oracle: bool = False
    """Whether its orders are the references' own."""


STRATEGIES = {
    "original": Strategy(shuffled=False),
    "random": Strategy(),
    "probabilistic": Strategy(probabilistic, needs=("walks",)),
    "example": Strategy(oracle=True),
    "learned": Strategy(learned, takes=("walks",), counts_sentences=True),
    "generated": Strategy(needs=("generation",)),
}
