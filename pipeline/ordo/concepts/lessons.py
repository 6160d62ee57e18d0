"""Gather a generator's examples from its concept sets and its plan."""

import json
from collections.abc import Sequence
from pathlib import Path

from ordo.concepts.examples import Example, chance, pair_up, tidied, training_examples
from ordo.concepts.formats import ordered_input
from ordo.concepts.generator_settings import CARD, EXAMPLES, GeneratorSettings
from ordo.concepts.plans import read_orders, read_plan_card
from ordo.concepts.sets import read_sets
from ordo.errors import OrdoError
from ordo.files.atomic import write_text
from ordo.files.cards import write_card


def gather_examples(
    settings: GeneratorSettings, sets: Path, plan: Path
) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those held out."""
    planned = read_plan_card(plan).settings
    if planned.sets != settings.sets:
        raise OrdoError(f"the plan {plan.name} orders {planned.sets}; name one of {settings.sets}")
    if planned.strategy == "generated":
        raise OrdoError(f"the plan {plan.name} orders no training set; train on another plan")
    rows, held_out = (
        pair_up(read_sets(sets, split), read_orders(plan, split)) for split in ("train", "valid")
    )
    examples = training_examples(rows, settings.examples, settings.training.seed)
    return examples, tidied(held_out) if settings.examples.tidy else held_out


def write_examples(folder: Path, settings: GeneratorSettings, examples: Sequence[Example]) -> None:
    """Write the card, and the examples in the form that hosted fine-tuning takes (Appendix C)."""
    drawn = sorted(examples, key=lambda each: chance(settings.training.seed, each.sentence))
    shots = list(map(vars, drawn[: settings.endpoint.shots if settings.endpoint else 0]))
    write_card(folder / CARD, settings=settings.model_dump(), examples=len(examples), shots=shots)
    records = (
        {"prompt": ordered_input(each.order, "prompt"), "completion": f" {each.sentence}\n"}
        for each in examples
    )
    write_text(folder / EXAMPLES, "".join(json.dumps(record) + "\n" for record in records))
