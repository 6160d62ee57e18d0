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
    """Say in a line what went wrong, or None if it is a bug that deserves its traceback."""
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
        known = explain(error) or f"{type(error).__name__}: {error}"
        cause = known.splitlines()[0].rstrip(".")
        cure = "" if _out_of_memory(error) else f"; if it is damaged or incomplete, {renew(path)}"
        raise OrdoError(f"could not load the model in {path}: {cause}{cure}") from error


def renew(path: Path, otherwise: str = "get it again") -> str:
    """How to replace a model's damaged file or folder.

    The Hugging Face cache never downloads a file that it holds, nor one whose link was deleted.
    """
    for folder in (path, *path.parents):
        if folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--"):
            name = "/".join(folder.parent.parent.name.split("--")[1:])
            files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
            names = (file.relative_to(folder).as_posix() for file in files)
            words = ("hf", "download", name, *names, "--revision", folder.name, "--force-download")
            return f"run `{shell.join(*words)}`"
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
