"""A plan: an order for each concept set, and how it is stored."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.tables import declare, read_table, write_table
from ordo.concepts.plans.settings import PlanSettings
from ordo.errors import OrdoError

SCHEMA = declare("plans", 1, orders=pa.list_(pa.list_(pa.string())))

Orders = list[list[str]]
"""One set's orders: one for each reference under the Example strategy, and else one in all."""


@dataclass(frozen=True)
class PlanCard:
    strategy: PlanSettings | None
    """None for a plan that an entry of `systems` made."""
    oracle: bool
    """Whether the held-out orders come from the references."""
    notes: list[str]

    @property
    def settings(self) -> PlanSettings:
        """The settings that order a new set as this plan does."""
        if self.strategy is None:
            raise OrdoError(
                "this run follows a plan from `systems`, which only the pipeline runs; "
                "use a run whose plan is in `plans`"
            )
        return self.strategy


def write_orders(folder: Path, split: str, orders: list[Orders]) -> None:
    write_table(folder / f"{split}.parquet", SCHEMA, {"orders": orders})


def has_orders(folder: Path, split: str) -> bool:
    return (folder / f"{split}.parquet").exists()


def read_orders(folder: Path, split: str) -> list[Orders]:
    if not has_orders(folder, split):
        raise OrdoError(f"the plan {folder.name} lacks some {split} sets; add them to its file")
    return read_table(folder / f"{split}.parquet", SCHEMA)["orders"].to_pylist()


def write_plan_card(folder: Path, card: PlanCard) -> None:
    settings = card.strategy and card.strategy.model_dump()
    write_card(folder / "plan.json", settings=settings, oracle=card.oracle, notes=card.notes)


def read_plan_card(folder: Path) -> PlanCard:
    card = read_card(folder / "plan.json")
    values = card.pop("settings")
    settings = None if values is None else PlanSettings.parse(values, str(folder / "plan.json"))
    return PlanCard(settings, **card)
