"""A run as the report knows it, the runs that differ only in seeds, and the best one."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.artifacts.splits import SPLITS
from ordo.concepts.evaluation.stored import Case, read_cases
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, Key
from ordo.report import signatures
from ordo.report.caveats import Caveat, caveats, paper_dataset
from ordo.sentences.evaluation.stored import OrderCase, read_order_cases

_RANKED_BY = {"orderings": ("tau",), "generations": ("cider", "bleu4")}
"""The validation scores that choose the best run. A later one breaks ties."""


@dataclass(frozen=True)
class Run:
    """A finished run, with all that the report says of it."""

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
    from_system: bool = False
    """Whether an entry of `systems` made it, or made the plan that it follows."""

    @property
    def table(self) -> str:
        """Its kind: orderings, plans or generations, whether or not a system made it."""
        return RUN_TABLES[self.key.table]

    @property
    def is_oracle(self) -> bool:
        """Whether its test orders come from the references."""
        return self.scores.get("oracle", False)

    def figures(self, split: str) -> dict[str, float | None]:
        """Return a split's scores and, if the system counts them, its repaired answers."""
        figures = dict(self.scores[split])
        if "repairs" in self.scores:
            figures["repaired"] = self.scores["repairs"][split]
        return figures

    @property
    def notes(self) -> list[str]:
        return [f"{mark}: {text}" for mark, text in self.caveats]

    @property
    def counts(self) -> str:
        """The sizes of the splits, in words. The concept track stores none for training."""
        sizes = self.scores["counts"]
        return ", ".join(f"{sizes[split]:,} {split}" for split in SPLITS if split in sizes)

    @cached_property
    def order_cases(self) -> list[OrderCase]:
        """An ordering's test documents, with their predicted orders."""
        return read_order_cases(self.folder)

    @cached_property
    def cases(self) -> Sequence[OrderCase | Case]:
        return self.order_cases if self.table == "orderings" else read_cases(self.folder)

    @cached_property
    def case_scores(self) -> list[float]:
        """Each test document's or plan's tau, or each sentence's CIDEr."""
        return [case.tau if isinstance(case, OrderCase) else case.score for case in self.cases]


def run_folder(results: Path, key: Key) -> Path:
    return results / "runs" / RUN_TABLES[key.table] / key.name


def read_run(params: Params, results: Path, key: Key) -> Run:
    folder = run_folder(results, key)
    scores = read_card(folder / "scores.json")
    dataset = params.dataset(key)
    return Run(
        key=key,
        folder=folder,
        dataset=dataset.name,
        paper_dataset=paper_dataset(params, dataset),
        signature=signatures.signature(params, key),
        caveats=caveats(params, key, scores),
        recipe=signatures.recipe(params, key),
        scores={name: value for name, value in scores.items() if name != "notes"},
        from_system=_from_system(params, key),
    )


def _from_system(params: Params, key: Key) -> bool:
    named = params.named_by(key)
    followed = named.get("plan") or named.get("generation")
    return key.table.startswith("systems.") or bool(followed and _from_system(params, followed))


def read_runs(params: Params, results: Path) -> list[Run]:
    return [read_run(params, results, key) for key in params.keys(*RUN_TABLES)]


def remove_old_runs(params: Params, results: Path) -> None:
    """Remove the runs that the params no longer name, which DVC leaves. Its cache keeps them."""
    named = {run_folder(results, key) for key in params.keys(*RUN_TABLES)}
    for table in set(RUN_TABLES.values()):
        for folder in (results / "runs" / table).glob("*/"):
            if folder not in named:
                shutil.rmtree(folder)


def best_run(runs: Sequence[Run], table: str) -> Run | None:
    """Return the run that a user gets without naming one. Validation scores alone choose it."""

    def validation_scores(run: Run) -> list[float]:
        return [run.scores["valid"][metric] or 0 for metric in _RANKED_BY[table]]

    usable = [run for run in runs if run.table == table and not (run.from_system or run.is_oracle)]
    return max(usable, key=validation_scores, default=None)


def seed_groups(runs: Sequence[Run]) -> list[list[Run]]:
    """Group the runs that differ only in their seeds."""
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.dataset, run.recipe), []).append(run)
    return list(groups.values())
