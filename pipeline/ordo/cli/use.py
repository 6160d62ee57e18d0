"""`ordo use`: write a preset over params.yaml, or list what presets hold."""

import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.errors import OrdoError
from ordo.workspace.find import find_workspace, nearest_workspace
from ordo.workspace.template import copy_named_data, presets

if TYPE_CHECKING:
    from ordo.params.schema import Params
    from ordo.params.slots import Key

_WIDTH = 90


def use(
    preset: Annotated[
        str | None, typer.Argument(metavar="PRESET|FILE", help="Ordo's by name, or your own file.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep a track, a group or a run. Repeatable."),
    ] = None,
    corpora: Annotated[
        list[str] | None,
        typer.Option("--corpus", metavar="NAME", help="Keep only the runs on it. Repeatable."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Repeat each run that depends on chance.")
    ] = 1,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter. Repeatable."),
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Write nothing: show the runs and what they need.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edits.")] = False,
) -> None:
    """Write a preset over params.yaml."""
    from ordo.params.checks import check_params
    from ordo.params.presets import has_edits, preset_params, render_preset, write_params
    from ordo.params.yaml import parse_yaml
    from ordo.workspace.install import renewed_params

    shipped = presets()
    if preset is None:
        if not listing or only or corpora or assignments or seeds > 1:
            raise OrdoError(
                f"name a preset ({', '.join(shipped)}); `ordo use --list` describes them"
            )
        for path in shipped.values():
            _print_preset(path, preset_params(path))
        print("`ordo use PRESET --list` shows what each group and run needs.", file=sys.stderr)
        return
    path = shipped.get(preset, Path(preset))
    if not path.is_file():
        raise OrdoError(f"{preset} is neither a file nor a preset; use {', '.join(shipped)}")
    folder = (nearest_workspace() or Path()) if listing else find_workspace()
    text = render_preset(path, only or (), assignments or (), corpora or (), seeds, folder)
    if listing:
        _print_runs(check_params(parse_yaml(text, str(path)), str(path), folder))
        return
    params = folder / "params.yaml"
    if not force and has_edits(params, path, text):
        raise OrdoError(
            f"{params} has edits that would be lost; copy it to a preset file of your own, "
            "or pass --force"
        )
    copy_named_data(folder, text)
    write_params(params, renewed_params(text, folder))
    print(f"Wrote {params}. Next: dvc repro", file=sys.stderr)


def _print_preset(path: Path, params: "Params") -> None:
    from ordo.params.presets import heading
    from ordo.params.selection import select_runs

    runs = select_runs(params)
    sources, models = _needs(params, runs)
    names = {
        "data": sources,
        "models": models,
        "groups": ", ".join(params.groups),
        "runs": ", ".join(dict.fromkeys(run.name for run in runs)),
    }
    print(f"{path.stem}: {heading(path)}")
    for label, listed in names.items():
        margin = label
        for line in textwrap.wrap(listed, _WIDTH, break_on_hyphens=False):
            print(f"  {margin:<8}{line}")
            margin = ""
    print()


def _print_runs(params: "Params") -> None:
    from tabulate import tabulate

    from ordo.params.selection import select_runs

    groups = []
    for name in params.groups:
        runs = select_runs(params, [name])
        groups.append([name, len(runs), *_needs(params, runs)])
    if groups:
        print(tabulate(groups, ["group", "runs", "data", "models"]), end="\n\n")
    rows = [
        [run.name, run.table, params.dataset(run).name, *_needs(params, [run])]
        for run in select_runs(params)
    ]
    print(tabulate(rows, ["run", "table", "corpus", "data", "models"], disable_numparse=True))


def _needs(params: "Params", runs: Sequence["Key"]) -> tuple[str, str]:
    """Return the names of the sources and of the models that the runs are made from."""
    needed = params.needed_by(runs)
    sources = [key.name for key in needed if key.table == "sources"]
    models = [key.name for key in needed if key.table == "models"]
    return ", ".join(sources), ", ".join(models)
