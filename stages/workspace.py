"""What a stage knows of the workspace: its params, where artifacts lie, and how it is run."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import typer

from ordo import shell
from ordo.artifacts.digests import digest, training_list
from ordo.errors import OrdoError, plain_errors
from ordo.params.pins import without_pins
from ordo.params.yaml import read_yaml
from ordo.settings import Settings
from ordo.workspace.revisions import code_key, require_revision
from ordo.workspace.versions import write_versions

PARAMS = Path("params.yaml")
DATA = Path("data")
LOGS = Path("logs")
SCRATCH = Path(".dvc/scratch")
SHARDS = SCRATCH / "shards"

Entry = TypeVar("Entry", bound=Settings)
Command = Callable[..., None]


def entry(table: str, name: str, kind: type[Entry]) -> Entry:
    """One entry of params.yaml: all that its stages may read. `table` may be `systems.plans`."""
    values = read_yaml(PARAMS)
    for key in (*table.split("."), name):
        values = values[key]
    return kind.parse(without_pins(values), str(PARAMS), table, name)


def artifact(table: str, name: str) -> Path:
    return DATA / table / name


def mirror() -> Path:
    """Where to look before downloading."""
    named = os.environ.get("ORDO_MIRROR")
    if named and not Path(named).is_dir():
        raise OrdoError(f"ORDO_MIRROR names {named}, which is not a folder")
    return Path(named or "data/mirror")


def recipe(stage_name: str) -> str:
    """A key for a stage's code and libraries, for what it keeps in the local store."""
    libraries = [version(name) for name in ("torch", "transformers", "tokenizers", "accelerate")]
    return digest(code_key(stage_name), libraries)


def checkpoint(stage_name: str, settings: Settings, *inputs: Path) -> Path:
    """The resume state for just these params, inputs, code and libraries."""
    key = digest(settings.model_dump(), list(map(training_list, inputs)), recipe(stage_name))
    return SCRATCH / "checkpoints" / f"{key}.pt"


def stage(command: Command, parallel: bool = False) -> Command:
    """Run the function if its module is the program; a `parallel` one under any ORDO_LAUNCHER."""
    if command.__module__ != "__main__":
        return command
    stage_name = command.__name__

    @wraps(command)
    def run_and_record(**arguments: Any) -> None:
        command(**arguments)
        record = DATA / "versions" / stage_name / arguments.get("name", "")
        write_versions(record.with_suffix(".json"))

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(run_and_record)
    with plain_errors():
        if "DVC_STAGE" in os.environ:
            from ordo.workspace.check import check_workspace

            require_revision(stage_name)
            check_workspace()
        if parallel and (launcher := os.environ.pop("ORDO_LAUNCHER", None)):
            sys.exit(subprocess.call([*shell.split(launcher), *_module(stage_name), *sys.argv[1:]]))
        try:
            return app()
        finally:
            _leave_process_group()


parallel_stage = partial(stage, parallel=True)


def _module(stage_name: str) -> list[str]:
    """The arguments with which Python starts this stage again."""
    if Path(__file__).resolve().parent == Path("stages").resolve():
        return ["-m", f"stages.{stage_name}"]
    return ["-m", "ordo.stages", stage_name]


def _leave_process_group() -> None:
    # A process that exits while it is in a group can abort, which fails a finished stage.
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
