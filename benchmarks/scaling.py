"""Each stage's processor time and peak memory on some data, and on ten times as much.

python -m benchmarks.scaling [--graph FILE]

These are the demo's models and params, on ROC's stories, CommonGen's sets and ConceptNet's edges.
"""

import json
import os
import runpy
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path

import typer
from tabulate import tabulate

from benchmarks.figures import gigabytes
from benchmarks.inputs import Inputs
from benchmarks.repro import demo_workspace
from ordo.artifacts.atomic import write_text
from ordo.params.checks import read_params
from ordo.params.yaml import read_yaml

SCALES = (10, 100)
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
    """Each stage's arguments, in dvc.yaml's order, which runs the demo's in theirs."""
    params = read_params(workspace / "params.yaml")
    for name, stage in read_yaml(workspace / "dvc.yaml")["stages"].items():
        command = stage.get("do", stage)["cmd"].replace("${preset}", params.preset)
        for key in params.table(stage["foreach"].strip("${}")) if "foreach" in stage else [""]:
            yield name, command.replace("${key}", key).split()[4:]


def measure(stage: str, arguments: list[str], small: Path, workspace: Path) -> tuple[float, float]:
    """Seconds of processor time, and gigabytes. A run on `small` does the importing first."""
    os.environ["ORDO_LOG"] = "error"
    for folder in (small, workspace):
        os.chdir(folder)
        sys.argv[1:], start = arguments, time.process_time()
        try:
            runpy.run_module(f"stages.{stage}", run_name="__main__", alter_sys=True)
        except SystemExit as end:
            if end.code:
                raise
    return time.process_time() - start, gigabytes()


def measure_all(inputs: Inputs, scale: int) -> Iterator[tuple[str, float, float]]:
    """Each stage's time, summed over its entries, and its peak memory."""
    # A process for each entry, forked from a small one, since it inherits its parent's peak.
    processes = ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1)
    with processes, demo_workspace() as (small, _), demo_workspace() as (workspace, _):
        write_data(inputs, 1, small / "data" / "demo")
        write_data(inputs, scale, workspace / "data" / "demo")
        for stage, group in groupby(commands(workspace), key=itemgetter(0)):
            found = [processes.submit(measure, *each, small, workspace).result() for each in group]
            times, peaks = zip(*found, strict=True)
            yield stage, sum(times), max(peaks)


def main(graph: Path | None = None) -> None:
    inputs = Inputs(graph)
    few, many = (list(measure_all(inputs, scale)) for scale in SCALES)
    rows = [
        (
            stage,
            f"{less:.2f} s, {low:.2f} GB",
            f"{more:.2f} s, {high:.2f} GB",
            f"{more / less:.1f}x",
        )
        for (stage, less, low), (_, more, high) in zip(few, many, strict=True)
    ]
    sizes = [f"{n * DOCUMENTS:,} stories, {n * SETS:,} sets, {n * EDGES:,} edges" for n in SCALES]
    print(tabulate(rows, ["Stage", *sizes, "Time"], "github"))


if __name__ == "__main__":
    typer.run(main)
