"""Choose and shape the (order, sentence) pairs that a generator learns from."""

import logging
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ordo.artifacts.digests import digest
from ordo.concepts.generators.settings import ExampleSettings
from ordo.concepts.plans.stored import Orders
from ordo.concepts.sets.stored import ConceptSet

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
