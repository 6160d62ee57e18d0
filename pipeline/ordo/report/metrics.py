"""The scores as files: all of them in metrics.json, and a few for DVC's tables and plots."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ordo.files.atomic import new_folder, write_text
from ordo.files.cards import write_card
from ordo.params.slots import RUN_TABLES
from ordo.report.runs import Run
from ordo.report.seeds import seed_groups, spread
from ordo.report.significance import compare_orderings
from ordo.training.curves import read_curve

_HEADLINES = ("tau", "pmr", "bleu4", "cider", "coverage")


def write_metrics(preset: str, runs: Sequence[Run], results: Path) -> None:
    tables: dict[str, dict[str, Any]] = {table: {} for table in RUN_TABLES}
    for run in runs:
        made = {"dataset": run.dataset, "signature": run.signature, "notes": run.notes}
        tables[run.key.table][run.key.name] = run.scores | made
    write_card(
        results / "metrics.json",
        preset=preset,
        **tables,
        seeds=[asdict(spread(group)) for group in seed_groups(runs) if len(group) > 1],
        paired_tests=list(map(asdict, compare_orderings(runs))),
    )


def write_headlines(runs: Sequence[Run], folder: Path) -> None:
    """A file for each run, since `dvc metrics show` gives each file a row."""
    with new_folder(folder) as partial:
        for run in runs:
            test = run.scores["test"]
            shown = {
                name: _rounded(name, test[name])
                for name in _HEADLINES
                if test.get(name) is not None
            }
            write_text(partial / run.key.table / f"{run.key.name}.json", json.dumps(shown) + "\n")


def write_curves(runs: Sequence[Run], folder: Path) -> None:
    """A learning curve for each run that trained a model, for `dvc plots show`."""
    with new_folder(folder) as partial:
        for run in runs:
            if curve := read_curve(run.folder):
                rows = [
                    f"{point.epoch:.3f},{point.loss:.4f},{point.valid:.4f}"
                    for point in curve.points
                ]
                text = "\n".join(["epoch,training loss,validation", *rows, ""])
                write_text(partial / run.key.table / f"{run.key.name}.csv", text)


def _rounded(metric: str, value: float) -> float:
    """To the places that the papers print."""
    return round(value, 4 if metric.endswith("tau") else 2)
