import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.cli.workspace import find_workspace, nearest_workspace
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.params.schema import Params
    from ordo.params.slots import Key

_STAGES = {"orderings": "evaluate_orders", "generations": "evaluate_sentences"}


def export(
    run: Annotated[
        str,
        typer.Argument(
            help="An entry of orderings or generations in params.yaml, or a ready model."
        ),
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    slim: Annotated[
        bool, typer.Option("--slim", help="Pin the pretrained models, to download on first use.")
    ] = False,
) -> None:
    """Write a run's model, or a ready one, to a self-contained folder, with a model card."""
    from ordo.artifacts.cards import write_checksums
    from ordo.cli.runs import finished_run, run_parts
    from ordo.params.checks import read_params
    from ordo.ready.find import ready_models
    from ordo.ready.pins import add_models, copy_export
    from ordo.report.model_card import write_model_card

    ready = ready_models().get(run)
    if workspace := nearest_workspace() if ready else find_workspace():
        params = read_params(workspace / "params.yaml")
        runs = params.keys(*_STAGES)
        found = [key for key in runs if run in (key.name, str(key))]
    if ready and not (workspace and found):
        _require_empty(folder)
        with _filling(folder) as whole:
            copy_export(ready, whole, slim)
        return
    assert workspace
    if len(found) != 1:
        names = map(str, found) if found else (key.name for key in runs)
        raise OrdoError(f"{run} does not name one run; use {', '.join(names) or 'another preset'}")
    _require_empty(folder)
    finished = finished_run(workspace, params, found[0])
    _require_current(workspace, params, found[0])
    with _filling(folder) as whole:
        parts = run_parts(workspace, finished)
        parts.export(whole)
        add_models(whole, parts.models, params.models if slim else None)
        write_model_card(params, finished, whole)
        write_checksums(whole)


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OrdoError(f"{folder} is not empty; name a new folder")


@contextmanager
def _filling(folder: Path) -> Iterator[Path]:
    """A folder to fill, whose files move to `folder` if the block ends well."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", dir=folder.parent) as scratch:
        (whole := Path(scratch) / "model").mkdir()
        yield whole
        folder.mkdir(exist_ok=True)
        for part in whole.iterdir():
            part.rename(folder / part.name)
    print(f"Wrote {folder}.", file=sys.stderr)


def _require_current(workspace: Path, params: "Params", run: "Key") -> None:
    """The card quotes params.yaml, so that must be what the model was made from."""
    from ordo.params.inputs import INPUTS, input_list, listed_keys
    from ordo.params.yaml import read_yaml

    stage = f"{_STAGES[run.table]}@{run.name}"
    command = [sys.executable, "-m", "dvc", "status", "--json", "--with-deps", stage]
    status = subprocess.run(command, cwd=workspace, capture_output=True, text=True, check=False)
    if status.returncode:
        raise OrdoError(f"`dvc status` failed: {status.stderr.strip()}")
    if changed := [name for name in json.loads(status.stdout) if name != "check_params"]:
        raise OrdoError(f"the stage {changed[0]} is out of date; run `dvc repro {stage}` first")
    with chdir(workspace):
        values = read_yaml(Path("params.yaml"))
        for key in listed_keys(params.needed_by([run])):
            if INPUTS.joinpath(*key).read_text() != input_list(values, params, key):
                raise OrdoError(f"{key} is out of date; run `dvc repro {stage}` first")
