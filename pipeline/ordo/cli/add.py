"""`ordo add`: write the entry of `systems` for a class, a file of predictions or a model."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ordo.errors import OrdoError
from ordo.workspace.find import find_workspace

if TYPE_CHECKING:
    from ordo.params.schema import Params

_PATH_AND_CLASS = re.compile(r"(.+):((?:[\w-]+\.)*\w+)")


class _System(NamedTuple):
    """What the argument SYSTEM turns out to be."""

    tables: list[str]
    """The parts of `systems` that get an entry."""
    entry: dict[str, Any]
    data: Path | None = None
    """A file or folder for DVC to track."""


def add(
    system: Annotated[
        str,
        typer.Argument(
            help="FILE.py:CLASS, FOLDER:MODULE.CLASS, a file of predictions, a ready or exported "
            "model, an entry of orderings, or an endpoint's URL."
        ),
    ],
    name: Annotated[str, typer.Option(help="Its name in the tables.")],
    corpus: Annotated[
        str | None, typer.Option(metavar="NAME", help="The corpus whose sentences it orders.")
    ] = None,
    sets: Annotated[
        str | None, typer.Option(metavar="NAME", help="The concept sets that it answers.")
    ] = None,
    indices_into: Annotated[
        str | None,
        typer.Option(
            metavar="input|gold",
            help="What a file's indices count: the sentences as the test split shows them, or in "
            "their true order.",
        ),
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="The file has orders of concepts, and not sentences.")
    ] = False,
    seeds: Annotated[int, typer.Option(min=1, help="Run it under this many seeds.")] = 1,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="A key of the entry, such as settings.rate=0.1."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a system of that name.")] = False,
) -> None:
    """Add your own method, predictions or a model to params.yaml, to be scored beside the rest."""
    from ordo.artifacts.atomic import write_text
    from ordo.params.checks import read_params
    from ordo.params.presets import assign
    from ordo.params.systems import add_systems, with_seeds
    from ordo.workspace.own import bring_in

    if (corpus is None) == (sets is None):
        raise OrdoError("give one of --corpus, for sentences, and --sets, for concepts")
    if corpus and plan:
        raise OrdoError("--plan is for orders of concepts; give it --sets")
    workspace = find_workspace()
    params_file = workspace / "params.yaml"
    entry: dict[str, Any]
    if corpus:
        table = "orderings"
        entry = {"corpus": corpus}
    else:
        table = "plans" if plan else "generations"
        entry = {"sets": sets}
    identified = _identify(system, name, table, workspace, read_params(params_file))
    entry |= identified.entry
    if indices_into:
        entry["indices_into"] = indices_into
    for assignment in assignments or ():
        assign(entry, assignment)
    entries = with_seeds(name, entry, seeds)
    text = add_systems(params_file, dict.fromkeys(identified.tables, entries), force)
    if identified.data:
        tracked = bring_in(workspace, "systems", identified.data)
        print(f"DVC tracks {tracked}.", file=sys.stderr)
    write_text(params_file, text)
    added = ", ".join(f"systems.{part}.{key}" for part in identified.tables for key in entries)
    print(f"Added {added} to {params_file}. Next: dvc repro", file=sys.stderr)


def _identify(system: str, name: str, table: str, workspace: Path, params: "Params") -> _System:
    """Find what SYSTEM names. `table` is the part of `systems` that the flags ask for."""
    from ordo.ready.find import ready_models
    from ordo.sources.settings import NO_PATH
    from ordo.workspace.own import is_dvc_output, own_path

    path = Path(system).expanduser()
    if system.startswith(("http://", "https://")):
        return _System([table], {"path": NO_PATH, "prompted": {"url": system}})
    names_class = _PATH_AND_CLASS.fullmatch(system)
    if names_class and not path.exists():
        code, class_name = names_class.groups()
        return _identify_class(Path(code).expanduser(), class_name, name, table, workspace)
    if path.suffix == ".py":
        raise OrdoError(f"name the class in {system}, as in {system}:Mine")
    if is_dvc_output(workspace, path):
        return _System([table], {"path": _from_workspace(path, workspace)})
    if path.exists():
        if path.is_dir():
            _require_model(path, system, table)
        return _System([table], {"path": own_path(workspace, "systems", path)}, path)
    if table == "orderings" and system in params.orderings:
        return _System(["transfers"], {"ordering": system})
    if system in ready_models():
        _require_model(ready_models()[system], system, table)
        return _System([table], {"path": NO_PATH, "model": ready_models()[system].name})
    return _System([table], {"path": NO_PATH, "model": _pin_repository(system, table)})


def _identify_class(path: Path, class_name: str, name: str, table: str, workspace: Path) -> _System:
    """Import the class, since its methods say whether it orders concepts or writes from them."""
    from ordo.systems.answers import ORDER, WRITE, find_method
    from ordo.systems.load import load_class

    if not path.exists():
        raise OrdoError(f"{path} does not exist")
    if workspace.resolve().is_relative_to(path.resolve()):
        raise OrdoError(f"{path} holds the results too; put the code in a folder of its own")
    system_class = load_class(path, class_name, name)
    tasks = {"plans": ORDER, "generations": WRITE} if table == "generations" else {table: ORDER}
    tables = [part for part, task in tasks.items() if find_method(system_class, task)]
    if not tables:
        methods = " or ".join(method for task in tasks.values() for method in task)
        raise OrdoError(f"{class_name} in {path} needs a method called {methods}")
    return _System(tables, {"path": _from_workspace(path, workspace), "class": class_name})


def _pin_repository(system: str, table: str) -> str:
    """Return OWNER/NAME@COMMIT for an export on Hugging Face."""
    from ordo.ready.find import open_export, ready_models
    from ordo.sources.hub import REPOSITORY

    repository = system.partition("@")[0]
    # Don't send a mistyped path to the hub.
    is_path = Path(repository).parent.exists() or Path(repository).suffix[1:].isalpha()
    if is_path or not re.fullmatch(REPOSITORY, repository):
        raise OrdoError(
            f"{system} is no file, no stage's output, no entry of orderings, and no ready model "
            f"({', '.join(name for name in ready_models() if '@' not in name)})"
        )
    folder = open_export(system, "sentences" if table == "orderings" else "concepts")
    _require_model(folder, system, table)
    # In Hugging Face's cache, a snapshot's folder has the name of its commit.
    return f"{repository}@{folder.name}" if folder.parent.name == "snapshots" else system


def _require_model(folder: Path, system: str, table: str) -> None:
    """Refuse a folder that is no exported model, or one of the other track than the flags'."""
    if (folder / "orderer").is_dir():
        if table != "orderings":
            raise OrdoError(f"{system} orders sentences; give it --corpus")
    elif (folder / "generator").is_dir():
        if table != "generations":
            raise OrdoError(f"{system} writes sentences; give it --sets, without --plan")
    else:
        raise OrdoError(f"{system} is not an exported model; for code, give FOLDER:MODULE.CLASS")


def _from_workspace(path: Path, workspace: Path) -> str:
    return Path(os.path.relpath(path.resolve(), workspace.resolve())).as_posix()
