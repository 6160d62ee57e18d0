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

_PINNED_KEYS = {
    "orderers": "start_from",
    "generators": "start_from",
    "critics": "start_from",
    "orderings": "language_model",
    "generations": "language_model",
}
_DIGEST = re.compile(r"@sha256-[0-9a-f]+$")
"""A pin has no colon, which some of DVC's YAML parsers refuse in an entry on one line."""


class MissingPin(NamedTuple):
    """A key that lacks its pin or has an old one, with the value that it should have."""

    table: str
    name: str
    key: str
    value: str


def without_pins(entry: Any) -> Any:
    """Return an entry as its settings class takes it. The digests are only for DVC."""
    if not isinstance(entry, dict):
        return entry
    entry = dict(entry)
    for key in _PINNED_KEYS.values():
        if isinstance(entry.get(key), str):
            entry[key] = _DIGEST.sub("", entry[key])
    return entry


def remove_pins(values: Any) -> None:
    """Take the digests off params in place. The params need not be valid."""
    if not isinstance(values, dict):
        return
    for table in _PINNED_KEYS:
        if isinstance(values.get(table), dict):
            values[table] = {name: without_pins(entry) for name, entry in values[table].items()}


def missing_pins(values: dict[str, Any], folder: Path) -> Iterator[MissingPin]:
    """Find the missing and old pins in valid params, for the workspace `folder`."""
    for table, key in _PINNED_KEYS.items():
        for name, entry in values.get(table, {}).items():
            model = without_pins(entry).get(key)
            if model in (None, NONE):
                continue
            if key == "start_from":
                pinned = _pin_export(model, folder)
            else:
                pinned = _pin_pretrained(model, values["models"][model], folder)
            if pinned is not None and pinned != entry[key]:
                yield MissingPin(table, name, key, pinned)


def add_pins(values: dict[str, Any], folder: Path) -> None:
    """Pin valid params in place, for the workspace `folder`."""
    for pin in list(missing_pins(values, folder)):
        values[pin.table][pin.name][pin.key] = pin.value


def _pin_export(name: str, folder: Path) -> str | None:
    """Pin a folder or a ready model. A Hugging Face repository, or an absent folder, gets None."""
    export = folder / Path(name).expanduser()
    if export.is_dir():
        return _with_digest(name, _checksums(export))
    ready = ready_models().get(name)
    return ready.name if ready else None


def _pin_pretrained(name: str, model: dict[str, Any], folder: Path) -> str | None:
    """Pin an entry of `models`. One whose folder is absent gets None."""
    if model["path"] == NO_PATH:
        return _with_digest(name, [model.get(key) for key in ("hub", "revision", "sha256")])
    files = folder / model["path"]
    return _with_digest(name, _checksums(files)) if files.is_dir() else None


def _checksums(model: Path) -> dict[str, str]:
    """Hash the files that Ordo may read: all but the model's card, and hidden ones like git's."""
    checksums = {}
    for file in model.rglob("*"):
        name = file.relative_to(model)
        hidden = any(part.startswith(".") for part in name.parts)
        if file.is_file() and not hidden and name != Path("README.md"):
            checksums[name.as_posix()] = checksum(file)
    return checksums


def _with_digest(name: str, content: Any) -> str:
    return f"{name}@sha256-{digest(content)[:12]}"
