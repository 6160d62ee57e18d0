"""A plan: an order for each concept set, and how it is stored."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.tables import declare, read_table, write_table
from ordo.concepts.plans.settings import PlanSettings

SCHEMA = declare("plans", 1, orders=pa.list_(pa.list_(pa.string())))

Orders = list[list[str]]
"""One set's orders: one for each reference under the Example strategy, and else one in all."""


@dataclass(frozen=True)
class PlanCard:
    settings: PlanSettings
    oracle: bool
    """Whether the held-out orders come from the references."""
    notes: list[str]


def write_orders(folder: Path, split: str, orders: list[Orders]) -> None:
    write_table(folder / f"{split}.parquet", SCHEMA, {"orders": orders})


def read_orders(folder: Path, split: str) -> list[Orders]:
    return read_table(folder / f"{split}.parquet", SCHEMA)["orders"].to_pylist()


def write_plan_card(folder: Path, card: PlanCard) -> None:
    write_card(folder / "plan.json", **vars(card) | {"settings": card.settings.model_dump()})


def read_plan_card(folder: Path) -> PlanCard:
    card = read_card(folder / "plan.json")
    settings = PlanSettings.parse(card.pop("settings"), str(folder / "plan.json"))
    return PlanCard(settings, **card)
