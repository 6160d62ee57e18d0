import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ordo.errors import OrdoError
from ordo.workspace.find import find_workspace, nearest_workspace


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
    from ordo.workspace.lock import Lock

    ready = ready_models().get(run)
    if workspace := nearest_workspace() if ready else find_workspace():
        params = read_params(workspace / "params.yaml")
        runs = params.keys("orderings", "generations")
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
    Lock(workspace).require_current(params, found[0], finished.folder)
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
