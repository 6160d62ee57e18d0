"""Score a plan's orders against the references' (Table 2's tau)."""

from pathlib import Path

from ordo.artifacts.splits import HELD_OUT
from ordo.concepts.evaluation.statistics import SplitScores, tau
from ordo.concepts.evaluation.stored import Case, write_cases, write_scores
from ordo.concepts.plans.stored import has_orders, read_orders, read_plan_card
from ordo.concepts.sets.stored import read_sets


def score_plan(sets_folder: Path, plan: Path, folder: Path, **card_fields: object) -> None:
    """`card_fields` go into scores.json. A plan from a file may lack the validation sets."""
    sets = {split: read_sets(sets_folder, split) for split in HELD_OUT}
    orders = {
        split: [set_orders[0] for set_orders in read_orders(plan, split)]
        for split in HELD_OUT
        if has_orders(plan, split)
    }
    scores = {split: SplitScores().add(tau=tau(sets[split], orders[split])) for split in orders}
    card = read_plan_card(plan)
    card_fields = {"oracle": card.oracle, "notes": card.notes, **card_fields}
    write_scores(folder, scores.get("valid"), scores["test"], sets, **card_fields)
    taus = scores["test"].measures["tau"].per_set
    cases = (
        Case(concept_set.concepts, order, None, concept_set.references, tau=value, score=value)
        for concept_set, order, value in zip(sets["test"], orders["test"], taus, strict=True)
    )
    write_cases(folder, cases)
