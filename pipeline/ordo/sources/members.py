"""The files inside a source that params name."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from ordo.errors import OrdoError


def _check_member(name: str) -> str:
    if not name or PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise ValueError("should name a file inside the source")
    return name


def _check_split(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """Give one message for all the types that a split may have, and check a number's range."""
    message = "should be a file of the source, a count, or a share between 0 and 1"
    if isinstance(value, dict):
        message += ", or `valid: {of_test: 0.3}` for concept sets"
        message += ", or `test: {fold: 1, of: 5}` for a corpus"
    try:
        value = validate(value)
    except ValidationError:
        raise ValueError(message) from None
    bad_count = isinstance(value, int) and value <= 0
    bad_share = isinstance(value, float) and not 0 < value < 1
    if bad_count or bad_share:
        raise ValueError(message)
    return value


Member = Annotated[str, AfterValidator(_check_member)]
"""A file's path inside a source."""

FILE_OR_PART = WrapValidator(_check_split)
"""Marks a union of files, a count (int) and a share (float)."""


def find_member(source: Path, name: str | None) -> Path:
    """Return the file `name` of a source or, with no name, its only file."""
    if name is not None and (source / name).is_file():
        return source / name
    files = _data_files(source.rglob("*"))
    if name is None and len(files) == 1:
        return files[0]
    held = ", ".join(file.relative_to(source).as_posix() for file in files[:10]) or "nothing"
    fault = f"has no file {name}" if name else "should hold one file, or params should name one"
    raise OrdoError(f"the source {source.name} {fault}; it holds {held}")


def find_members(source: Path, name: str | None) -> list[Path]:
    """List the files of a name, a folder or a pattern in a source. With no name, list all."""
    named = source / (name or "")
    try:
        matches = [named] if named.exists() else list(source.glob(name or "*"))
    except ValueError:  # The name is not a valid pattern.
        matches = []
    below = (file for match in matches for file in (match, *match.rglob("*")))
    return _data_files(below) or [find_member(source, name)]


def _data_files(paths: Iterable[Path]) -> list[Path]:
    """List the files among some paths, less the bookkeeping of Hugging Face's `save_to_disk`."""
    files = {path for path in paths if path.is_file() and path.name != "dataset_dict.json"}
    for state in [file for file in files if file.name == "state.json"]:
        with suppress(ValueError, KeyError, TypeError):
            # state.json lists the shards. Beside them may lie the caches of `Dataset.map`.
            shards = {shard["filename"] for shard in json.loads(state.read_bytes())["_data_files"]}
            files = {file for file in files if file.parent != state.parent or file.name in shards}
    return sorted(files)
