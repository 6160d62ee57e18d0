"""Write a preset over params.yaml as plain YAML, without losing anyone's edits."""

import re
from collections.abc import Sequence
from copy import deepcopy
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import digest
from ordo.errors import OrdoError
from ordo.params.checks import check_params, current_unpinned
from ordo.params.layout import format_params, read_text, separate_tables, split_own_tables
from ordo.params.schema import Params
from ordo.params.seeds import add_seeds
from ordo.params.selection import keep_only, select_runs
from ordo.params.shorthand import expand
from ordo.params.slots import SLOTS
from ordo.params.yaml import parse_yaml
from ordo.settings import suggest

_STAMP = "# Edit freely: `ordo use` overwrites this file only while it matches the mark {}.\n"
_ANY_STAMP = re.compile(re.escape(_STAMP).replace(r"\{\}", "([0-9a-f]+)"))


def read_preset(preset: Path, folder: Path = Path()) -> dict[str, Any]:
    """Return a preset's values as plain params, for the workspace `folder`."""
    values = parse_yaml(read_text(preset), str(preset))
    if not isinstance(values, dict):
        raise OrdoError(f"{preset} is not a params file; start from one in presets/")
    return expand(current_unpinned(values, folder), str(preset))


def preset_params(preset: Path) -> Params:
    """Read and check a preset."""
    return check_params(read_preset(preset), str(preset))


def render_preset(
    preset: Path,
    only: Sequence[str] = (),
    assignments: Sequence[str] = (),
    corpora: Sequence[str] = (),
    seeds: int = 1,
    folder: Path = Path(),
) -> str:
    """Return the text of params.yaml for a preset, with the flags of `ordo use` applied.

    A preset that is used whole, and has no shorthand, keeps its own layout and comments.
    """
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
    if values == current_unpinned(parse_yaml(text, origin), folder):
        return separate_tables(text)
    return format_params(values, heading(preset))


def heading(preset: Path) -> str:
    """Return a preset's first line, if it is a comment."""
    first = _unstamped(preset).partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") else ""


def write_params(path: Path, text: str) -> None:
    """Write Ordo's tables under a mark of their text, and keep the user's own tables after them."""
    ordos_text, new_own_tables = split_own_tables(text)
    _, old_own_tables = split_own_tables(read_text(path) if path.exists() else "")
    own_text = "".join((old_own_tables | new_own_tables).values())
    write_text(path, _STAMP.format(_mark(ordos_text)) + ordos_text + own_text)


def has_edits(path: Path, preset: Path, text: str) -> bool:
    """Whether writing `text` over `path` loses what neither Ordo wrote nor the preset holds."""
    if not path.exists():
        return False
    ordos_text, own_tables = split_own_tables(_unstamped(path))
    new_values = parse_yaml(text, str(preset))
    for name in own_tables.keys() & new_values.keys():
        if parse_yaml(own_tables[name], str(path))[name] != new_values[name]:
            return True
    stamp = _ANY_STAMP.match(read_text(path))
    if stamp and stamp[1] == _mark(ordos_text):
        return False
    presets_text, _ = split_own_tables(_unstamped(preset))
    return preset.samefile(path) or ordos_text != presets_text


def assign(values: dict[str, Any], assignment: str) -> None:
    """Carry out `table.name.key=value` in place. A `*` in the key matches names that exist."""
    key, equals, text = assignment.partition("=")
    parts = key.strip().split(".")
    if not equals or not all(parts):
        raise OrdoError(f"--set takes KEY=VALUE, such as preset=mine, not {assignment!r}")
    value = parse_yaml(text, f"--set {key}")
    tables = [values]
    for depth, part in enumerate(parts):
        parent = ".".join(parts[:depth])
        if not all(isinstance(table, dict) for table in tables):
            raise OrdoError(f"--set {key}: {parent} is a value, not a table")
        matches = [(table, name) for table in tables for name in _matching_names(table, part)]
        if not matches:
            raise OrdoError(f"--set {key}: nothing matches {part}")
        if depth == len(parts) - 1:
            for table, name in matches:
                table[name] = deepcopy(value)
        elif parent in SLOTS and "*" not in part and part not in tables[0]:
            # A whole new entry may be set, but one key of an entry that isn't there is a mistake.
            raise OrdoError(f"--set {key}: {parent} has no {part}; {suggest(part, tables[0])}")
        else:
            tables = [table.setdefault(name, {}) for table, name in matches]


def _matching_names(table: dict[str, Any], pattern: str) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    return [name for name in table if fnmatchcase(str(name), pattern)]


def _mark(text: str) -> str:
    return digest(text)[:8]


def _unstamped(path: Path) -> str:
    return _ANY_STAMP.sub("", read_text(path), count=1)
