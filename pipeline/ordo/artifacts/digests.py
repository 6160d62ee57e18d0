"""Keys made from content."""

import hashlib
import json
from collections.abc import Container
from pathlib import Path
from typing import Any

LISTING = "training.sha256"
_UNREAD = ("test-", "test.", "submission", "counts.json", LISTING)


def digest(*values: Any) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def path_digest(path: Path) -> str:
    """A key for a file's or a folder's content, wherever it lies."""
    if path.is_file():
        return file_sha256(path)
    return digest(folder_checksums(path))


def same_weights(*models: Path) -> bool:
    weights = (sorted(folder.glob("*.safetensors")) for folder in models)
    return len({tuple(map(file_sha256, each)) for each in weights}) == 1


def folder_checksums(folder: Path, only: Container[str] | None = None) -> dict[str, str]:
    """The checksum of each file below `folder`, by its path from there."""
    files = {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*"))}
    chosen = (name for name in files if only is None or name in only)
    return {name: file_sha256(files[name]) for name in chosen if files[name].is_file()}


def training_list(folder: Path) -> str:
    """The files that training reads, as `sha256sum` lists them: test data retrains nothing."""
    names = {file.relative_to(folder).as_posix() for file in folder.rglob("*")}
    read = folder_checksums(folder, {name for name in names if not name.startswith(_UNREAD)})
    return "".join(f"{checksum}  {name}\n" for name, checksum in read.items())
