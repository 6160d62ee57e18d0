"""A run as the report knows it: its scores, and how they were made."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.artifacts.splits import SPLITS
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, Key
from ordo.report import signatures
from ordo.report.caveats import Caveat, caveats
from ordo.report.paper_datasets import paper_dataset
from ordo.sentences.evaluation.stored import OrderCase, read_order_cases


@dataclass(frozen=True)
class Run:
    key: Key
    folder: Path
    dataset: str
    """The corpus or the concept sets that it was scored on."""
    paper_dataset: str | None
    """The papers' name for that dataset, if they use it."""
    signature: dict[str, str]
    """Its data, models and decoder, in words."""
    caveats: list[Caveat]
    recipe: str
    """Equal for runs that differ only in their seeds."""
    scores: dict[str, Any]
    """Its scores.json: at least `valid`, `test`, `intervals`, `counts` and `variants`."""

    @property
    def notes(self) -> list[str]:
        return [f"{mark}: {text}" for mark, text in self.caveats]

    @property
    def counts(self) -> str:
        """The sizes of the splits, in words. The concept track stores none for training."""
        found = self.scores["counts"]
        return ", ".join(f"{found[split]:,} {split}" for split in SPLITS if split in found)

    @cached_property
    def order_cases(self) -> list[OrderCase]:
        """Of an ordering."""
        return read_order_cases(self.folder)


def run_folder(results: Path, key: Key) -> Path:
    return results / "runs" / key.table / key.name


def read_run(params: Params, results: Path, key: Key) -> Run:
    folder = run_folder(results, key)
    scores = read_card(folder / "scores.json")
    dataset = params.dataset(key)
    return Run(
        key,
        folder,
        dataset.name,
        paper_dataset(params, dataset),
        signatures.signature(params, key),
        caveats(params, key, scores),
        signatures.recipe(params, key),
        {name: value for name, value in scores.items() if name != "notes"},
    )


def read_runs(params: Params, results: Path) -> list[Run]:
    return [read_run(params, results, key) for key in params.keys(*RUN_TABLES)]


def remove_old_runs(params: Params, results: Path) -> None:
    """DVC leaves a removed stage's outputs on disk. They stay in its cache."""
    for table in RUN_TABLES:
        for folder in (results / "runs" / table).glob("*/"):
            if folder.name not in getattr(params, table):
                shutil.rmtree(folder)
