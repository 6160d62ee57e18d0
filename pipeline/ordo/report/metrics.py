"""The scores as files: all of them in metrics.json, and a few for DVC's tables and plots."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from ordo.artifacts.atomic import new_folder, write_text
from ordo.artifacts.cards import write_card
from ordo.params.slots import RUN_TABLES
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.significance import comparisons
from ordo.training.curves import Curve, read_curve
from ordo.version import __version__

_HEADLINES = ("tau", "pmr", "bleu4", "cider", "coverage")


def write_metrics(preset: str, runs: Sequence[Run], results: Path) -> None:
    """Write metrics.json, which docs/report.md describes."""
    tables: dict[str, dict[str, Any]] = {table: {} for table in RUN_TABLES.values()}
    for run in runs:
        description = {"dataset": run.dataset, "signature": run.signature, "notes": run.notes}
        tables[run.table][run.key.name] = run.scores | description
    write_card(
        results / "metrics.json",
        preset=preset,
        version=__version__,
        **tables,
        seeds=[spread(group) for group in seed_groups(runs) if len(group) > 1],
        paired_tests=list(map(asdict, comparisons(runs))),
    )


def spread(group: Sequence[Run]) -> dict[str, Any]:
    """Give the mean and sample standard deviation of each test score that all the seeds have."""
    columns = {key: [run.scores["test"][key] for run in group] for key in group[0].scores["test"]}
    known = {name: values for name, values in columns.items() if None not in values}
    return {
        "runs": [run.key.name for run in group],
        "mean": {name: fmean(values) for name, values in known.items()},
        "deviation": {name: stdev(values) for name, values in known.items()},
    }


def write_headlines(runs: Sequence[Run], folder: Path) -> None:
    """Write a file for each run, since `dvc metrics show` gives each file a row."""
    with new_folder(folder) as partial:
        for run in runs:
            shown = _headlines(run.scores["valid"], "valid_") | _headlines(run.scores["test"], "")
            write_text(partial / run.table / f"{run.key.name}.json", json.dumps(shown) + "\n")


def _headlines(scores: dict[str, Any], prefix: str) -> dict[str, float]:
    known = (name for name in _HEADLINES if scores.get(name) is not None)
    return {prefix + name: round(scores[name], 4 if name == "tau" else 2) for name in known}


def write_curves(runs: Sequence[Run], folder: Path) -> None:
    """Write a learning curve for each run that trained a model, for `dvc plots show`."""
    with new_folder(folder) as partial:
        for run in runs:
            curve = read_curve(run.folder)
            if curve:
                write_text(partial / run.table / f"{run.key.name}.csv", _curve_csv(curve))


def _curve_csv(curve: Curve) -> str:
    rows = [f"{point.epoch:.3f},{point.loss:.4f},{point.valid:.4f}\n" for point in curve.points]
    return "epoch,training loss,validation\n" + "".join(rows)
