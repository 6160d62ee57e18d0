"""Order concept sets by a plan's strategy: one set for a generator, or all for the stage."""

import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from ordo.artifacts.cards import read_card
from ordo.concepts.graphs.stored import COUNTS, PairCounts, write_counts
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.plans.stored import PlanCard, write_orders, write_plan_card
from ordo.concepts.plans.strategies import Counts
from ordo.concepts.sets.stored import SPLITS, ConceptSet, read_sets
from ordo.concepts.words.alignment import completed
from ordo.concepts.words.lexicon import plain
from ordo.permutations.canonical import canonical
from ordo.settings import NONE

PATH_COUNTS = "paths.parquet"
SENTENCE_COUNTS = "sentences.parquet"


def shuffled(concepts: Sequence[str], seed: int = 0) -> list[str]:
    """Return the concepts in an order that depends on the set and the seed alone."""
    typed = {plain(concept): concept for concept in concepts}
    words = sorted(typed)
    # Salted with the set, or a model could learn the one order that all sets would share.
    return [typed[word] for word in canonical(words, f"{seed} {words}")]


class Planner:
    """Orders sets by the counts in a plan's folder."""

    def __init__(self, settings: PlanSettings, folder: Path):
        self._strategy = settings.traits
        self._seed = settings.seed
        self._counts = Counts(
            PairCounts(folder / PATH_COUNTS) if settings.walks != NONE else None,
            PairCounts(folder / SENTENCE_COUNTS) if self._strategy.counts_sentences else None,
            settings.smoothing,
        )

    def order(self, concepts: Sequence[str]) -> list[str]:
        given = shuffled(concepts, self._seed) if self._strategy.shuffled else concepts
        indices = self._strategy.order(list(map(plain, given)), self._counts)
        return [given[index] for index in indices]


def make_plan(settings: PlanSettings, sets: Path, walks: Path, folder: Path) -> None:
    splits = {split: read_sets(sets, split) for split in SPLITS}
    notes = []
    if settings.walks != NONE:
        shutil.copyfile(walks / COUNTS, folder / PATH_COUNTS)
        notes += read_card(walks / "walks.json")["notes"]
    if settings.traits.counts_sentences:
        _count_pairs(splits["train"], folder / SENTENCE_COUNTS)
    oracle = settings.traits.oracle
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
