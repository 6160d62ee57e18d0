"""The strategies that order a set, section 3.2's and one learned from sentences, and the stage."""

import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from ordo.artifacts.cards import read_card
from ordo.concepts.graphs.stored import COUNTS, PairCounts, write_counts
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.plans.stored import PlanCard, write_orders, write_plan_card
from ordo.concepts.sets.stored import SPLITS, ConceptSet, read_sets
from ordo.concepts.words.alignment import completed
from ordo.concepts.words.lexicon import plain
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
        self.paths = PairCounts(folder / PATH_COUNTS) if settings.walks != NONE else None
        learned = settings.strategy == "learned"
        self.sentences = PairCounts(folder / SENTENCE_COUNTS) if learned else None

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


def make_plan(settings: PlanSettings, sets: Path, walks: Path, folder: Path) -> None:
    splits = {split: read_sets(sets, split) for split in SPLITS}
    notes = []
    if settings.walks != NONE:
        shutil.copyfile(walks / COUNTS, folder / PATH_COUNTS)
        notes += read_card(walks / "walks.json")["notes"]
    if settings.strategy == "learned":
        _count_pairs(splits["train"], folder / SENTENCE_COUNTS)
    oracle = settings.strategy == "example"
    if oracle:
        notes.append("oracle: the orders come from the references")
    planner = Planner(settings, folder)
    for split, found in splits.items():
        orders = [_as_written(each) if oracle else [planner.order(each.concepts)] for each in found]
        write_orders(folder, split, orders)
    write_plan_card(folder, PlanCard(settings, oracle, notes))


def _as_written(each: ConceptSet) -> list[list[str]]:
    return [completed(order, each.concepts) for order in each.orders or [[]]]


def _count_pairs(sets: list[ConceptSet], path: Path) -> None:
    # A sentence that comes under several sets counts once for each of its pairs.
    seen = {
        (pair, sentence)
        for each in sets
        for sentence, order in zip(each.references, each.orders, strict=True)
        for pair in combinations(map(plain, order), 2)
    }
    found = Counter(pair for pair, _ in seen)
    pairs = sorted(found)
    before, after = ([pair[side] for pair in pairs] for side in (0, 1))
    write_counts(path, before, after, [found[pair] for pair in pairs])
