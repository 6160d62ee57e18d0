"""What a stage knows of the workspace: its params, where artifacts lie, and how it is run."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import typer

from ordo import shell
from ordo.artifacts.code import code_checksums
from ordo.artifacts.digests import digest, training_list
from ordo.errors import OrdoError, plain_errors
from ordo.params.unread import without_unread
from ordo.params.yaml import read_yaml
from ordo.settings import Settings

PARAMS = Path("params.yaml")
DATA = Path("data")
CHECKED = DATA / "checked"
CODE = DATA / "code"
SCRATCH = Path(".dvc/scratch")
SHARDS = SCRATCH / "shards"

Entry = TypeVar("Entry", bound=Settings)
Command = Callable[..., None]


def entry(table: str, name: str, kind: type[Entry]) -> Entry:
    """One entry of params.yaml: all that its stages may read."""
    return kind.parse(read_yaml(PARAMS)[table][name], str(PARAMS), table, name)


def listed_entry(table: str, name: str, kind: type[Entry]) -> Entry:
    """For the stage that depends on data/inputs in place of its entry: just the keys there."""
    values = without_unread(table, read_yaml(PARAMS)[table][name])
    listing = DATA / "inputs" / table / name
    if "DVC_STAGE" in os.environ and json.loads(listing.read_bytes())["entry"] != values:
        raise OrdoError(f"{table}.{name} has changed; run `dvc repro check_params`, and this again")
    return kind.parse(values, str(PARAMS), table, name)


def artifact(table: str, name: str) -> Path:
    return DATA / table / name


def mirror() -> Path:
    """Where to look before downloading."""
    named = os.environ.get("ORDO_MIRROR")
    if named and not Path(named).is_dir():
        raise OrdoError(f"ORDO_MIRROR names {named}, which is not a folder")
    return Path(named or "data/mirror")


def code_list(name: str) -> str:
    files = code_checksums(f"stages.{name}").items()
    return "".join(f"{key}  {shell.relative(file)}\n" for file, key in files)


def checkpoint(name: str, settings: Settings, *inputs: Path) -> Path:
    """The resume state for just these params, inputs, code and libraries."""
    libraries = [version(name) for name in ("torch", "transformers", "accelerate")]
    read = list(map(training_list, inputs))
    key = digest(settings.model_dump(), read, code_list(name), libraries)
    return SCRATCH / "checkpoints" / f"{key}.pt"


def stage(command: Command, parallel: bool = False) -> Command:
    """Run the function if its module is the program; a `parallel` one under any ORDO_LAUNCHER."""
    if command.__module__ != "__main__":
        return command
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    with plain_errors():
        _require_listed_code(CODE / command.__name__)
        if parallel and (launcher := os.environ.pop("ORDO_LAUNCHER", None)):
            module = f"stages.{command.__name__}"
            sys.exit(subprocess.call([*shell.split(launcher), "-m", module, *sys.argv[1:]]))
        try:
            return app()
        finally:
            _leave_process_group()


parallel_stage = partial(stage, parallel=True)


def _require_listed_code(listing: Path) -> None:
    """`dvc repro --single-item` would cache what new code makes under the old code's key."""
    if "DVC_STAGE" not in os.environ or not listing.exists():
        return
    listed = listing.read_text(encoding="utf-8").splitlines()
    for line in sorted(set(code_list(listing.name).splitlines()) - set(listed)):
        path = line.partition("  ")[2]
        raise OrdoError(f"{path} has changed; run `dvc repro list_code`, and then this again")


def _leave_process_group() -> None:
    # A process that exits while it is in a group can abort, which fails a finished stage.
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
