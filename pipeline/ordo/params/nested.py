"""Read and change YAML's nested tables by dotted keys, such as `orderers.stack.training`."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

Table = dict[str, Any]


def look_up(values: Any, dotted: str) -> Any:
    """Return the value under a dotted key, or None if there is none."""
    for part in dotted.split("."):
        values = values.get(part) if isinstance(values, Mapping) else None
    return values


def find_table(values: Table, dotted: str) -> Table:
    """Return the table under a dotted key, or a new, empty one if there is none."""
    table = look_up(values, dotted)
    return table if isinstance(table, dict) else {}


def merged(base: Any, changes: Any) -> Any:
    """Return a copy of `base` with the changes, which reach into its tables key by key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return deepcopy(changes)
    changed = {key: merged(base.get(key), value) for key, value in changes.items()}
    return deepcopy(base) | changed


def with_value(table: Table, dotted: str, value: Any) -> Table:
    """Return a copy of a table, with a value under a dotted key."""
    key, _, rest = dotted.partition(".")
    if rest:
        value = with_value(table.get(key) or {}, rest, value)
    return deepcopy(table) | {key: value}
