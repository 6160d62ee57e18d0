"""Each stage's processor time and peak memory at three sizes, each ten times the last.

python -m benchmarks.scaling [--graph FILE]

These are the demo's models and params, on ROC's stories, CommonGen's sets and ConceptNet's edges.
"""

import json
import multiprocessing
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import typer
from tabulate import tabulate

from benchmarks.figures import gigabytes
from benchmarks.inputs import Inputs
from benchmarks.repro import ENVIRONMENT, demo_workspace
from ordo.files.atomic import write_text
from ordo.files.yaml import read_yaml

SCALES = (1, 10, 100)
DOCUMENTS, SETS, EDGES = 50, 15, 6_900


def write_data(inputs: Inputs, scale: int, folder: Path) -> None:
    stories = ["\t".join(each.gold) for each in inputs.documents("roc-small")[: scale * DOCUMENTS]]
    sets = [
        json.dumps({"concepts": each.concepts, "references": each.references[:1]})
        for each in inputs.sets[:: len(inputs.sets) // (scale * SETS)][: scale * SETS]
    ]
    for name, rows in (("documents/{}.tsv", stories), ("concepts/{}.jsonl", sets)):
        rest = [row for number, row in enumerate(rows) if number % 10 > 1]
        for split, part in (("test", rows[::10]), ("valid", rows[1::10]), ("train", rest)):
            write_text(folder / name.format(split), "".join(f"{row}\n" for row in part))
    step = len(inputs.edges) // (scale * EDGES) or 1
    edges = inputs.edges[::step][: scale * EDGES].to_pylist()
    (graph,) = (folder / "graph").iterdir()
    graph.unlink()
    lines = (f"{edge['head']}\t{edge['tail']}\n" for edge in edges)
    write_text(folder / "graph" / "edges.tsv", "head\ttail\n" + "".join(lines))


def commands(workspace: Path) -> Iterator[tuple[str, list[str]]]:
    """Each stage's command, in dvc.yaml's order, which runs the demo's in theirs."""
    params = read_yaml(workspace / "params.yaml")
    for name, stage in read_yaml(workspace / "dvc.yaml")["stages"].items():
        command = stage.get("do", stage)["cmd"].replace("${preset}", params["preset"])
        for key in params[stage["foreach"].strip("${}")] if "foreach" in stage else [""]:
            yield name, command.replace("${key}", key).split()


def measure(command: list[str], workspace: Path) -> tuple[float, float]:
    """Seconds of processor time, and gigabytes."""
    with (workspace / "log").open("w") as log:
        child = subprocess.Popen(command, cwd=workspace, env=ENVIRONMENT, stderr=log)
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit((workspace / "log").read_text())
    return usage.ru_utime + usage.ru_stime, gigabytes(usage)


def main(graph: Path | None = None) -> None:
    inputs, rows = Inputs(graph), {}
    # A child's peak memory starts from its parent's, so the stages are started by a small one.
    with multiprocessing.get_context("spawn").Pool(1) as starter:
        for scale in SCALES:
            with demo_workspace() as (workspace, _):
                write_data(inputs, scale, workspace / "data" / "demo")
                for stage, group in groupby(commands(workspace), key=itemgetter(0)):
                    found = starter.starmap(measure, [(each, workspace) for _, each in group])
                    times, peaks = zip(*found, strict=True)
                    rows.setdefault(stage, [stage]).append(
                        f"{sum(times):.1f} s, {max(peaks):.2f} GB"
                    )
    sizes = [f"{n * DOCUMENTS:,} stories, {n * SETS:,} sets, {n * EDGES:,} edges" for n in SCALES]
    print(tabulate(rows.values(), ["Stage", *sizes], "github"))


if __name__ == "__main__":
    typer.run(main)
