"""The text of params.yaml: how Ordo lays it out, and which parts of it are the user's own."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import LiteralScalarString

from ordo.params.schema import Params
from ordo.params.yaml import format_yaml
from ordo.reading.text import read_lines

_WIDTH = 100


def read_text(path: Path) -> str:
    """Read a params file or a preset, in whatever encoding and line endings an editor gave it."""
    return "".join(f"{line}\n" for _, line in read_lines(path))


def format_params(values: dict[str, Any], comment: str = "") -> str:
    """Lay params out with a paragraph for each table, and a line for each entry that fits one."""
    text = f"# {comment}\n" if comment else ""
    text += "# Ordo's docs/params.md explains each key.\n"
    for key in sorted(values, key=_position):
        value = values[key]
        if isinstance(value, dict):
            text += "\n"
            value = {name: _styled(entry, f"  {name}: ") for name, entry in value.items()}
        text += format_yaml({key: value})
    return text


def split_own_tables(text: str) -> tuple[str, dict[str, str]]:
    """Return the text of Ordo's tables, and that of each other table with the comments above it."""
    try:
        values = YAML().load(text)
    except YAMLError:
        return text, {}
    if not isinstance(values, CommentedMap) or values.fa.flow_style():
        return text, {}
    lines = text.splitlines(keepends=True)
    names = [name for name, _ in values.non_merged_items()]
    starts = [_start_of_comments(lines, values.lc.key(name)[0]) for name in names]
    ordos_text = "".join(lines[: starts[0]])
    own_tables = {}
    for name, (start, end) in zip(names, pairwise([*starts, len(lines)]), strict=True):
        block = "".join(lines[start:end])
        if name in Params.model_fields:
            ordos_text += block
        elif _stands_alone(block):
            own_tables[name] = block
        else:
            # It has an alias into the tables that are about to be replaced, so write it out.
            own_tables[name] = format_yaml({name: values[name]})
    return ordos_text, own_tables


def separate_tables(text: str) -> str:
    """Write out each table that an anchor puts in several places, and keep the comments.

    `dvc exp run -S` writes each place's values into a shared table in turn, so the last one wins:
    a change is either lost or made everywhere. Merged keys that hold plain values are safe.
    """
    values = YAML().load(text)
    separated = list(_separate(values, "", {}))
    return format_yaml(values) if separated else text


def shared_tables(text: str) -> list[tuple[str, str]]:
    """List the key of each table that comes again, with the key where it first came."""
    return list(_separate(YAML().load(text), "", {}))


def _separate(table: Any, prefix: str, first_keys: dict[int, str]) -> Iterator[tuple[str, str]]:
    """Replace each table that comes again by a copy, and yield its key and the first one's."""
    for key, value in list(table.items()):
        if not isinstance(value, dict):
            continue
        if id(value) in first_keys:
            table[key] = _one_line_copy(value)
            yield f"{prefix}{key}", first_keys[id(value)]
        else:
            first_keys[id(value)] = f"{prefix}{key}"
            yield from _separate(value, f"{prefix}{key}.", first_keys)


def _one_line_copy(value: Any) -> Any:
    if isinstance(value, list):
        return [_one_line_copy(item) for item in value]
    if not isinstance(value, dict):
        return value
    copy = CommentedMap((key, _one_line_copy(item)) for key, item in value.items())
    copy.fa.set_flow_style()
    return copy


def _start_of_comments(lines: list[str], index: int) -> int:
    """Go up from a line, over the comments and blank lines just above it."""
    while index > 0 and lines[index - 1].startswith(("#", "\n")):
        index -= 1
    return index


def _stands_alone(text: str) -> bool:
    try:
        YAML().load(text)
    except YAMLError:
        return False
    return True


def _position(key: str) -> int:
    """Sort Ordo's tables in the pipeline's order, and the user's own after them."""
    known = list(Params.model_fields)
    return known.index(key) if key in known else len(known)


def _styled(value: Any, prefix: str) -> Any:
    """Mark a value to be written on one line if it fits after `prefix`, and else item by item."""
    if isinstance(value, str) and value.endswith("\n"):
        return LiteralScalarString(value)
    if not isinstance(value, dict | list):
        return value
    one_line = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    one_line.fa.set_flow_style()
    if len(prefix) + len(format_yaml(one_line).strip()) <= _WIDTH:
        return one_line
    indent = " " * (len(prefix) - len(prefix.lstrip()) + 2)
    if isinstance(value, list):
        return [_styled(item, f"{indent}- ") for item in value]
    return {key: _styled(item, f"{indent}{key}: ") for key, item in value.items()}
