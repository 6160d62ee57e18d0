"""The strategy `generated`: a plan of the orders in a generation's sentences."""

from pathlib import Path

from ordo.concepts.generations.stored import read_generation_card, read_outputs
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.plans.stored import PlanCard, write_orders, write_plan_card
from ordo.concepts.sets.stored import WRITTEN


def plan_from_generation(settings: PlanSettings, generation: Path, folder: Path) -> None:
    card = read_generation_card(generation)
    for split in WRITTEN:
        write_orders(folder, split, [[each.order] for each in read_outputs(generation, split)])
    write_plan_card(folder, PlanCard(settings, card.oracle, card.notes))
