"""A run's scores, and its test sets one by one, for the report."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from ordo.artifacts.cards import write_card
from ordo.artifacts.tables import declare, read_records, write_records
from ordo.concepts.evaluation.statistics import SplitScores
from ordo.concepts.sets.stored import WORDS

FILE = "cases.parquet"
SCHEMA = declare(
    "concept cases",
    1,
    concepts=WORDS,
    plan=WORDS,
    sentence=pa.string(),
    references=WORDS,
    tau=pa.float64(),
    score=pa.float64(),
)


@dataclass(frozen=True)
class Case:
    concepts: list[str]
    plan: list[str]
    """The order that the generator was given or, if it was given the set, that it chose."""
    sentence: str | None
    """None in a plan's cases."""
    references: list[str]
    tau: float
    score: float
    """The sentence's CIDEr, or the plan's tau."""


def write_scores(
    folder: Path,
    valid: SplitScores | None,
    test: SplitScores,
    sets: Mapping[Any, Sized],
    **card_fields: object,
) -> None:
    """`card_fields` are stored too, such as `oracle` and `notes` from the plan's card."""
    write_card(
        folder / "scores.json",
        valid=valid.scores if valid else dict.fromkeys(test.scores),
        test=test.scores,
        intervals=test.intervals(),
        reasons=test.reasons,
        counts={split: len(split_sets) for split, split_sets in sets.items()},
        variants=test.variants,
        **card_fields,
    )


def write_cases(folder: Path, cases: Iterable[Case]) -> None:
    write_records(folder / FILE, SCHEMA, cases)


def read_cases(folder: Path) -> list[Case]:
    return read_records(folder / FILE, SCHEMA, Case)
