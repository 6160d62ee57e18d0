"""The model that a command uses: the one named, or the workspace's best run."""

import sys
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.cli.workspace import find_workspace
from ordo.concepts.export import GeneratorParts
from ordo.errors import OrdoError
from ordo.params.checks import read_params
from ordo.params.schema import Params
from ordo.params.slots import TRACKS, Key
from ordo.report.best import best_run
from ordo.report.caveats import is_demo
from ordo.report.model_card import NOTICE, PROVENANCE
from ordo.report.runs import Run, read_run, run_folder
from ordo.sentences.export import OrdererParts


def find_parts(model: Path | None, track: str) -> Any:
    """The parts of the user's exported model or, where they lie, those of the best run."""
    if model:
        parts = (OrdererParts if track == "sentences" else GeneratorParts).of_export(model)
        if (model / PROVENANCE).is_file() and (notice := read_card(model / PROVENANCE)["notice"]):
            print(notice, file=sys.stderr)
        return parts
    workspace = find_workspace("name an exported model with --model")
    params, table = read_params(workspace / "params.yaml"), TRACKS[track][-1]
    runs = [finished_run(workspace, params, key) for key in params.keys(table)]
    if len(datasets := {run.dataset for run in runs}) > 1:
        raise OrdoError(
            f"there are runs on {' and '.join(sorted(datasets))}; "
            "export one with `ordo export RUN DIR`, and name it with --model"
        )
    if not (run := best_run(runs, table)):
        raise OrdoError(f"params.yaml has no usable run in {table}; name a model with --model")
    if is_demo(params, run.key):
        print(NOTICE, file=sys.stderr)
    return run_parts(workspace, run)


def finished_run(workspace: Path, params: Params, key: Key) -> Run:
    results = workspace / "results" / params.preset
    if not run_folder(results, key).is_dir():
        raise OrdoError(f"{key} has not been run; run `dvc repro`")
    return read_run(params, results, key)


def run_parts(workspace: Path, run: Run) -> OrdererParts | GeneratorParts:
    def artifact(table: str, name: str) -> Path:
        if not (path := workspace / "data" / table / name).is_dir():
            raise OrdoError(f"{path} is missing; run `dvc repro`")
        return path

    if run.key.table == "orderings":
        return OrdererParts.of_run(run.folder, artifact)
    return GeneratorParts.of_run(run.key.name, artifact)
