"""Keys made from content."""

import hashlib
import json
from pathlib import Path
from typing import Any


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
    files = (file for file in path.rglob("*") if file.is_file())
    return digest({file.relative_to(path).as_posix(): file_sha256(file) for file in files})
