"""The check of a workspace's params, which each stage makes before it starts."""

import difflib
import logging
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from ordo.artifacts.migrations import migrate_params
from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.pins import missing_pins
from ordo.params.schema import Params
from ordo.params.slots import SLOTS
from ordo.params.yaml import read_yaml
from ordo.reading.text import read_lines
from ordo.ready.find import can_name_export
from ordo.workspace.own import dvc_outputs

PARAMS = Path("params.yaml")

logger = logging.getLogger(__name__)


def check_workspace() -> None:
    """Refuse params that any stage would fail on, or that DVC would misread."""
    values = read_yaml(PARAMS)
    params = check_params(values, str(PARAMS))
    migrated = deepcopy(values)
    migrate_params(migrated, Path())
    if migrated | {"format": values["format"]} != values:
        raise OrdoError(f"{PARAMS} has keys of format {values['format']}; run `ordo init .`")
    for pin in missing_pins(values, Path()):
        raise OrdoError(
            f"{PARAMS}: {pin.table}.{pin.name}.{pin.key}: needs the pin of its model as it is now; "
            f"write {pin.value}, or run `ordo init .`"
        )
    missing = [(key, path) for key, path in _named_paths(params) if not path.exists()]
    outputs = dvc_outputs(Path()) if missing else set()
    for key, path in missing:
        if outputs.isdisjoint([path.resolve(), *path.resolve().parents]):
            raise OrdoError(f"{PARAMS}: {key}: {path} does not exist")


def _named_paths(params: Params) -> Iterator[tuple[str, Path]]:
    for key in params.keys(*SLOTS):
        entry = params.entry(key)
        if hasattr(entry, "path") and "path" not in params.named_by(key):
            yield f"{key}.path", Path(entry.path)
        start = getattr(entry, "start_from", None)
        if start and not can_name_export(start):
            yield f"{key}.start_from", Path(start).expanduser()


def warn_of_slips() -> None:
    from ordo.params.presets import shared_tables

    text = "\n".join(line for _, line in read_lines(PARAMS))
    for key, first in shared_tables(text)[:1]:
        logger.warning(
            f"{PARAMS}: {key} and {first} are one table, so `dvc exp run -S` cannot set them "
            "apart; write it out in each place"
        )
    tables = set(map(str, read_yaml(PARAMS)))
    absent = Params.model_fields.keys() - tables
    for table in sorted(tables - Params.model_fields.keys()):
        for meant in difflib.get_close_matches(table, absent, n=1, cutoff=0.8):
            logger.warning(f"{PARAMS}: Ordo ignores the table {table}; did you mean {meant}?")
