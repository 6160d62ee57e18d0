"""Gather a generator's examples from its concept sets and its plan."""

import json
from collections.abc import Sequence
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.cards import write_card
from ordo.artifacts.digests import path_digest
from ordo.concepts.generators.chat import CHATS, messages
from ordo.concepts.generators.examples import Example, chance, pair_up, tidied, training_examples
from ordo.concepts.generators.formats import ordered_input
from ordo.concepts.generators.settings import CARD, EXAMPLES, GeneratorSettings
from ordo.concepts.plans.stored import read_orders
from ordo.concepts.sets.stored import read_sets


def gather_examples(
    settings: GeneratorSettings, sets: Path, plan: Path
) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those held out."""
    rows, held_out = (
        pair_up(read_sets(sets, split), read_orders(plan, split)) for split in ("train", "valid")
    )
    examples = training_examples(rows, settings.examples, settings.training.seed)
    return examples, tidied(held_out) if settings.examples.tidy else held_out


def write_examples(
    folder: Path, settings: GeneratorSettings, examples: Sequence[Example], model: Path
) -> None:
    """Write the card, and the examples in the form that hosted fine-tuning takes (Appendix C)."""
    drawn = sorted(examples, key=lambda each: chance(settings.training.seed, each.sentence))
    shots = list(map(vars, drawn[: settings.endpoint.shots if settings.endpoint else 0]))
    # With this, all that is made from the generator goes stale when the weights under it change.
    base = {"model": path_digest(model)} if settings.shares_model else {}
    write_card(
        folder / CARD, settings=settings.model_dump(), examples=len(examples), shots=shots, **base
    )
    records = (
        {"prompt": ordered_input(each.order, "prompt"), "completion": f" {each.sentence}\n"}
        for each in examples
    )
    write_text(folder / EXAMPLES, "".join(json.dumps(record) + "\n" for record in records))
    ordered = bool(settings.endpoint and settings.endpoint.ordered)
    chats = ({"messages": messages(each.order, ordered, each.sentence)} for each in examples)
    write_text(folder / CHATS, "".join(json.dumps(chat) + "\n" for chat in chats))
