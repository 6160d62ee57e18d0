"""What a preset may leave out or say once, written out as plain params.

A preset may name the catalogue's sources and models, make an entry `like` another, stand for
several entries with a `$variable` in a name, and leave out what is empty or `none`.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any

from ordo.errors import OrdoError
from ordo.params.nested import Table, find_table, look_up, merged
from ordo.params.schema import Params
from ordo.params.slots import SLOTS, Key, source_holding
from ordo.params.yaml import read_yaml
from ordo.settings import NONE, suggest
from ordo.sources.settings import NO_PATH

CATALOGUE = Path(__file__).with_name("catalogue.yaml")

_VARIABLE = re.compile(r"\$([a-z_]+)")
_UNUSED: dict[str, Table] = {
    "sources": {"path": NO_PATH},
    "models": {"path": NO_PATH},
    "orderers": {
        "embeddings": {"sentence": NONE, "past": NONE, "future": NONE, "global": NONE},
        "encoders": {"sentence": NONE, "global": NONE},
    },
    "plans": {"walks": NONE, "generation": NONE},
    "systems.orderings": {"path": NO_PATH},
    "systems.generations": {"path": NO_PATH},
}
"""The keys that DVC needs in each entry, and what they hold where they are not used."""


def expand(preset: Table, origin: str) -> Table:
    """Write out the shorthand. Whatever is malformed is left for the check of params to name."""
    values = deepcopy(preset)
    catalogue = read_yaml(CATALOGUE)
    for name, field in Params.model_fields.items():
        if name in SLOTS and field.is_required():
            values.setdefault(name, {})
    for name in SLOTS:
        table = find_table(values, name)
        corpora = list(find_table(values, "corpora"))
        entries = _expand_variables(table, corpora, f"{origin}: {name}")
        table.clear()
        for key in entries:
            table[key] = _inherit(key, entries, catalogue.get(name, {}), f"{origin}: {name}")
    _add_from_catalogue(values, catalogue)
    for name, unused in _UNUSED.items():
        for entry in find_table(values, name).values():
            _fill_defaults(entry, unused)
    return values


def _expand_variables(table: Table, corpora: list[str], origin: str) -> Table:
    """Make an entry for each value of the variables in a name. `$corpus` is by default each corpus.

    An entry whose name has come before changes the earlier one.
    """
    entries: Table = {}
    for name, entry in table.items():
        variables = list(dict.fromkeys(_VARIABLE.findall(str(name))))
        ranges = entry.pop("for", {}) if isinstance(entry, dict) else {}
        if not isinstance(ranges, dict) or not ranges.keys() <= set(variables):
            raise OrdoError(f"{origin}.{name}.for: takes a list for each $variable of the name")
        ranges = {"corpus": corpora} | ranges
        for variable in variables:
            if not isinstance(ranges.get(variable), list):
                raise OrdoError(f"{origin}.{name}: add `for: {{{variable}: [...]}}`")
        for combination in product(*(ranges[variable] for variable in variables)):
            bindings = dict(zip(variables, combination, strict=True))
            new_name = _substitute(name, bindings)
            entries[new_name] = merged(entries.get(new_name), _substitute(entry, bindings))
    return entries


def _substitute(value: Any, bindings: Table) -> Any:
    """Replace each `$variable` in a value, at any depth."""
    if isinstance(value, dict):
        return {key: _substitute(item, bindings) for key, item in value.items()}
    if isinstance(value, list):
        return [_substitute(item, bindings) for item in value]
    if not isinstance(value, str):
        return value
    if _VARIABLE.fullmatch(value):
        # A variable that stands alone keeps its value's type, so that a number stays a number.
        return bindings.get(value.removeprefix("$"), value)
    return _VARIABLE.sub(lambda match: str(bindings.get(match[1], match[0])), value)


def _inherit(
    name: str, entries: Table, catalogued: Table, origin: str, heirs: tuple[str, ...] = ()
) -> Any:
    """Merge an entry into the one that it is `like`: another of its table, or the catalogue's.

    `heirs` are the entries that are waiting for this one, which it may not be like in turn.
    """
    entry = entries[name]
    if not isinstance(entry, dict) or "like" not in entry:
        return entry
    parent = str(entry["like"])
    if parent in entries and parent not in (name, *heirs):
        base = _inherit(parent, entries, catalogued, origin, (name, *heirs))
    elif parent in catalogued:
        base = catalogued[parent]
    elif parent in entries:
        raise OrdoError(f"{origin}.{name}.like: {parent} is in the end like itself")
    else:
        cure = suggest(parent, [*entries, *catalogued])
        raise OrdoError(f"{origin}.{name}.like: there is no {parent}; {cure}")
    return merged(base, {key: value for key, value in entry.items() if key != "like"})


def _add_from_catalogue(values: Table, catalogue: Table) -> None:
    """Add the models and sources that the params name and don't define."""
    # Models come first, since a model may name the source that it lies in.
    for table in ("models", "sources"):
        named = set(_named_entries(values))
        for name, entry in catalogue[table].items():
            if Key(table, name) in named:
                find_table(values, table).setdefault(name, entry)


def _named_entries(values: Table) -> Iterator[Key | None]:
    """Yield what each slot names, and the source that each model lies in, if any."""
    for table, slots in SLOTS.items():
        for entry in find_table(values, table).values():
            for slot, target in slots.items():
                yield Key(target, str(look_up(entry, slot)))
    for model in find_table(values, "models").values():
        yield source_holding(str(look_up(model, "path")))


def _fill_defaults(entry: Any, defaults: Table) -> None:
    if not isinstance(entry, dict):
        return
    for key, default in defaults.items():
        if isinstance(default, dict):
            _fill_defaults(entry.setdefault(key, {}), default)
        else:
            entry.setdefault(key, default)
