"""Keys made from content."""

import hashlib
import json
from collections.abc import Container
from pathlib import Path
from typing import Any

LISTING = "training.sha256"
_NOT_TRAINED_ON = ("test-", "test.", "submission", "counts.json", LISTING)
"""How the names start of an artifact's files that training does not read."""


def digest(*values: Any) -> str:
    """Return the SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def path_digest(path: Path) -> str:
    """Hash the content of a file or a folder, wherever it lies."""
    if path.is_file():
        return file_sha256(path)
    return digest(folder_checksums(path))


def same_weights(*models: Path) -> bool:
    """Whether the models' folders hold the same safetensors files."""
    distinct = set()
    for model in models:
        distinct.add(tuple(file_sha256(file) for file in sorted(model.glob("*.safetensors"))))
    return len(distinct) == 1


def folder_checksums(folder: Path, only: Container[str] | None = None) -> dict[str, str]:
    """Return the checksum of each file below `folder`, by its path from there."""
    checksums = {}
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if file.is_file() and (only is None or name in only):
            checksums[name] = file_sha256(file)
    return checksums


def training_list(folder: Path) -> str:
    """List the files that training reads as `sha256sum` would, so that test data is left out."""
    names = {file.relative_to(folder).as_posix() for file in folder.rglob("*")}
    trained_on = {name for name in names if not name.startswith(_NOT_TRAINED_ON)}
    checksums = folder_checksums(folder, trained_on)
    return "".join(f"{checksum}  {name}\n" for name, checksum in checksums.items())
