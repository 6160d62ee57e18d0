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
class TrainingPair:
    order: list[str]
    sentence: str


def gather_examples(
    settings: GeneratorSettings, sets: Path, plan: Path
) -> tuple[list[TrainingPair], list[TrainingPair]]:
    """Return the pairs to train on, and those to validate on."""
    train_rows = _pair_up(read_sets(sets, "train"), read_orders(plan, "train"))
    valid_rows = _pair_up(read_sets(sets, "valid"), read_orders(plan, "valid"))
    examples = training_examples(train_rows, settings.examples, settings.training.seed)
    return examples, _tidied(valid_rows) if settings.examples.tidy else valid_rows


def _pair_up(sets: Sequence[ConceptSet], plan: Sequence[Orders]) -> list[TrainingPair]:
    """Pair each reference with its own order, or with its set's only one."""
    return [
        TrainingPair(orders[number % len(orders)], sentence)
        for concept_set, orders in zip(sets, plan, strict=True)
        for number, sentence in enumerate(concept_set.references)
    ]


def training_examples(
    rows: list[TrainingPair], settings: ExampleSettings, seed: int
) -> list[TrainingPair]:
    examples = rows
    if settings.limit and settings.limit < len(rows):
        examples = _draw(rows, settings, seed)
        logger.info("training on %d of %d rows (examples.limit)", len(examples), len(rows))
    return _tidied(examples) if settings.tidy else examples


def _tidied(examples: Sequence[TrainingPair]) -> list[TrainingPair]:
    return [TrainingPair(example.order, tidy(example.sentence)) for example in examples]


def tidy(sentence: str) -> str:
    """Give a caption a capital and a full stop, and remove the spaces before its marks."""
    text = re.sub(r" (?=(?:[.,;:!?]|'s|n't)(?: |$))", "", " ".join(sentence.split()))
    return text[0].upper() + text[1:] + ("." if text[-1].isalnum() else "")


def hashed_uniform(*content: object) -> float:
    """Return a number in (0, 1) that looks random and depends on the content alone."""
    return (int(digest(*content)[:12], 16) + 0.5) / 16**12


def _draw(rows: list[TrainingPair], settings: ExampleSettings, seed: int) -> list[TrainingPair]:
    """Draw a weighted sample of distinct sentences, each under its largest set.

    Nothing here depends on the order within a set, so every plan trains on the same sentences.
    """
    frequency = Counter(concept for row in rows for concept in row.order)
    by_rising_size = sorted(rows, key=lambda row: (len(row.order), sorted(row.order)))
    by_sentence = {row.sentence: row for row in by_rising_size}

    def weight(row: TrainingPair) -> float:
        size = len(row.order)
        commonness = sum(math.log(frequency[concept]) for concept in sorted(row.order)) / size
        capital_weight = settings.sentence_weight if row.sentence[0].isupper() else 1
        return settings.size_weight**size * math.exp(-settings.rarity * commonness) * capital_weight

    def waiting_time(row: TrainingPair) -> float:
        # The shortest of exponential waiting times at these rates make a weighted sample.
        return -math.log(hashed_uniform(seed, row.sentence)) / weight(row)

    return sorted(by_sentence.values(), key=waiting_time)[: settings.limit]


def write_examples(
    folder: Path, settings: GeneratorSettings, examples: Sequence[TrainingPair], model: Path
) -> None:
    """Write the card, and the examples in the forms that hosted fine-tuning takes (Appendix C)."""
    seed = settings.training.seed
    shuffled = sorted(examples, key=lambda example: hashed_uniform(seed, example.sentence))
    shot_count = settings.endpoint.shots if settings.endpoint else 0
    shots = list(map(vars, shuffled[:shot_count]))
    # With this, all that is made from the generator goes stale when the weights under it change.
    base = {"model": path_digest(model)} if settings.shares_model else {}
    write_card(
        folder / CARD, settings=settings.model_dump(), examples=len(examples), shots=shots, **base
    )
    completions = (
        {"prompt": ordered_input(example.order, "prompt"), "completion": f" {example.sentence}\n"}
        for example in examples
    )
    write_text(folder / EXAMPLES, "".join(json.dumps(record) + "\n" for record in completions))
    ordered = bool(settings.endpoint and settings.endpoint.ordered)
    chats = ({"messages": messages(pair.order, ordered, pair.sentence)} for pair in examples)
    write_text(folder / CHATS, "".join(json.dumps(chat) + "\n" for chat in chats))
