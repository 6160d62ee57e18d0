import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo import shell
from ordo.cli.workspace import TEMPLATE, is_workspace, presets
from ordo.errors import OrdoError

_COPIES = (".dvc/config", ".dvc/.gitignore", ".dvcignore")
_MADE = ("dvc.yaml", "params.yaml", ".dvc", "data/demo", "results", "pipeline/dvc.yaml")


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

    In a workspace that exists, link the installed code and renew dvc.yaml. Do that after an
    upgrade, or in a fresh clone.
    """
    from ordo.cli.links import CODE, add_link_stage, link_code
    from ordo.params.presets import write_params

    own = {"documents": documents, "concepts": concepts}
    given = {source: path for source, path in own.items() if path}
    if model is not None and len(given) != 1:
        raise OrdoError("--model goes with one of --documents and --concepts")
    if is_workspace(folder):
        if given:
            raise OrdoError(f"{folder} is a workspace already; name the file in its params.yaml")
        link_code(folder)
        add_link_stage(folder)
        _renew_stages(folder)
        print(f"{folder} now runs the installed Ordo.", file=sys.stderr)
        return
    if folder.exists() and not folder.is_dir():
        raise OrdoError(f"{folder} is a file; name a folder for the workspace")
    for name in (*_MADE, *CODE):
        if (folder / name).exists():
            raise OrdoError(f"{folder / name} would be overwritten; name another folder")
    params = _params(folder, given, model)
    for name in _COPIES:
        _append(folder / name, (TEMPLATE / name).read_text())
    ignored = "".join(f"/{name}\n" for name in CODE)
    _append(folder / ".gitignore", (TEMPLATE / ".gitignore").read_text() + ignored)
    shutil.copytree(TEMPLATE / "data/demo", folder / "data/demo", copy_function=shutil.copyfile)
    link_code(folder)
    add_link_stage(folder)
    _start_git(folder)
    write_params(folder / "params.yaml", params)
    _renew_stages(folder)
    enter = shell.join("pushd" if shell.WINDOWS else "cd", folder)  # cmd's cd keeps its drive.
    print(f"Next: {enter} && dvc repro && ordo show", file=sys.stderr)


def _params(folder: Path, given: dict[str, Path], model: str | None) -> str:
    from ordo.cli.links import link_data
    from ordo.cli.starts import start_with
    from ordo.params.presets import render_preset
    from ordo.params.yaml import read_yaml
    from ordo.ready.find import DEFAULTS

    for path in given.values():
        if not path.exists():
            raise OrdoError(f"{path} does not exist")
        if folder.resolve().is_relative_to(path.resolve()):
            raise OrdoError(f"{path} would hold the workspace too; put {folder} outside it")
    changes: dict[str, object] = {}
    for source, path in given.items():
        start = DEFAULTS["sentences"] if model is None and source == "documents" else model
        if start is not None:
            changes |= start_with(start, folder, read_yaml(presets()["own"]), source)
        changes[f"sources.{source}.path"] = link_data(folder, source, path)
    assignments = [f"{key}={json.dumps(each, ensure_ascii=False)}" for key, each in changes.items()]
    tracks = [{"documents": "sentences"}.get(source, source) for source in given]
    return render_preset(presets()["own" if given else "demo"], tracks, assignments)


def _renew_stages(folder: Path) -> None:
    path, shipped = folder / "dvc.yaml", (TEMPLATE / "dvc.yaml").read_bytes()
    if path.exists() and path.read_bytes() != shipped:
        print(f"The old {path} is kept as {path.replace(f'{path}.old')}.", file=sys.stderr)
    path.write_bytes(shipped)


def _start_git(folder: Path) -> None:
    if not shutil.which("git"):
        _append(folder / ".dvc/config.local", "[core]\n    no_scm = true\n")
    elif not any((each / ".git").exists() for each in [folder, *folder.resolve().parents]):
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)


def _append(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" * bool(file.tell()) + text)
