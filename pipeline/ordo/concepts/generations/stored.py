"""What a generation stores: each set's sentence, and the candidates that it was chosen from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from ordo.artifacts.cards import read_card
from ordo.artifacts.tables import declare, read_table, write_records
from ordo.concepts.plans.settings import PlanSettings
from ordo.concepts.plans.stored import PlanCard, write_orders, write_plan_card
from ordo.concepts.sets.stored import WORDS, WRITTEN
from ordo.concepts.words.alignment import completed, covered, mentioned

CARD = "generation.json"

_CANDIDATE = pa.struct(
    {
        "sentence": pa.string(),
        "plan": WORDS,
        "order": WORDS,
        "coverage": pa.float64(),
        "log_probability": pa.float64(),
        "tokens": pa.int32(),
        "constrained": pa.bool_(),
    }
)
SCHEMA = declare("generated sentences", 1, candidates=pa.list_(_CANDIDATE))


@dataclass(frozen=True)
class Candidate:
    sentence: str
    plan: list[str]
    """The order that the generator was given, or none if it was given the set."""
    order: list[str]
    """The concepts as the sentence has them, and then those that it lacks."""
    coverage: float
    """The share of the concepts that it has, from 0 to 1."""
    log_probability: float
    tokens: int
    constrained: bool = False
    """Whether it comes from one of the fallback searches that guarantee coverage."""

    @classmethod
    def of(
        cls,
        concepts: Sequence[str],
        sentence: str,
        plan: Sequence[str],
        log_probability: float = 0.0,
        tokens: int = 1,
    ) -> Self:
        """Make a candidate by finding the concepts in its sentence."""
        order = covered(concepts, sentence)
        coverage = len(order) / len(concepts)
        if coverage < 1:
            order = completed(mentioned(concepts, sentence), concepts)
        return cls(sentence, list(plan), order, coverage, log_probability, tokens)


@dataclass(frozen=True)
class Ranking:
    """One concept set's candidates, best first."""

    candidates: list[Candidate]

    @property
    def sentence(self) -> str:
        return self.candidates[0].sentence

    @property
    def order(self) -> list[str]:
        return self.candidates[0].order


@dataclass(frozen=True)
class GenerationCard:
    sets: str
    oracle: bool
    notes: list[str]
    settings: dict[str, Any]


def write_rankings(path: Path, rankings: Iterable[Ranking]) -> None:
    write_records(path, SCHEMA, rankings)


def read_rankings(folder: Path, split: str) -> list[Ranking]:
    return [
        Ranking([Candidate(**candidate) for candidate in candidates])
        for shard in sorted(folder.glob(f"{split}-*.parquet"))
        for candidates in read_table(shard, SCHEMA)["candidates"].to_pylist()
    ]


def read_generation_card(folder: Path) -> GenerationCard:
    return GenerationCard(**read_card(folder / CARD))


def plan_from_generation(settings: PlanSettings, generation: Path, folder: Path) -> None:
    """Follow the strategy `generated`: make a plan of the orders in a generation's sentences."""
    card = read_generation_card(generation)
    for split in WRITTEN:
        orders = [[ranking.order] for ranking in read_rankings(generation, split)]
        write_orders(folder, split, orders)
    write_plan_card(folder, PlanCard(settings, card.oracle, card.notes))
