"""Repeat each run that depends on chance, with other seeds."""

from typing import Any

from ordo.errors import OrdoError
from ordo.params.schema import Params
from ordo.params.shorthand import Table, find_table, merged
from ordo.params.slots import SLOTS, Key


def add_seeds(values: Table, params: Params, count: int) -> None:
    """Give `count` seeds to each entry that has one, and copy all that is made from it.

    A copy is called NAME-seedN. One that the params already hold, by any name, is not made again.
    """
    for repeat in range(count - 1):
        for key in params.keys(*SLOTS):
            _reseed(values, params, key, repeat)


def _reseed(values: Table, params: Params, key: Key, repeat: int) -> tuple[str, int] | None:
    """The name and the seed of the entry's copy in this repeat, or None if no seed changes it."""
    changes: Table = {}
    seed = None
    for slot, named in params.named_by(key).items():
        reseeded = _reseed(values, params, named, repeat)
        if reseeded:
            changes[slot], seed = reseeded
    own = _own_seed(key, params.entry(key))
    if own:
        slot, taken = own
        seed = repeat if repeat < taken else repeat + 1
        changes[slot] = seed
    return None if seed is None else (_add_copy(values, params, key, changes, seed), seed)


def _own_seed(key: Key, entry: Any) -> tuple[str, int] | None:
    """The dotted key of the seed that the entry's result depends on, and its value."""
    trained = key.table == "generators" and entry.tune and entry.traits.network
    if key.table == "orderers" or trained:
        return "training.seed", entry.training.seed
    if key.table == "systems.orderings" and entry.prompted:
        return "prompted.seed", entry.prompted.seed
    drawn = key.table == "plans" and entry.strategy == "random"
    if drawn or getattr(entry, "class_", None):
        return "seed", entry.seed
    return None


def _add_copy(values: Table, params: Params, key: Key, changes: Table, seed: int) -> str:
    """The name of the entry with these changes, which is added unless it is there."""
    table = find_table(values, key.table)
    copy = table[key.name]
    for slot, change in changes.items():
        for part in reversed(slot.split(".")):
            change = {part: change}
        copy = merged(copy, change)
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
