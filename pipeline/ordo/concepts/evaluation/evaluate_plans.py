"""Score a plan's orders against the references' (Table 2's tau)."""

from pathlib import Path

from ordo.artifacts.splits import HELD_OUT
from ordo.concepts.evaluation.statistics import Scores, tau
from ordo.concepts.evaluation.stored import Case, write_cases, write_scores
from ordo.concepts.plans.stored import has_orders, read_orders, read_plan_card
from ordo.concepts.sets.stored import read_sets


def score_plan(sets_folder: Path, plan: Path, folder: Path, **more: object) -> None:
    """`more` goes into scores.json. A plan from a file may lack the validation sets."""
    sets = {split: read_sets(sets_folder, split) for split in HELD_OUT}
    orders = {
        split: [each[0] for each in read_orders(plan, split)]
        for split in HELD_OUT
        if has_orders(plan, split)
    }
    scores = {split: Scores().add(tau=tau(sets[split], orders[split])) for split in orders}
    card = read_plan_card(plan)
    test = scores["test"]
    write_scores(
        folder, scores.get("valid"), test, sets, oracle=card.oracle, notes=card.notes, **more
    )
    scored = zip(sets["test"], orders["test"], test.measures["tau"].per_set, strict=True)
    write_cases(
        folder, (Case(x.concepts, order, None, x.references, t, t) for x, order, t in scored)
    )
