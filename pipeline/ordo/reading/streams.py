"""Input of any size: open it to be read once through, and take its items a few at a time."""

import io
import logging
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

from ordo.errors import OrdoError
from ordo.reading.forms import form_signed
from ordo.reading.pipes import Pipe
from ordo.reading.rows import SAMPLE
from ordo.reading.text import File

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


@contextmanager
def open_stream(path: Path, on_bad: Callable[[OrdoError], None], live: bool) -> Iterator[File]:
    """Open a file, a pipe or `-`, of any size.

    With `live`, a pipe of text is read as it arrives. Any other pipe is copied to the disk first.
    """
    with ExitStack() as stack:
        source: Any
        if str(path) == "-":
            path = Path("stdin")
            source = sys.stdin.buffer
        elif path.is_dir():
            raise OrdoError(f"{path} is a folder; name a file")
        else:
            source = stack.enter_context(path.open("rb"))
            if path.is_file():
                yield File(path, on_bad=on_bad)
                return
        pipe = None
        if live and not source.isatty():
            with suppress(io.UnsupportedOperation):  # A stream in memory has no descriptor.
                pipe = Pipe(source.fileno())
        file = _live_file(path, pipe, on_bad) if pipe else None
        if file is None:
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "input"
            with copy.open("wb") as saved:
                shutil.copyfileobj(pipe or source, saved)
            file = File(path, on_bad=on_bad, copy=copy)
        yield file


def _live_file(path: Path, pipe: Pipe, on_bad: Callable[[OrdoError], None]) -> File | None:
    """Return a file that reads a pipe as it arrives, or None if it goes on in binary."""
    opening = pipe.opening()
    if pipe.ended:
        return File(path, opening, on_bad)
    whole_lines = opening[: opening.rfind(b"\n") + 1]
    file = File(path, whole_lines, on_bad, pipe)
    start = whole_lines[:100]
    if not whole_lines or file.is_zipped or b"\0" in start or form_signed(start):
        return None
    line_count = whole_lines.count(b"\n")
    if line_count < SAMPLE:
        logger.info("%s is still open, so its form is told at line %d", path, line_count)
    return file


def look_ahead(items: Iterable[Item], count: int) -> tuple[list[Item], Iterator[Item]]:
    """Return the first items, and an iterator over all of them that raises any error in turn."""
    items = iter(items)
    first, error = _take(items, count)

    def rest() -> Iterator[Item]:
        if error:
            raise error
        yield from items

    return first, chain(first, rest())


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of `size` items. The items before an error come out before it is raised."""
    if not isinstance(size, Integral) or size < 1:
        raise OrdoError(f"batch_size is {size!r:.20}; give a whole number from 1")

    def batches(remaining: Iterator[Item]) -> Iterator[list[Item]]:
        while True:
            batch, error = _take(remaining, size)
            if not batch:
                return
            yield batch
            if error:
                raise error

    return batches(iter(items))


def _take(items: Iterator[Item], count: int) -> tuple[list[Item], OrdoError | None]:
    """Take up to `count` items. An error after the first item is returned, and not raised."""
    taken = []
    try:
        for item in islice(items, count):
            taken.append(item)
    except OrdoError as error:
        if not taken:
            raise
        return taken, error
    return taken, None
