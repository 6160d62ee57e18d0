"""What a preset may leave out or say once, written out as plain params.

A preset may name the catalogue's sources and models, make an entry `like` another, stand for
several entries with a `$variable` in a name, and leave out what is empty or `none`.
"""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any

from ordo.errors import OrdoError
from ordo.params.schema import Params
from ordo.params.slots import SLOTS, Key
from ordo.params.yaml import read_yaml
from ordo.settings import NONE, suggest
from ordo.sources.settings import NO_PATH

CATALOGUE = Path(__file__).with_name("catalogue.yaml")

Table = dict[str, Any]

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
        entries = _instances(table, corpora, f"{origin}: {name}")
        table.clear()
        for key in entries:
            table[key] = _inherit(key, entries, catalogue.get(name, {}), f"{origin}: {name}")
    # Models first, since one may lie in a source.
    for name in ("models", "sources"):
        table = find_table(values, name)
        named = set(_named(values))
        for key, entry in catalogue[name].items():
            if Key(name, key) in named:
                table.setdefault(key, entry)
    for name, unused in _UNUSED.items():
        for entry in find_table(values, name).values():
            _fill(entry, unused)
    return values


def find_table(values: Mapping[str, Any], name: str) -> Table:
    """The table under a dotted name, or a new, empty one if there is none."""
    found = _look_up(values, name)
    return found if isinstance(found, dict) else {}


def merged(base: Any, changes: Any) -> Any:
    """A copy of `base` with the changes, which reach into its tables key by key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return deepcopy(changes)
    return deepcopy(base) | {key: merged(base.get(key), value) for key, value in changes.items()}


def _instances(table: Table, corpora: list[str], origin: str) -> Table:
    """An entry for each value of the variables in a name. `$corpus` is by default each corpus.

    An entry whose name has come before changes that one.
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
        for chosen in product(*(ranges[variable] for variable in variables)):
            bindings = dict(zip(variables, chosen, strict=True))
            instance = _substitute(name, bindings)
            entries[instance] = merged(entries.get(instance), _substitute(entry, bindings))
    return entries


def _substitute(value: Any, bindings: Table) -> Any:
    if isinstance(value, dict):
        return {key: _substitute(item, bindings) for key, item in value.items()}
    if isinstance(value, list):
        return [_substitute(item, bindings) for item in value]
    if not isinstance(value, str):
        return value
    if _VARIABLE.fullmatch(value):  # A number stays a number.
        return bindings.get(value[1:], value)
    return _VARIABLE.sub(lambda match: str(bindings.get(match[1], match[0])), value)


def _inherit(
    name: str, entries: Table, catalogued: Table, origin: str, heirs: tuple[str, ...] = ()
) -> Any:
    """The entry over the one that it is `like`: another of its table, or else the catalogue's."""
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


def _named(values: Table) -> Iterator[Key]:
    """What the entries' slots name, and the sources that models lie in."""
    for name, slots in SLOTS.items():
        for entry in find_table(values, name).values():
            for slot, target in slots.items():
                yield Key(target, str(_look_up(entry, slot)))
    for model in find_table(values, "models").values():
        source = re.match(r"data/sources/([^/]+)", str(_look_up(model, "path")))
        if source:
            yield Key("sources", source[1])


def _fill(entry: Any, unused: Table) -> None:
    for key, value in unused.items() if isinstance(entry, dict) else ():
        if isinstance(value, dict):
            _fill(entry.setdefault(key, {}), value)
        else:
            entry.setdefault(key, value)


def _look_up(value: Any, dotted: str) -> Any:
    for part in dotted.split("."):
        value = value.get(part) if isinstance(value, Mapping) else None
    return value
