import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo import shell
from ordo.errors import OrdoError
from ordo.workspace.find import is_workspace
from ordo.workspace.template import presets

_MADE = ("dvc.yaml", "params.yaml", "revisions.yaml", ".dvc", "data/demo", "results")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    documents: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn to order this file or folder.")
    ] = None,
    concepts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn to write from these concept sets.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Start from this ready, exported or pretrained model."),
    ] = None,
) -> None:
    """Make a workspace, for the demo or for your own data.

    In a workspace that exists, renew Ordo's files and the params' pins, and keep what is yours.
    Do that after an upgrade.
    """
    from ordo.params.presets import write_params
    from ordo.workspace.install import create_workspace, renew_workspace, renewed_params
    from ordo.workspace.own import bring_in
    from ordo.workspace.template import copy_named_data

    own = {"documents": documents, "concepts": concepts}
    given = {source: path for source, path in own.items() if path}
    if model is not None and len(given) != 1:
        raise OrdoError("--model goes with one of --documents and --concepts")
    if is_workspace(folder):
        if given:
            raise OrdoError(f"{folder} is a workspace already; name the file in its params.yaml")
        renew_workspace(folder)
        print(f"{folder} is up to date with this Ordo.", file=sys.stderr)
        return
    if folder.exists() and not folder.is_dir():
        raise OrdoError(f"{folder} is a file; name a folder for the workspace")
    for name in _MADE:
        if (folder / name).exists():
            raise OrdoError(f"{folder / name} would be overwritten; name another folder")
    params, own_files = _params(folder, given, model)
    create_workspace(folder)
    copy_named_data(folder, params)
    write_params(folder / "params.yaml", params)  # `dvc add` reads them, and the pins need it.
    for kind, origin in own_files:
        path = bring_in(folder, kind, origin)
        print(f"The workspace reads {folder / path}, so make any edits there.", file=sys.stderr)
    write_params(folder / "params.yaml", renewed_params(params, folder))
    enter = shell.join("pushd" if shell.WINDOWS else "cd", folder)  # cmd's cd keeps its drive.
    print(f"Next: {enter} && dvc repro && ordo show", file=sys.stderr)


def _params(
    folder: Path, given: dict[str, Path], model: str | None
) -> tuple[str, list[tuple[str, Path]]]:
    """The text of the params, and each of the user's files that they name, with its kind."""
    from ordo.params.presets import read_preset, render_preset
    from ordo.ready.find import QUICK
    from ordo.workspace.own import own_path
    from ordo.workspace.starting_model import start_with

    own_files: list[tuple[str, Path]] = []

    def place(kind: str, path: Path) -> str:
        if not path.exists():
            raise OrdoError(f"{path} does not exist")
        if folder.resolve().is_relative_to(path.resolve()):
            raise OrdoError(f"{path} would hold the workspace too; put {folder} outside it")
        own_files.append((kind, path))
        return own_path(folder, kind, path)

    changes: dict[str, object] = {}
    for source, path in given.items():
        changes[f"sources.{source}.path"] = place(source, path)
        start = QUICK["sentences"] if model is None and source == "documents" else model
        if start is not None:
            changes |= start_with(start, place, read_preset(presets()["own"]), source)
    assignments = [f"{key}={json.dumps(each, ensure_ascii=False)}" for key, each in changes.items()]
    tracks = [{"documents": "sentences"}.get(source, source) for source in given]
    return render_preset(presets()["own" if given else "demo"], tracks, assignments), own_files
