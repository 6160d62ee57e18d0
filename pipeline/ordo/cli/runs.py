"""The model that a command uses: the one named, the workspace's best run, or a ready one."""

import sys
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.concepts.export import GeneratorParts
from ordo.errors import OrdoError, loading
from ordo.params.checks import read_params
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, Key
from ordo.ready.find import DEFAULTS, PROVENANCE, Track, open_export
from ordo.report.caveats import is_demo
from ordo.report.model_card import NOTICE
from ordo.report.runs import Run, best_run, read_run, run_folder
from ordo.sentences.export import OrdererParts
from ordo.workspace.find import find_workspace, nearest_workspace
from ordo.workspace.lock import Lock

_TABLES = {"sentences": "orderings", "concepts": "generations"}


def find_parts(model: str | Path | None, track: Track) -> Any:
    """Find the parts of the model named, else of the best run here, else of the ready model."""
    if model is None and not uses_default(track):
        workspace = find_workspace()
        return _best_parts(workspace, read_params(workspace / "params.yaml"), track)
    folder = open_export(model, track)
    with loading(folder):
        parts = (OrdererParts if track == "sentences" else GeneratorParts).of_export(folder)
        if (folder / PROVENANCE).is_file() and read_card(folder / PROVENANCE)["notice"]:
            print(NOTICE, file=sys.stderr)
    return parts


def uses_default(track: Track) -> bool:
    """Tell whether a command that names no model gets the default ready one here."""
    workspace = nearest_workspace()
    return not workspace or _only_demo(read_params(workspace / "params.yaml"), track)


def _only_demo(params: Params, track: Track) -> bool:
    """Tell whether the track's runs, or else all, are on the demo data, whose models are toys."""
    runs = params.keys(_TABLES[track]) or params.keys(*RUN_TABLES)
    return bool(runs) and all(is_demo(params, run) for run in runs)


def _best_parts(workspace: Path, params: Params, track: Track) -> OrdererParts | GeneratorParts:
    table = _TABLES[track]
    cure = f"name a model with --model, such as the ready {DEFAULTS[track]}"
    try:
        runs = [finished_run(workspace, params, key) for key in params.keys(table)]
    except OrdoError as error:
        raise OrdoError(f"{error}, or {cure}") from error
    datasets = {run.dataset for run in runs}
    if len(datasets) > 1:
        raise OrdoError(
            f"there are runs on {' and '.join(sorted(datasets))}; "
            "export one with `ordo export RUN DIR`, and name it with --model"
        )
    best = best_run(runs, table)
    if not best:
        raise OrdoError(f"params.yaml has no usable run in {table}; {cure}")
    return run_parts(workspace, best)


def finished_run(workspace: Path, params: Params, key: Key) -> Run:
    """Read a run's results, or say that it has not been run."""
    results = workspace / "results" / params.preset
    if not run_folder(results, key).is_dir():
        raise OrdoError(f"{key} has not been run; run `dvc repro`")
    return read_run(params, results, key)


def run_parts(workspace: Path, run: Run) -> OrdererParts | GeneratorParts:
    """Find the parts of a run's model in a workspace, and check that they belong together."""

    def artifact(table: str, name: str) -> Path:
        path = workspace / "data" / table / name
        if not path.is_dir():
            raise OrdoError(f"{path} is missing; run `dvc repro`")
        return path

    Lock(workspace).require_matching_parts(run.folder)
    if run.key.table == "orderings":
        return OrdererParts.of_run(run.folder, artifact)
    return GeneratorParts.of_run(run.key.name, artifact)
