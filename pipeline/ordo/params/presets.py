"""Write a preset over params.yaml, with `--set` and `--only`, without losing anyone's edits."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import digest
from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, SLOTS, TRACKS, Key
from ordo.params.yaml import format_yaml, parse_yaml
from ordo.reading.text import read_lines
from ordo.settings import suggest

_STAMP = "# Edit freely: `ordo use` overwrites this file only while it matches the mark {}.\n"
_ANY_STAMP = re.compile(re.escape(_STAMP).replace(r"\{\}", "([0-9a-f]+)"))


def read_preset(preset: Path) -> dict[str, Any]:
    """The preset's values, as params.yaml would hold them."""
    values = parse_yaml(_read(preset), str(preset))
    if not isinstance(values, dict):
        raise OrdoError(f"{preset} is not a params file; start from one in presets/")
    return values


def render_preset(preset: Path, only: Sequence[str] = (), assignments: Sequence[str] = ()) -> str:
    """The preset's text, checked. If it is changed, its anchors are written out."""
    text = _read(preset)
    values = read_preset(preset)
    for assignment in assignments:
        assign(values, assignment)
    params = check_params(values, f"{preset} with --set" if assignments else str(preset))
    if only:
        keep_only(values, params, only)
    if only or assignments:
        return format_yaml(values)
    return separate_tables(_ANY_STAMP.sub("", text, count=1))


def write_params(path: Path, text: str) -> None:
    write_text(path, _STAMP.format(_mark(text)) + text)


def has_edits(path: Path, presets: Sequence[Path]) -> bool:
    """Whether `path` holds anything that `write_params` did not write and no preset has."""
    if not path.exists():
        return False
    text = _read(path)
    stamp, body = _ANY_STAMP.match(text), _ANY_STAMP.sub("", text, count=1)
    if stamp and stamp[1] == _mark(body):
        return False
    others = (preset for preset in presets if not preset.samefile(path))
    return all(body != _ANY_STAMP.sub("", _read(preset), count=1) for preset in others)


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
    for table in SLOTS.keys() & values:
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


def separate_tables(text: str) -> str:
    """The same values and comments, with a table of its own in each place that an anchor fills.

    `dvc exp run -S` writes each place's values into a shared table in turn, so the last one wins:
    a change is either lost or made everywhere. Merged keys that hold plain values are safe.
    """
    values = YAML().load(text)
    return format_yaml(values) if list(_separate(values, "", {})) else text


def shared_tables(text: str) -> list[tuple[str, str]]:
    """The keys of each table that comes again, and of the place where it first came."""
    return list(_separate(YAML().load(text), "", {}))


def _separate(table: Any, prefix: str, seen: dict[int, str]) -> Iterator[tuple[str, str]]:
    for key, value in list(table.items()):
        if not isinstance(value, dict):
            continue
        if id(value) in seen:
            table[key] = _copy(value)
            yield f"{prefix}{key}", seen[id(value)]
        else:
            seen[id(value)] = f"{prefix}{key}"
            yield from _separate(value, f"{prefix}{key}.", seen)


def _copy(value: Any) -> Any:
    if not isinstance(value, dict):
        return list(map(_copy, value)) if isinstance(value, list) else value
    copy = CommentedMap((key, _copy(item)) for key, item in value.items())
    copy.fa.set_flow_style()
    return copy


def _mark(text: str) -> str:
    return digest(text)[:8]


def _read(path: Path) -> str:
    return "".join(f"{line}\n" for _, line in read_lines(path))
