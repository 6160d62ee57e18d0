"""Score a plan's orders against the references' (Table 2's tau)."""

from pathlib import Path

from ordo.artifacts.splits import HELD_OUT
from ordo.concepts.evaluation.statistics import Scores, tau
from ordo.concepts.evaluation.stored import Case, write_cases, write_scores
from ordo.concepts.plans.stored import read_orders, read_plan_card
from ordo.concepts.sets.stored import read_sets


def score_plan(sets_folder: Path, plan: Path, folder: Path) -> None:
    sets = {split: read_sets(sets_folder, split) for split in HELD_OUT}
    orders = {split: [each[0] for each in read_orders(plan, split)] for split in HELD_OUT}
    valid, test = (Scores().add(tau=tau(sets[split], orders[split])) for split in HELD_OUT)
    card = read_plan_card(plan)
    write_scores(folder, valid, test, sets, oracle=card.oracle, notes=card.notes)
    scored = zip(sets["test"], orders["test"], test.measures["tau"].per_set, strict=True)
    write_cases(
        folder, (Case(x.concepts, order, None, x.references, t, t) for x, order, t in scored)
    )
