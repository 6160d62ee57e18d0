"""Faults that the user can cure, and how they reach the terminal."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ordo import shell


class OrdoError(Exception):
    """A fault in the user's input or surroundings. The message names the cause and the cure."""


def explain(error: Exception) -> str | None:
    """Say in a line what went wrong. Return None for a bug, which deserves its traceback."""
    text = str(error)
    if isinstance(error, OrdoError):
        return text
    # torch and safetensors raise their own types for these, so the text has to tell.
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in text:
        return "the disk is full; free some space (see `ordo clean` and `dvc gc`) and run again"
    if "File too large" in text:
        return "a file grew past the size that this system allows; see `ulimit -f`"
    if _out_of_memory(error):
        return (
            "out of memory; lower this run's batch_size or batch_tokens, "
            "or raise its training.accumulation"
        )
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, OSError) and error.strerror and not isinstance(error, BrokenPipeError):
        return error.strerror
    return None


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Turn whatever a damaged or incomplete model folder raises into an OrdoError."""
    try:
        yield
    except OrdoError:
        raise
    except Exception as error:
        explanation = explain(error) or f"{type(error).__name__}: {error}"
        message = f"could not load the model in {path}: {explanation.splitlines()[0].rstrip('.')}"
        if not _out_of_memory(error):
            message += f"; if it is damaged or incomplete, {download_again(path)}"
        raise OrdoError(message) from error


def download_again(path: Path, otherwise: str = "get it again") -> str:
    """Say how to replace a model's damaged file or folder.

    One in Hugging Face's cache needs a command, since the cache never downloads a file twice, even
    if its link is deleted. Any other gets the advice `otherwise`.
    """
    # The cache keeps a model's files in models--OWNER--NAME/snapshots/COMMIT.
    for snapshot in (path, *path.parents):
        repository = snapshot.parent.parent.name
        if snapshot.parent.name == "snapshots" and repository.startswith("models--"):
            name = repository.removeprefix("models--").replace("--", "/")
            files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
            file_names = [file.relative_to(snapshot).as_posix() for file in files]
            options = ["--revision", snapshot.name, "--force-download"]
            return f"run `{shell.join('hf', 'download', name, *file_names, *options)}`"
    return otherwise


def _out_of_memory(error: Exception) -> bool:
    text = str(error)
    return isinstance(error, MemoryError) or "out of memory" in text or "allocate memory" in text


@contextmanager
def plain_errors() -> Iterator[None]:
    """Log to stderr, and end a curable fault with its message and status 1."""
    logger = logging.getLogger("ordo")
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    logger.propagate = False
    try:
        level = os.environ.get("ORDO_LOG", "info")
        if level.upper() not in logging.getLevelNamesMapping():
            raise OrdoError(f"ORDO_LOG is {level!r}; use debug, info, warning or error")
        logger.setLevel(level.upper())
        yield
    except Exception as error:
        message = explain(error)
        if message is None or logger.level == logging.DEBUG:
            raise
        print(f"error: {message}", file=sys.stderr)
        raise SystemExit(1) from None
