"""`ordo export`: write a model to a folder that needs no workspace."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.errors import OrdoError
from ordo.workspace.find import find_workspace, nearest_workspace

if TYPE_CHECKING:
    from ordo.params.schema import Params
    from ordo.params.slots import Key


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
    from ordo.params.checks import read_params
    from ordo.ready.find import ready_models

    ready = ready_models().get(run)
    # A workspace's own run comes before a ready model of the same name.
    if ready and nearest_workspace() is None:
        _export_ready(ready, folder, slim)
        return
    workspace = find_workspace()
    params = read_params(workspace / "params.yaml")
    runs = params.keys("orderings", "generations")
    matches = [key for key in runs if run in (key.name, str(key))]
    if len(matches) == 1:
        _export_run(workspace, params, matches[0], folder, slim)
    elif ready and not matches:
        _export_ready(ready, folder, slim)
    else:
        names = [str(key) for key in matches] or [key.name for key in runs]
        raise OrdoError(f"{run} does not name one run; use {', '.join(names) or 'another preset'}")


def _export_ready(model: Path, folder: Path, slim: bool) -> None:
    from ordo.ready.pins import copy_export

    _require_empty(folder)
    with _filling(folder) as unfinished:
        copy_export(model, unfinished, slim)


def _export_run(workspace: Path, params: "Params", key: "Key", folder: Path, slim: bool) -> None:
    from ordo.artifacts.cards import write_checksums
    from ordo.cli.runs import finished_run, run_parts
    from ordo.ready.pins import add_models
    from ordo.report.model_card import write_model_card
    from ordo.workspace.lock import Lock

    _require_empty(folder)
    run = finished_run(workspace, params, key)
    Lock(workspace).require_current(params, key, run.folder)
    with _filling(folder) as unfinished:
        parts = run_parts(workspace, run)
        parts.export(unfinished)
        add_models(unfinished, parts.models, params.models if slim else None)
        write_model_card(params, run, unfinished)
        write_checksums(unfinished)


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OrdoError(f"{folder} is not empty; name a new folder")


@contextmanager
def _filling(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill, whose files move to `folder` if the block ends well."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", dir=folder.parent) as scratch:
        unfinished = Path(scratch) / "model"
        unfinished.mkdir()
        yield unfinished
        folder.mkdir(exist_ok=True)
        for part in unfinished.iterdir():
            part.rename(folder / part.name)
    print(f"Wrote {folder}.", file=sys.stderr)
