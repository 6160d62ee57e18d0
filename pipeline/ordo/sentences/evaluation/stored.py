"""A run's predictions on the test documents."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa

from ordo.artifacts.tables import declare, read_records
from ordo.permutations.kendall import gold_places, kendall_tau

FILE = "cases.parquet"
SCHEMA = declare(
    "orders",
    1,
    gold=pa.list_(pa.string()),
    order=pa.list_(pa.int32()),
    tau=pa.float64(),
    confidence=pa.float64(),
)


@dataclass(frozen=True)
class OrderCase:
    """A test document, with a run's prediction for it."""

    gold: list[str]
    order: list[int]
    """The predicted order, as indices into `gold`."""
    tau: float
    confidence: float | None
    """The chance that the whole order is right, if the system gives one."""

    @classmethod
    def of(cls, predicted: list[str], gold: list[str], confidence: float | None = None) -> Self:
        places = gold_places(predicted, gold)
        return cls(gold, places, kendall_tau(places, range(len(gold))), confidence)


def read_order_cases(folder: Path) -> list[OrderCase]:
    """Read the predictions in a run's folder."""
    return read_records(folder / FILE, SCHEMA, OrderCase)
