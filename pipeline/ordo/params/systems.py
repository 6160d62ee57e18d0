"""Add entries to the table `systems` of a params file, keeping the rest as it is written."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap

from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.layout import read_text
from ordo.params.slots import RUN_TABLES
from ordo.params.yaml import edit_yaml, parse_yaml

Entries = dict[str, dict[str, Any]]


def with_seeds(name: str, entry: dict[str, Any], count: int) -> Entries:
    """Return the entry, and its copies NAME-seedN under the next seeds."""
    if count > 1 and "class" not in entry and "prompted" not in entry:
        raise OrdoError("--seeds is for a class or an endpoint; this system always answers alike")
    entries = {name: entry}
    for step in range(1, count):
        copy = deepcopy(entry)
        seeded = copy.get("prompted", copy)
        if not isinstance(seeded, dict) or not isinstance(seeded.get("seed", 0), int):
            break  # The check of params says what is wrong with it.
        seeded["seed"] = seeded.get("seed", 0) + step
        entries[f"{name}-seed{seeded['seed']}"] = copy
    return entries


def add_systems(file: Path, tables: dict[str, Entries], replace: bool) -> str:
    """Return the checked text of `file`, with the entries for each part of `systems`."""

    def add(values: dict[str, Any]) -> None:
        systems = values.setdefault("systems", {})
        for table, entries in tables.items():
            for name, entry in entries.items():
                _make_room(systems, table, name, replace)
                line = CommentedMap(deepcopy(entry))
                line.fa.set_flow_style()
                systems.setdefault(table, {})[name] = line

    text = edit_yaml(read_text(file), str(file), add)
    check_params(parse_yaml(text, str(file)), f"{file} with the new system")
    return text


def _make_room(systems: dict[str, Any], table: str, name: str, replace: bool) -> None:
    """Refuse a system whose run would have the same folder or, with `replace`, give its place."""
    kind = RUN_TABLES[f"systems.{table}"]
    for other_table, entries in systems.items():
        if name in entries and RUN_TABLES[f"systems.{other_table}"] == kind:
            if not replace:
                raise OrdoError(
                    f"systems.{other_table} has {name}; give another --name, or --force"
                )
            if other_table != table:
                del entries[name]
