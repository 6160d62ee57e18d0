"""The strategies that can order any set: section 3.2's, and one learned from sentences."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ordo.concepts.graphs.counts import PairCounts, read_counts
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.words.concept import plain
from ordo.permutations.best import best_order
from ordo.permutations.canonical import canonical
from ordo.permutations.scores import Matrix, OrderScores
from ordo.settings import NONE

PATH_COUNTS = "paths.parquet"
SENTENCE_COUNTS = "sentences.parquet"


class Planner:
    """Orders sets by the counts in a plan's folder. Only `original` heeds the order given."""

    def __init__(self, settings: PlanSettings, folder: Path):
        self.settings = settings
        self.paths = read_counts(folder / PATH_COUNTS) if settings.walks != NONE else None
        learned = settings.strategy == "learned"
        self.sentences = read_counts(folder / SENTENCE_COUNTS) if learned else None

    def order(self, concepts: Sequence[str]) -> list[str]:
        if self.settings.strategy == "original":
            return list(concepts)
        typed = {plain(concept): concept for concept in concepts}
        return [typed[item] for item in self._order(sorted(typed))]

    def _order(self, concepts: list[str]) -> list[str]:
        # Salted with the set, or a model could learn the one order that all sets would share.
        items = canonical(concepts, f"{self.settings.seed} {concepts}")
        if self.settings.strategy == "random":
            return items
        smoothing = self.settings.smoothing
        counts = self.paths.between(items) if self.paths else np.zeros((len(items), len(items)))
        chances = transition_probabilities(counts, smoothing)
        if self.sentences:
            scores = OrderScores.of(np.log(_learned(self.sentences, items, chances, smoothing)))
        else:
            # The first-order Markov chain: p(x) is the product of p(x_i | x_i-1).
            scores = OrderScores.of(adjacency=np.log(chances))
        return [items[index] for index in best_order(scores)]


def transition_probabilities(counts: Matrix, smoothing: float) -> Matrix:
    """Equation 2, smoothed: (m, m) counts #(x_i -> x_j) to (m, m) probabilities p(x_j | x_i)."""
    return (counts + smoothing) / (counts + counts.T + 2 * smoothing)


def _learned(sentences: PairCounts, items: list[str], paths: Matrix, smoothing: float) -> Matrix:
    """(m, m): the chance that i precedes j, by the training sentences that have both.

    With few of those, it backs off to how early each concept tends to come, and to the paths.
    """
    before, after = sentences.totals(items) + 4 * smoothing
    earliness = before / after
    odds = earliness[:, None] / earliness * np.sqrt(paths / paths.T)
    counts = sentences.between(items)
    return (counts + 2 * smoothing * odds / (1 + odds)) / (counts + counts.T + 2 * smoothing)
