"""The workspace that a command runs in, the files that Ordo ships, and the small commands."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo.errors import OrdoError

PACKAGE = Path(__file__).resolve().parent.parent
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent.parent
"""Where dvc.yaml, the stages, the presets and the demo data are: in the wheel, or in a clone."""

_WRITTEN = "data/written"
"""What the ready writers learn from. A workspace gets it when a preset first names it."""

_STORES = ("shards", "checkpoints", "downloads", "corpora", "exports", "predictions")
"""Not `replies`: an endpoint's were paid for."""


def is_workspace(folder: Path) -> bool:
    stages = folder / "dvc.yaml"
    return stages.is_file() and b"stages.check_params" in stages.read_bytes()


def nearest_workspace() -> Path | None:
    """The workspace here or above, as a path from here."""
    here = Path.cwd()
    for levels, folder in enumerate([here, *here.parents]):
        if is_workspace(folder):
            return Path(*[".."] * levels)
    return None


def find_workspace() -> Path:
    if workspace := nearest_workspace():
        return workspace
    raise OrdoError(f"{Path.cwd()} is not in an Ordo workspace; make one with `ordo init DIR`")


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((TEMPLATE / "presets").glob("*.yaml"))}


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
    if _WRITTEN in text and not (written := params.parent / _WRITTEN).exists():
        shutil.copytree(TEMPLATE / _WRITTEN, written, copy_function=shutil.copyfile)
    write_params(params, text)
    print(f"Wrote {params}. Next: dvc repro", file=sys.stderr)


def doctor() -> None:
    """Check what the current params need, before hours are spent."""
    from ordo.cli.checks import run_checks
    from ordo.params.checks import read_params

    workspace = find_workspace()
    faults = 0
    for check in run_checks(read_params(workspace / "params.yaml"), workspace):
        print(f"{check.verdict:<8}{check.subject}: {check.detail}", flush=True)
        faults += check.verdict == "fault"
    raise typer.Exit(bool(faults))


def show() -> None:
    """Print the scores, an ordered document and a generated sentence."""
    from ordo.params.checks import read_params

    workspace = find_workspace()
    results = workspace / "results" / read_params(workspace / "params.yaml").preset
    if not (results / "summary.txt").is_file():
        raise OrdoError(f"{results} has no report yet; run `dvc repro`")
    print((results / "summary.txt").read_text(encoding="utf-8"), end="", flush=True)
    print(f"\nThe whole report is {results / 'report.html'}", file=sys.stderr)


def clean() -> None:
    """Clear the local store of shards, checkpoints, transfers' corpora and partial downloads.

    No result is lost, but a stage that was killed starts again. `dvc gc` clears DVC's cache.
    """
    scratch = find_workspace() / ".dvc" / "scratch"
    folders = [each for name in _STORES if (each := scratch / name).exists()]
    files = [path.stat() for folder in folders for path in folder.rglob("*") if path.is_file()]
    for folder in folders:
        shutil.rmtree(folder)
    # A shard that is hard-linked into DVC's cache frees nothing.
    freed = sum(file.st_size for file in files if file.st_nlink == 1)
    print(f"Removed {len(files):,} files, which freed {freed / 1e6:,.1f} MB.", file=sys.stderr)
