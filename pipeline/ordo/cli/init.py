"""`ordo init`: make a workspace, or renew one after an upgrade."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo import shell
from ordo.errors import OrdoError
from ordo.workspace.find import is_workspace
from ordo.workspace.template import copy_named_data, presets

_NEW_FILES = ("dvc.yaml", "params.yaml", "revisions.yaml", ".dvc", "data/demo", "results")
_TRACKS = {"documents": "sentences", "concepts": "concepts"}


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
    from ordo.workspace.install import renew_workspace

    options = {"documents": documents, "concepts": concepts}
    sources = {name: path for name, path in options.items() if path}
    if model is not None and len(sources) != 1:
        raise OrdoError("--model goes with one of --documents and --concepts")
    if not is_workspace(folder):
        _create(folder, sources, model)
    elif sources:
        raise OrdoError(f"{folder} is a workspace already; name the file in its params.yaml")
    else:
        renew_workspace(folder)
        print(f"{folder} is up to date with this Ordo.", file=sys.stderr)


def _create(folder: Path, sources: dict[str, Path], model: str | None) -> None:
    from ordo.params.presets import render_preset, write_params
    from ordo.workspace.install import create_workspace, renewed_params
    from ordo.workspace.own import bring_in

    if folder.exists() and not folder.is_dir():
        raise OrdoError(f"{folder} is a file; name a folder for the workspace")
    for name in _NEW_FILES:
        if (folder / name).exists():
            raise OrdoError(f"{folder / name} would be overwritten; name another folder")
    own_files: list[tuple[str, Path]] = []
    if sources:
        params, own_files = _params_for_own_data(folder, sources, model)
    else:
        params = render_preset(presets()["demo"])
    create_workspace(folder)
    copy_named_data(folder, params)
    # The params are written twice: `dvc add` reads them, and their pins need the files it adds.
    write_params(folder / "params.yaml", params)
    for kind, origin in own_files:
        path = bring_in(folder, kind, origin)
        print(f"The workspace reads {folder / path}, so make any edits there.", file=sys.stderr)
    write_params(folder / "params.yaml", renewed_params(params, folder))
    # On Windows, cmd's `cd` does not change the drive.
    enter = shell.join("pushd" if shell.WINDOWS else "cd", folder)
    print(f"Next: {enter} && dvc repro && ordo show", file=sys.stderr)


def _params_for_own_data(
    folder: Path, sources: dict[str, Path], model: str | None
) -> tuple[str, list[tuple[str, Path]]]:
    """Return the text of the params, and the kind and path of each user's file that they name."""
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

    preset = presets()["own"]
    changes: dict[str, object] = {}
    for source, path in sources.items():
        changes[f"sources.{source}.path"] = place(source, path)
        if model is not None:
            changes |= start_with(model, place, read_preset(preset), source)
        elif source == "documents":
            changes |= start_with(QUICK["sentences"], place, read_preset(preset), source)
    assignments = [
        f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in changes.items()
    ]
    tracks = [_TRACKS[source] for source in sources]
    return render_preset(preset, tracks, assignments), own_files
