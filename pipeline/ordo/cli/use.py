import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.workspace import find_workspace, presets
from ordo.errors import OrdoError


def use(
    preset: Annotated[
        str, typer.Argument(metavar="PRESET|FILE", help="Ours by name, or your own.")
    ],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep a track, a group or a run. Repeatable."),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter. Repeatable."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edits.")] = False,
) -> None:
    """Write a preset over params.yaml."""
    from ordo.params.presets import has_edits, render_preset, write_params

    params, ours = find_workspace() / "params.yaml", presets()
    path = ours.get(preset, Path(preset))
    if not path.is_file():
        raise OrdoError(f"{preset} is neither a file nor a preset; use {', '.join(ours)}")
    text = render_preset(path, only or (), assignments or ())
    if not force and has_edits(params, [path, *ours.values()]):
        raise OrdoError(
            f"{params} has edits that would be lost; copy it to a preset file of your own, "
            "or pass --force"
        )
    write_params(params, text)
    print(f"Wrote {params}. Next: dvc repro", file=sys.stderr)
