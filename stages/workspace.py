"""No stage: what a stage reads of the workspace, which is its entry and the artifacts' paths."""

from pathlib import Path
from typing import TypeVar

from ordo.errors import OrdoError
from ordo.params.nested import look_up
from ordo.params.pins import without_pins
from ordo.params.yaml import read_yaml
from ordo.settings import Settings
from ordo.sources.hub import named_mirror

PARAMS = Path("params.yaml")
DATA = Path("data")
LOGS = Path("logs")
SCRATCH = Path(".dvc/scratch")
"""The local store, which git and DVC's remotes never see."""

Entry = TypeVar("Entry", bound=Settings)


def entry(table: str, name: str, kind: type[Entry]) -> Entry:
    """Read one entry of params.yaml, which is all that DVC lets its stages depend on."""
    values = look_up(read_yaml(PARAMS), f"{table}.{name}")
    if values is None:
        raise OrdoError(f"{PARAMS} has no {table}.{name}")
    return kind.parse(without_pins(values), str(PARAMS), table, name)


def artifact(table: str, name: str) -> Path:
    """Return the folder of an entry's output."""
    return DATA / table / name


def mirror() -> Path:
    """Return the folder to look in before downloading."""
    named = named_mirror()
    if named and not named.is_dir():
        raise OrdoError(f"ORDO_MIRROR names {named}, which is not a folder")
    return named or DATA / "mirror"
