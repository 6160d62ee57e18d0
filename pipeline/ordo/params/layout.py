"""The text of params.yaml: how Ordo lays it out, and which parts of it are the user's own."""

from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import LiteralScalarString

from ordo.params.schema import Params
from ordo.params.yaml import format_yaml

_WIDTH = 100


def format_params(values: dict[str, Any], comment: str = "") -> str:
    """YAML with no anchors: a paragraph for each table, and a line for each entry that fits one."""
    text = f"# {comment}\n" if comment else ""
    text += "# Ordo's docs/params.md explains each key.\n"
    for key in sorted(values, key=_position):
        value = values[key]
        if isinstance(value, dict) and value:
            entries = {name: _styled(entry, f"  {name}: ") for name, entry in value.items()}
            text += "\n" + format_yaml({key: entries})
        else:
            text += "\n" * isinstance(value, dict) + format_yaml({key: value})
    return text


def split_own_tables(text: str) -> tuple[str, dict[str, str]]:
    """The text of Ordo's tables, and that of each other table with the comments above it."""
    try:
        values = YAML().load(text)
    except YAMLError:
        return text, {}
    if not isinstance(values, CommentedMap) or values.fa.flow_style():
        return text, {}
    lines = text.splitlines(keepends=True)
    names = [name for name, _ in values.non_merged_items()]
    starts = [values.lc.key(name)[0] for name in names]
    for index in range(len(starts)):
        while starts[index] and lines[starts[index] - 1].startswith(("#", "\n")):
            starts[index] -= 1
    ours = "".join(lines[: starts[0]])
    own = {}
    for name, (start, end) in zip(names, pairwise([*starts, len(lines)]), strict=True):
        block = "".join(lines[start:end])
        if name in Params.model_fields:
            ours += block
        else:
            # An alias may point into the tables that are about to be replaced.
            own[name] = block if _stands_alone(block) else format_yaml({name: values[name]})
    return ours, own


def _stands_alone(text: str) -> bool:
    try:
        YAML().load(text)
    except YAMLError:
        return False
    return True


def _position(key: str) -> int:
    known = list(Params.model_fields)
    return known.index(key) if key in known else len(known)


def _styled(value: Any, start: str) -> Any:
    """The value, marked for one line if it fits after `start`, and else for a line for each key."""
    if isinstance(value, str) and value.endswith("\n"):
        return LiteralScalarString(value)
    if not isinstance(value, dict | list):
        return value
    flow = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    flow.fa.set_flow_style()
    if len(start) + len(format_yaml(flow).strip()) <= _WIDTH:
        return flow
    indent = " " * (len(start) - len(start.lstrip()) + 2)
    if isinstance(value, list):
        return [_styled(item, f"{indent}- ") for item in value]
    return {key: _styled(item, f"{indent}{key}: ") for key, item in value.items()}
