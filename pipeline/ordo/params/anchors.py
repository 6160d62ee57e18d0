"""Tables that YAML anchors put in several places.

`dvc exp run -S` writes each place's values into such a table in turn, so the last one wins: a
change is either lost or made everywhere. Merged keys that hold plain values are safe.
"""

from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from ordo.params.yaml import format_yaml


def separate_tables(text: str) -> str:
    """The same values and comments, with a table of its own in each place."""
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
