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
    """A file, a pipe or `-`. A pipe is copied to disk first, unless it is `live` lines of text."""
    with ExitStack() as stack:
        source: Any
        if str(path) == "-":
            path, source = Path("stdin"), sys.stdin.buffer
        elif path.is_dir():
            raise OrdoError(f"{path} is a folder; name a file")
        else:
            source = stack.enter_context(path.open("rb"))
            if path.is_file():
                yield File(path, on_bad=on_bad)
                return
        pipe = None
        with suppress(io.UnsupportedOperation):
            pipe = Pipe(source.fileno()) if live and not source.isatty() else None
        if pipe:
            opening = pipe.opening()
            if pipe.ended:
                yield File(path, opening, on_bad)
                return
            lines = opening[: opening.rfind(b"\n") + 1]
            file = File(path, lines, on_bad, pipe)
            is_binary = file.is_zipped or b"\0" in lines[:100] or form_signed(lines[:100])
            if lines and not is_binary:
                if (count := lines.count(b"\n")) < SAMPLE:
                    logger.info("%s is still open, so its form is told at line %d", path, count)
                yield file
                return
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "input"
        with copy.open("wb") as kept:
            shutil.copyfileobj(pipe or source, kept)
        yield File(path, on_bad=on_bad, copy=copy)


def look_ahead(items: Iterable[Item], count: int) -> tuple[list[Item], Iterator[Item]]:
    """The first items, and then all of them. A fault after the first waits for its turn."""
    items = iter(items)
    first, fault = _take(items, count)

    def rest() -> Iterator[Item]:
        if fault:
            raise fault
        yield from items

    return first, chain(first, rest())


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """The items before a fault come out before it is raised."""
    if not isinstance(size, Integral) or size < 1:
        raise OrdoError(f"batch_size is {size!r:.20}; give a whole number from 1")

    def batches(left: Iterator[Item]) -> Iterator[list[Item]]:
        while True:
            batch, fault = _take(left, size)
            if not batch:
                return
            yield batch
            if fault:
                raise fault

    return batches(iter(items))


def _take(items: Iterator[Item], count: int) -> tuple[list[Item], OrdoError | None]:
    taken = []
    try:
        for item in islice(items, count):
            taken.append(item)
    except OrdoError as fault:
        if not taken:
            raise
        return taken, fault
    return taken, None
