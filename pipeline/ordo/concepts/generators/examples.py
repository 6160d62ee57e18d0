"""Choose, shape and store the (order, sentence) pairs that a generator learns from."""

import json
import logging
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.cards import write_card
from ordo.artifacts.digests import digest, path_digest
from ordo.concepts.generators.settings import (
    CARD,
    CHATS,
    EXAMPLES,
    ExampleSettings,
    GeneratorSettings,
    messages,
    ordered_input,
)
from ordo.concepts.plans.stored import Orders, read_orders
from ordo.concepts.sets.stored import ConceptSet, read_sets

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    order: list[str]
    sentence: str


def pair_up(sets: Sequence[ConceptSet], plan: Sequence[Orders]) -> list[Example]:
    return [
        Example(orders[number % len(orders)], sentence)
        for each, orders in zip(sets, plan, strict=True)
        for number, sentence in enumerate(each.references)
    ]


def training_examples(rows: list[Example], settings: ExampleSettings, seed: int) -> list[Example]:
    examples = rows
    if settings.limit and settings.limit < len(rows):
        examples = _draw(rows, settings, seed)
        logger.info("training on %d of %d rows (examples.limit)", len(examples), len(rows))
    return tidied(examples) if settings.tidy else examples


def tidied(examples: Sequence[Example]) -> list[Example]:
    return [Example(example.order, tidy(example.sentence)) for example in examples]


def tidy(sentence: str) -> str:
    text = re.sub(r" (?=(?:[.,;:!?]|'s|n't)(?: |$))", "", " ".join(sentence.split()))
    return text[0].upper() + text[1:] + ("." if text[-1].isalnum() else "")


def chance(*content: object) -> float:
    """A number in (0, 1) that looks random and depends on the content alone."""
    return (int(digest(*content)[:12], 16) + 0.5) / 16**12


def _draw(rows: list[Example], settings: ExampleSettings, seed: int) -> list[Example]:
    """A weighted sample of distinct sentences, each under its largest set."""
    frequency = Counter(concept for row in rows for concept in row.order)
    largest = {
        row.sentence: row for row in sorted(rows, key=lambda row: (len(row.order), _key(row)))
    }

    def arrival(row: Example) -> float:
        # The first to arrive, of exponential clocks at these rates, are a weighted sample.
        commonness = sum(math.log(frequency[each]) for each in sorted(row.order)) / len(row.order)
        weight = settings.size_weight ** len(row.order) * math.exp(-settings.rarity * commonness)
        if row.sentence[0].isupper():
            weight *= settings.sentence_weight
        return -math.log(chance(seed, row.sentence)) / weight

    return sorted(largest.values(), key=arrival)[: settings.limit]


def _key(row: Example) -> list[str]:
    """The same for a row under any plan, so that every plan trains on the same sentences."""
    return sorted(row.order)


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
