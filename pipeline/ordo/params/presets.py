"""Write a preset over params.yaml as plain YAML, without losing anyone's edits."""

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
from ordo.params.checks import check_params, prepared
from ordo.params.layout import format_params, split_own_tables
from ordo.params.schema import Params
from ordo.params.seeds import add_seeds
from ordo.params.selection import keep_only, select_runs
from ordo.params.shorthand import expand
from ordo.params.slots import SLOTS
from ordo.params.yaml import format_yaml, parse_yaml
from ordo.reading.text import read_lines
from ordo.settings import suggest

_STAMP = "# Edit freely: `ordo use` overwrites this file only while it matches the mark {}.\n"
_ANY_STAMP = re.compile(re.escape(_STAMP).replace(r"\{\}", "([0-9a-f]+)"))


def read_preset(preset: Path, folder: Path = Path()) -> dict[str, Any]:
    """The preset's values as plain params of the current format, for the workspace `folder`."""
    values = parse_yaml(_read(preset), str(preset))
    if not isinstance(values, dict):
        raise OrdoError(f"{preset} is not a params file; start from one in presets/")
    return expand(prepared(values, folder), str(preset))


def preset_params(preset: Path) -> Params:
    return check_params(read_preset(preset), str(preset))


def render_preset(
    preset: Path,
    only: Sequence[str] = (),
    assignments: Sequence[str] = (),
    corpora: Sequence[str] = (),
    seeds: int = 1,
    folder: Path = Path(),
) -> str:
    """Checked params, as text. A preset with no shorthand that is used whole stays as it is."""
    values = read_preset(preset, folder)
    origin = f"{preset} with --set" if assignments else str(preset)
    for assignment in assignments:
        assign(values, assignment)
        values = expand(values, origin)
    params = check_params(values, origin)
    if only or corpora:
        keep_only(values, params, select_runs(params, only, corpora))
    if seeds > 1:
        add_seeds(values, check_params(values, origin), seeds)
        check_params(values, f"{preset} with --seeds")
    text = _unstamped(preset)
    if values == prepared(parse_yaml(text, origin), folder):
        return separate_tables(text)
    return format_params(values, heading(preset))


def heading(preset: Path) -> str:
    """A preset's first line, if it is a comment."""
    first = _unstamped(preset).partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") else ""


def write_params(path: Path, text: str) -> None:
    """Write Ordo's tables under a mark of their text, and keep the user's own tables after them."""
    ours, given = split_own_tables(text)
    _, kept = split_own_tables(_read(path) if path.exists() else "")
    write_text(path, _STAMP.format(_mark(ours)) + ours + "".join((kept | given).values()))


def has_edits(path: Path, preset: Path, text: str) -> bool:
    """Whether writing `text` over `path` loses what neither Ordo wrote nor the preset holds."""
    if not path.exists():
        return False
    ours, own = split_own_tables(_unstamped(path))
    given = parse_yaml(text, str(preset))
    for name in own.keys() & given.keys():
        if parse_yaml(own[name], str(path))[name] != given[name]:
            return True
    stamp = _ANY_STAMP.match(_read(path))
    if stamp and stamp[1] == _mark(ours):
        return False
    return preset.samefile(path) or ours != split_own_tables(_unstamped(preset))[0]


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
        table = ".".join(parts[: depth - 1])
        if table in SLOTS and depth < len(parts) and found[0][1] not in places[0]:
            raise OrdoError(f"--set {key}: {table} has no {part}; {suggest(part, [*places[0]])}")
        if depth < len(parts):
            places = [place.setdefault(name, {}) for place, name in found]
    for place, name in found:
        place[name] = deepcopy(value)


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


def _unstamped(path: Path) -> str:
    return _ANY_STAMP.sub("", _read(path), count=1)


def _read(path: Path) -> str:
    return "".join(f"{line}\n" for _, line in read_lines(path))
