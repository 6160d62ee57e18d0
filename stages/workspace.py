"""What a stage knows of the workspace: its params, where artifacts lie, and how it is run."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import typer

from ordo.errors import OrdoError, plain_errors
from ordo.files.digests import digest, file_sha256, path_digest
from ordo.files.yaml import read_yaml
from ordo.settings import Settings

PARAMS = Path("params.yaml")
DATA = Path("data")
CODE = DATA / "code"
SCRATCH = Path(".dvc/scratch")
SHARDS = SCRATCH / "shards"

Entry = TypeVar("Entry", bound=Settings)


def entry(table: str, name: str, kind: type[Entry]) -> Entry:
    """One entry of params.yaml: all that its stages may read."""
    return kind.parse(read_yaml(PARAMS)[table][name], str(PARAMS), table, name)


def artifact(table: str, name: str) -> Path:
    return DATA / table / name


def mirror() -> Path:
    """Where to look before downloading."""
    named = os.environ.get("ORDO_MIRROR")
    if named and not Path(named).is_dir():
        raise OrdoError(f"ORDO_MIRROR names {named}, which is not a folder")
    return Path(named or "data/mirror")


def fingerprint(settings: Settings, *inputs: Path) -> str:
    """A key for resume state: the params, the inputs, the imported code and the libraries."""
    code = {
        name: path_digest(Path(file))
        for name, module in list(sys.modules.items())
        if (name == "__main__" or name.startswith(("ordo.", "stages.")))
        and (file := getattr(module, "__file__", None))
    }
    libraries = [version(name) for name in ("torch", "transformers", "accelerate")]
    return digest(settings.model_dump(), [path_digest(path) for path in inputs], code, libraries)


def run(stage: Callable[..., None], parallel: bool = False) -> None:
    """Run a stage as a command; a `parallel` one under ORDO_LAUNCHER, if that is set."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(stage)
    name = Path(sys.argv[0]).stem
    with plain_errors():
        _require_listed_code(CODE / name)
        if parallel and (launcher := os.environ.pop("ORDO_LAUNCHER", None)):
            command = [*shlex.split(launcher), "-m", f"stages.{name}", *sys.argv[1:]]
            sys.exit(subprocess.call(command))
        try:
            app()
        finally:
            _leave_process_group()


def _require_listed_code(listing: Path) -> None:
    """`dvc repro --single-item` would cache what new code makes under the old code's key."""
    if "DVC_STAGE" not in os.environ or not listing.exists():
        return
    for line in listing.read_text(encoding="utf-8").splitlines():
        checksum, path = line.split("  ", 1)
        if not Path(path).is_file() or file_sha256(Path(path)) != checksum:
            raise OrdoError(f"{path} has changed; run `dvc repro list_code`, and then this again")


def _leave_process_group() -> None:
    # A process that exits while it is in a group can abort, which fails a finished stage.
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
