"""Score a plan's orders against the references' (Table 2's tau)."""

from pathlib import Path

from ordo.artifacts.cards import write_card
from ordo.artifacts.splits import HELD_OUT
from ordo.concepts.evaluation.statistics import tau
from ordo.concepts.evaluation.stored import Case, write_cases
from ordo.concepts.plans.stored import read_orders, read_plan_card
from ordo.concepts.sets.stored import read_sets


def score_plan(sets_folder: Path, plan: Path, folder: Path) -> None:
    sets = {split: read_sets(sets_folder, split) for split in HELD_OUT}
    orders = {split: [each[0] for each in read_orders(plan, split)] for split in HELD_OUT}
    valid, test = (tau(sets[split], orders[split]) for split in HELD_OUT)
    card = read_plan_card(plan)
    write_card(
        folder / "scores.json",
        valid={"tau": valid.score},
        test={"tau": test.score},
        intervals={"tau": test.interval()},
        reasons={},
        counts={split: len(found) for split, found in sets.items()},
        variants={"tau": test.variant},
        oracle=card.oracle,
        notes=card.notes,
    )
    scored = zip(sets["test"], orders["test"], test.per_set, strict=True)
    write_cases(
        folder, (Case(x.concepts, order, None, x.references, t, t) for x, order, t in scored)
    )
