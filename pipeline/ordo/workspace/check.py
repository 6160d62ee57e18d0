"""The check of a workspace's params, which each stage makes before it starts."""

import difflib
import logging
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from ordo.artifacts.migrations import migrate_params
from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.layout import read_text, shared_tables
from ordo.params.pins import missing_pins
from ordo.params.schema import Params
from ordo.params.slots import SLOTS
from ordo.params.yaml import read_yaml
from ordo.ready.find import can_name_export
from ordo.workspace.own import is_dvc_output

PARAMS = Path("params.yaml")

logger = logging.getLogger(__name__)


def check_workspace() -> None:
    """Refuse params that any stage would fail on, or that DVC would misread."""
    values = read_yaml(PARAMS)
    params = check_params(values, str(PARAMS))
    _require_current_keys(values)
    for pin in missing_pins(values, Path()):
        raise OrdoError(
            f"{PARAMS}: {pin.table}.{pin.name}.{pin.key}: needs the pin of its model as it is now; "
            f"write {pin.value}, or run `ordo init .`"
        )
    _require_paths(params)


def warn_of_slips() -> None:
    """Warn of what is valid but seldom meant: a table shared by an anchor, or a misspelt table."""
    shared = shared_tables(read_text(PARAMS))
    if shared:
        key, first_key = shared[0]
        logger.warning(
            f"{PARAMS}: {key} and {first_key} are one table, so `dvc exp run -S` cannot set them "
            "apart; write it out in each place"
        )
    tables = set(map(str, read_yaml(PARAMS)))
    absent = Params.model_fields.keys() - tables
    for table in sorted(tables - Params.model_fields.keys()):
        for meant in difflib.get_close_matches(table, absent, n=1, cutoff=0.8):
            logger.warning(f"{PARAMS}: Ordo ignores the table {table}; did you mean {meant}?")


def _require_current_keys(values: dict[str, Any]) -> None:
    """DVC reads the file as it is, so a migration may change nothing in it but `format`."""
    migrated = deepcopy(values)
    migrate_params(migrated, Path())
    migrated["format"] = values["format"]
    if migrated != values:
        raise OrdoError(f"{PARAMS} has keys of format {values['format']}; run `ordo init .`")


def _require_paths(params: Params) -> None:
    """Each path that the params name must exist, unless DVC can pull it or a stage makes it."""
    for key, path in _named_paths(params):
        if not path.exists() and not is_dvc_output(Path(), path):
            raise OrdoError(f"{PARAMS}: {key}: {path} does not exist")


def _named_paths(params: Params) -> Iterator[tuple[str, Path]]:
    for key in params.keys(*SLOTS):
        entry = params.entry(key)
        in_a_source = "path" in params.named_by(key)
        if hasattr(entry, "path") and not in_a_source:
            yield f"{key}.path", Path(entry.path)
        start = getattr(entry, "start_from", None)
        if start and not can_name_export(start):
            yield f"{key}.start_from", Path(start).expanduser()
