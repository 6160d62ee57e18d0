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
    # The hash is salted with the set, or a model could learn the order that all sets would share.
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
    for split, split_sets in splits.items():
        if oracle:
            orders = list(map(_reference_orders, split_sets))
        else:
            orders = [[planner.order(concept_set.concepts)] for concept_set in split_sets]
        write_orders(folder, split, orders)
    write_plan_card(folder, PlanCard(settings, oracle, notes))


def _reference_orders(concept_set: ConceptSet) -> list[list[str]]:
    """Return section 3.2's Example orders. A set with no reference stays as it is."""
    return [completed(order, concept_set.concepts) for order in concept_set.orders or [[]]]


def _count_pairs(sets: list[ConceptSet], path: Path) -> None:
    """Store how many of the sets' sentences have each concept before each other one."""
    # A sentence that comes under several sets counts once for each of its pairs.
    occurrences = {
        (pair, sentence)
        for concept_set in sets
        for sentence, order in zip(concept_set.references, concept_set.orders, strict=True)
        for pair in combinations(map(plain, order), 2)
    }
    counts = Counter(pair for pair, _ in occurrences)
    pairs = sorted(counts)
    before = [first for first, _ in pairs]
    after = [second for _, second in pairs]
    write_counts(path, before, after, [counts[pair] for pair in pairs])
