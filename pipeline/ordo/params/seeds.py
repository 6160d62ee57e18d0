"""Repeat each run that depends on chance, with other seeds."""

from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.params.nested import Table, find_table, look_up, with_value
from ordo.params.schema import Params
from ordo.params.slots import SLOTS, Key


class _Copy(NamedTuple):
    name: str
    seed: int


def add_seeds(values: Table, params: Params, count: int) -> None:
    """Give `count` seeds to each entry that has one, and copy all that is made from it.

    A copy is called NAME-seedN. One that the params already hold, by any name, is not made again.
    """
    for repeat in range(count - 1):
        for key in params.keys(*SLOTS):
            _reseed(values, params, key, repeat)


def _reseed(values: Table, params: Params, key: Key, repeat: int) -> _Copy | None:
    """Add the entry's copy for this repeat. Return None if no seed affects the entry."""
    entry = find_table(values, key.table)[key.name]
    seed = None
    for slot, named in params.named_by(key).items():
        copy = _reseed(values, params, named, repeat)
        if copy:
            entry = with_value(entry, slot, copy.name)
            seed = copy.seed
    seed_key = _seed_key(key, params.entry(key))
    if seed_key:
        # The repeats count from 0, and skip the seed that the entry itself has.
        own_seed = look_up(params.entry(key).model_dump(), seed_key)
        seed = repeat if repeat < own_seed else repeat + 1
        entry = with_value(entry, seed_key, seed)
    if seed is None:
        return None
    return _Copy(_add_copy(values, params, key, entry, seed), seed)


def _seed_key(key: Key, settings: Any) -> str | None:
    """Return the dotted key of the seed that an entry's result depends on, if it has one."""
    if key.table == "orderers":
        return "training.seed"
    if key.table == "generators" and settings.tune and settings.traits.network:
        return "training.seed"
    if key.table == "plans" and settings.strategy == "random":
        return "seed"
    if key.table == "systems.orderings" and settings.prompted:
        return "prompted.seed"
    return "seed" if getattr(settings, "class_", None) else None


def _add_copy(values: Table, params: Params, key: Key, copy: Table, seed: int) -> str:
    """Add a copy to its table unless an equal entry is there, and return the name that it has."""
    table = find_table(values, key.table)
    parse = type(params.entry(key)).model_validate
    settings = parse(copy)
    for name, entry in table.items():
        if parse(entry) == settings:
            return name
    name = f"{key.name}-seed{seed}"
    if name in table:
        raise OrdoError(f"--seeds: {key.table}.{name} is not a seed of {key.name}; rename it")
    table[name] = copy
    return name
