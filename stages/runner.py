"""No stage: the decorators that turn a function into a stage's command."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import typer

from ordo import shell
from ordo.errors import plain_errors
from ordo.workspace.revisions import require_revision
from ordo.workspace.versions import write_versions
from stages.workspace import DATA

Command = Callable[..., None]


def stage(command: Command, parallel: bool = False) -> Command:
    """Run the function if its module is the program, with the arguments of the command line.

    Under DVC, the revision and all the params are checked first. A `parallel` stage starts itself
    again under ORDO_LAUNCHER, if that is set.
    """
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
        # The variable is removed, so that the launcher's processes don't launch more.
        launcher = os.environ.pop("ORDO_LAUNCHER", None) if parallel else None
        if launcher:
            sys.exit(subprocess.call([*shell.split(launcher), *_arguments(stage_name)]))
        try:
            return app()
        finally:
            _leave_process_group()


parallel_stage = partial(stage, parallel=True)


def _arguments(stage_name: str) -> list[str]:
    """Return the arguments with which Python starts this stage again."""
    in_a_clone = Path(__file__).resolve().parent == Path("stages").resolve()
    module = [f"stages.{stage_name}"] if in_a_clone else ["ordo.stages", stage_name]
    return ["-m", *module, *sys.argv[1:]]


def _leave_process_group() -> None:
    """A process that exits while it is in a group can abort, which would fail a finished stage."""
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
