"""The workspace that a command runs in, and the small commands."""

import re
import shutil
import sys
from pathlib import Path

import typer

from ordo.errors import OrdoError
from ordo.workspace.template import TEMPLATE


def is_workspace(folder: Path) -> bool:
    stages = folder / "dvc.yaml"
    return stages.is_file() and bool(re.search(rb"stages[. ]check_params", stages.read_bytes()))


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


def clean() -> None:
    """Clear the local store of shards, checkpoints, trained generators and partial downloads.

    No result is lost, but a stage that was killed starts again. `dvc gc` clears DVC's cache.
    """
    scratch = find_workspace() / ".dvc" / "scratch"
    # An endpoint's replies were paid for.
    folders = [folder for folder in scratch.glob("*/") if folder.name != "replies"]
    files = [path.stat() for folder in folders for path in folder.rglob("*") if path.is_file()]
    for folder in folders:
        shutil.rmtree(folder)
    # A shard that is hard-linked into DVC's cache frees nothing.
    freed = sum(file.st_size for file in files if file.st_nlink == 1)
    print(f"Removed {len(files):,} files, which freed {freed / 1e6:,.1f} MB.", file=sys.stderr)
