"""Pins on the models that optional keys name.

DVC cannot depend on a key that an entry may leave out. So such a key carries a version or a
digest of its model, and the entry alone then tells DVC when the stage must run again.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ordo.artifacts.digests import digest
from ordo.ready.find import ready_models
from ordo.ready.verified import checksum
from ordo.settings import NONE
from ordo.sources.settings import NO_PATH

_KEYS = {
    "orderers": "start_from",
    "generators": "start_from",
    "critics": "start_from",
    "orderings": "language_model",
    "generations": "language_model",
}
_DIGEST = re.compile(r"@sha256:[0-9a-f]+$")


class Pin(NamedTuple):
    table: str
    name: str
    key: str
    value: str


def without_pins(entry: Any) -> Any:
    """An entry as its settings class takes it: the digests are for DVC alone."""
    if not isinstance(entry, dict):
        return entry
    named = (key for key in _KEYS.values() if isinstance(entry.get(key), str))
    return {**entry, **{key: _DIGEST.sub("", entry[key]) for key in named}}


def remove_pins(values: Any) -> None:
    """Take the digests off params that need not be valid, in place."""
    for table in _KEYS if isinstance(values, dict) else ():
        if isinstance(values.get(table), dict):
            values[table] = {name: without_pins(entry) for name, entry in values[table].items()}


def missing_pins(values: dict[str, Any], folder: Path) -> Iterator[Pin]:
    """Each key of valid params that lacks its pin or has an old one, with the value to write."""
    for table, key in _KEYS.items():
        for name, entry in values.get(table, {}).items():
            model = without_pins(entry).get(key)
            if model in (None, NONE):
                continue
            if key == "start_from":
                pinned = _pin_export(model, folder)
            else:
                pinned = _pin_entry(model, values["models"][model], folder)
            if pinned not in (None, entry[key]):
                yield Pin(table, name, key, str(pinned))


def add_pins(values: dict[str, Any], folder: Path) -> None:
    """Pin valid params in place, for the workspace `folder`."""
    for pin in list(missing_pins(values, folder)):
        values[pin.table][pin.name][pin.key] = pin.value


def _pin_export(name: str, folder: Path) -> str | None:
    """None for a Hugging Face repository, and for a folder that is not here."""
    export = folder / Path(name).expanduser()
    if export.is_dir():
        return _pinned(name, _checksums(export))
    ready = ready_models().get(name)
    return ready.name if ready else None


def _pin_entry(name: str, model: dict[str, Any], folder: Path) -> str | None:
    if model["path"] == NO_PATH:
        return _pinned(name, [model.get(key) for key in ("hub", "revision", "sha256")])
    files = folder / model["path"]
    return _pinned(name, _checksums(files)) if files.is_dir() else None


def _checksums(model: Path) -> dict[str, str]:
    """Of the files that Ordo may read: not its card for people, nor hidden ones such as git's."""
    files = {file.relative_to(model).as_posix(): file for file in model.rglob("*")}
    read = (name for name in files if name != "README.md" and "/." not in f"/{name}")
    return {name: checksum(files[name]) for name in read if files[name].is_file()}


def _pinned(name: str, content: Any) -> str:
    return f"{name}@sha256:{digest(content)[:12]}"
