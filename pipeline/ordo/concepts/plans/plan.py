"""Apply a strategy to every split of a dataset."""

import shutil
from collections import Counter
from itertools import combinations
from pathlib import Path

from ordo.artifacts.cards import read_card
from ordo.concepts.graphs import counts
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.plans.stored import PlanCard, write_orders, write_plan_card
from ordo.concepts.plans.strategies import PATH_COUNTS, SENTENCE_COUNTS, Planner
from ordo.concepts.sets.stored import SPLITS, ConceptSet, read_sets
from ordo.concepts.words.alignment import completed
from ordo.concepts.words.concept import plain
from ordo.settings import NONE


def make_plan(settings: PlanSettings, sets: Path, walks: Path, folder: Path) -> None:
    splits = {split: read_sets(sets, split) for split in SPLITS}
    notes = []
    if settings.walks != NONE:
        shutil.copyfile(walks / counts.FILE, folder / PATH_COUNTS)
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
    counts.write_counts(path, before, after, [found[pair] for pair in pairs])
