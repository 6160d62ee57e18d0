"""Make a plan, and its run, from an entry of `systems` that orders concepts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from ordo.artifacts.atomic import new_folder
from ordo.concepts.evaluation.evaluate_plans import score_plan
from ordo.concepts.plans.stored import PlanCard, write_orders, write_plan_card
from ordo.concepts.sets.commongen import mended
from ordo.concepts.sets.readers import read_concept_file
from ordo.concepts.sets.stored import SPLITS, WRITTEN, ConceptSet, read_sets
from ordo.concepts.systems.questions import examples, questions
from ordo.concepts.systems.settings import PlanSystem
from ordo.concepts.words.lexicon import plain
from ordo.errors import OrdoError
from ordo.systems.answers import ORDER, count_repairs
from ordo.systems.run import PREDICTIONS, Task, build_class, run_system

_OrdersBySet = Mapping[frozenset[str], list[list[str]]]
"""A file's distinct orders of each set."""


def run_plan_system(
    settings: PlanSystem, name: str, sets: Path, progress: Path, plan: Path, folder: Path
) -> None:
    """Write the plan that generators follow to `plan`, and its scores to `folder`."""
    names = WRITTEN if settings.held_out_only else SPLITS
    splits = {split: read_sets(sets, split) for split in names}
    notes = []
    repairs = {}
    if settings.class_:
        asked = {split: questions(split_sets) for split, split_sets in splits.items()}
        task = Task(
            ORDER, "set", asked, lambda split: examples(read_sets(sets, split)), settings.decoder
        )
        build = partial(build_class, settings, name)
        answers = run_system(build, name, task, progress, settings.seed)
        repairs = count_repairs(answers)
        orders = {}
        for split in splits:
            pairs = zip(answers[split], asked[split], strict=True)
            orders[split] = [answer.arranged(concepts) for answer, concepts in pairs]
    else:
        orders = _read_file(Path(settings.path), splits)
        notes.append(PREDICTIONS)
    with new_folder(plan) as new:
        for split, split_orders in orders.items():
            write_orders(new, split, [[order] for order in split_orders])
        write_plan_card(new, PlanCard(None, False, notes))
    with new_folder(folder) as new:
        score_plan(sets, plan, new, **repairs)


def _read_file(
    path: Path, splits: Mapping[str, Sequence[ConceptSet]]
) -> dict[str, list[list[str]]]:
    """Return the orders of each split that the file has whole. It must have the test sets."""
    listed: dict[frozenset[str], list[list[str]]] = {}
    for row in read_concept_file(path):
        order = list(map(plain, row.concepts))
        if order not in listed.setdefault(frozenset(order), []):
            listed[frozenset(order)].append(order)
    orders = {}
    for split, sets in splits.items():
        try:
            orders[split] = list(_match(sets, listed))
        except LookupError as error:
            if split == "test":
                cure = "give a line for each test set, with its concepts in order"
                raise OrdoError(f"{path} lacks the test set `{error.args[0]}`; {cure}") from None
    return orders


def _match(sets: Sequence[ConceptSet], listed: _OrdersBySet) -> Iterator[list[str]]:
    """A set that a split has twice, as CommonGen's dev does, takes the file's orders in turn."""
    turns: Counter[frozenset[str]] = Counter()
    for concept_set in sets:
        typed = {plain(concept): concept for concept in concept_set.concepts}
        key = frozenset(typed)
        orders = listed.get(key) or _with_false_lemmas(concept_set, listed)
        yield [typed[concept] for concept in orders[turns[key] % len(orders)]]
        turns[key] += 1


def _with_false_lemmas(concept_set: ConceptSet, listed: _OrdersBySet) -> list[list[str]]:
    """Find a set under one of CommonGen's false lemmas, which the stored set has mended."""
    wanted = set(map(plain, concept_set.concepts))
    for key, orders in listed.items():
        if len(key) == len(wanted) and key & wanted:
            candidates = [mended(order, concept_set.references) for order in orders]
            if set(candidates[0]) == wanted:
                return candidates
    raise LookupError(", ".join(concept_set.concepts))
