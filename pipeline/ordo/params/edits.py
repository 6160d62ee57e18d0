"""Changes to params as plain data: `ordo use --set` and `--only`."""

from collections.abc import Sequence
from copy import deepcopy
from fnmatch import fnmatchcase
from typing import Any

from ordo.errors import OrdoError
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, SLOTS, TRACKS, Key
from ordo.params.yaml import parse_yaml
from ordo.settings import suggest


def assign(values: dict[str, Any], assignment: str) -> None:
    """Carry out `table.name.key=value`. A `*` in the key matches the entries that exist."""
    key, equals, text = assignment.partition("=")
    if not equals or not all(parts := key.strip().split(".")):
        raise OrdoError(f"--set takes KEY=VALUE, such as preset=mine, not {assignment!r}")
    value, places = parse_yaml(text, f"--set {key}"), [values]
    for depth, part in enumerate(parts, 1):
        if not all(isinstance(place, dict) for place in places):
            raise OrdoError(f"--set {key}: {'.'.join(parts[: depth - 1])} is a value, not a table")
        found = [(place, name) for place in places for name in _matches(place, part)]
        if not found:
            raise OrdoError(f"--set {key}: nothing matches {part}")
        # A whole new entry may be set, but a key in one that isn't there is a slip.
        if depth == 2 < len(parts) and found[0][1] not in places[0]:
            raise OrdoError(f"--set {key}: {parts[0]} has no {part}; {suggest(part, [*places[0]])}")
        if depth < len(parts):
            places = [place.setdefault(name, {}) for place, name in found]
    for place, name in found:
        place[name] = deepcopy(value)


def keep_only(values: dict[str, Any], params: Params, wanted: Sequence[str]) -> None:
    """Drop all but these tracks, groups and runs, and what they need."""
    names = [each for name in wanted for each in params.groups.get(name, [name])]
    needed = params.needed_by(key for name in names for key in _runs(params, name))
    values.pop("groups", None)
    kept = {(key.table, params.dataset(key)) for key in needed if key.table in RUN_TABLES}
    for name, other in params.report.others.items():
        if (other.table, other.dataset) not in kept:
            del values["report"]["others"][name]
    for table in SLOTS:
        values[table] = {key.name: values[table][key.name] for key in needed if key.table == table}


def _runs(params: Params, name: str) -> list[Key]:
    if name in TRACKS:
        if not (runs := params.keys(*TRACKS[name])):
            raise OrdoError(f"--only {name}: the preset {params.preset} has no run of that track")
        return runs
    runs = params.keys(*RUN_TABLES)
    if matched := [run for run in runs if fnmatchcase(run.name, name)]:
        return matched
    names = [*TRACKS, *params.groups, *dict.fromkeys(run.name for run in runs)]
    raise OrdoError(f"--only {name}: no such track, group or run; {suggest(name, names)}")


def _matches(table: dict[str, Any], part: str) -> list[str]:
    return [name for name in table if fnmatchcase(str(name), part)] if "*" in part else [part]
