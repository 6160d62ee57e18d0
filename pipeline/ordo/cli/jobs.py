"""Answer a file's records as they are read: in batches, in order, and with progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

import typer

from ordo.cli.pace import Pace
from ordo.errors import OrdoError
from ordo.version import __version__

if TYPE_CHECKING:
    from ordo.cli.outputs import Output
    from ordo.reading.text import File
    from ordo.ready.find import Track

OutputFile = Annotated[
    Path | None,
    typer.Option(
        "--output", metavar="FILE", help="Write here, gzipped for .gz. Run again to resume."
    ),
]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Name each bad record on stderr, and go on.")
]
Device = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="cpu, cuda, cuda:1 or mps. Else whichever is there."),
]

Task = TypeVar("Task")

_FIRST_BATCH = 8
"""Batches double from this size, so that the first answers come soon."""


class Layout(NamedTuple):
    """What stands around the answers."""

    head: str = ""
    between: str = ""
    tail: str = ""
    extension: str = ".txt"
    """The form that the whole text has, as a file of it would be named."""


@dataclass
class Job:
    """One run of a command. A file's batches are always the same, so a resumed run's are too."""

    context: typer.Context
    output: Path | None
    skip_bad: bool
    track: "Track" = "sentences"
    file: "File | None" = None
    skipped: int = 0

    def __post_init__(self) -> None:
        if str(self.output) == "-":
            self.output = None

    @contextmanager
    def reading(self, path: Path) -> Iterator["File"]:
        from ordo.reading.streams import open_stream

        if self.output:
            from ordo.cli.outputs import refuse_overwriting, working_files

            for written in working_files(self.output):
                refuse_overwriting("--output", written, [path])
        with open_stream(path, self._bad, live=not self.output) as self.file:
            yield self.file
        if self.skip_bad:
            print(
                f"Skipped {self.skipped:,} bad record{'s' * (self.skipped != 1)}.", file=sys.stderr
            )

    def run(
        self,
        tasks: Iterable[tuple[int, Task]],
        answer: Callable[[list[Task]], Iterable[str]],
        model: Callable[[], Sequence[Path | str]],
        layout: Layout,
        most: int = 128,
    ) -> None:
        """Each task comes with its line. `model` gives the files that the answers depend on."""
        from tqdm import tqdm

        from ordo.reading.records import count_lines

        with ExitStack() as stack:
            output = None
            if self.output:
                from ordo.cli.outputs import open_output, refuse_other_form

                refuse_other_form("--output", self.output, layout.extension)
                output = stack.enter_context(open_output(self.output, self._identity(model())))
            shown = self.file is not None and sys.stderr.isatty()
            lines = cache(lambda: count_lines(self.file) if self.file else None)
            total = lines() if shown else None
            pace = Pace(self.context.params["model"], self.track)
            unit = " lines" if total else " records"
            bar = stack.enter_context(tqdm(total=total, unit=unit, disable=not shown, leave=False))
            writer, pending = _Writer(layout, output), list[tuple[int, Task]]()
            batches = 0

            def flush(whole: bool = True) -> None:
                nonlocal batches
                batch, pending[:] = pending[:], []
                if not batch:
                    return
                batches += 1
                step = max(batch[-1][0] - bar.n, 0) if total else len(batch)
                if output and batches <= output.batches:
                    bar.n = bar.initial = bar.last_print_n = bar.n + step  # No part of the rate.
                    return
                parts: list[str] = []
                try:
                    with pace.working(lambda: batch[-1][0] / (lines() or 2 * batch[-1][0])):
                        parts.extend(answer([task for _, task in batch]))
                finally:
                    with tqdm.external_write_mode():
                        writer.write(parts)
                bar.update(step)
                if output and whole:
                    output.keep(batches, writer.parts)

            if self.file and self.file.pipe:
                self.file.pipe.on_pause = flush
            try:
                for task in tasks:
                    pending.append(task)
                    if len(pending) >= min(_FIRST_BATCH << min(batches, 10), most):
                        flush()
            except OrdoError:
                flush(whole=False)
                raise
            flush()
            writer.end()

    def _bad(self, error: OrdoError) -> None:
        from tqdm import tqdm

        if not self.skip_bad:
            raise error from None
        self.skipped += 1
        tqdm.write(f"skipped: {error}", sys.stderr)

    def _identity(self, model: Sequence[Path | str]) -> dict[str, str]:
        from ordo.artifacts.digests import digest, file_sha256
        from ordo.reading.text import extension
        from ordo.ready.verified import content_key

        apart = ("file", "model", "output", "skip_bad")
        flags: dict[str, Any] = {x: y for x, y in self.context.params.items() if x not in apart}
        read = self.file and (file_sha256(self.file.source), extension(self.file.path))
        return {
            "command": str(self.context.info_name),
            "input": digest(read),
            "model": content_key(*model),
            "set of flags": digest(flags),
            "version of Ordo": __version__,
        }


class _Writer:
    def __init__(self, layout: Layout, output: "Output | None") -> None:
        self._output, self.parts = output, output.parts if output else 0
        # A line is ended at once, since its reader may be waiting.
        ends_lines = layout.between == layout.tail
        self._layout = Layout(layout.head) if ends_lines else layout
        self._ending = layout.tail * ends_lines

    def write(self, parts: list[str]) -> None:
        head, between = self._layout.head, self._layout.between
        numbered = enumerate(parts, self.parts)
        self._put("".join((between if n else head) + x + self._ending for n, x in numbered))
        self.parts += len(parts)

    def end(self) -> None:
        self._put(self._layout.head * (not self.parts) + self._layout.tail)

    def _put(self, text: str) -> None:
        if self._output:
            self._output.write(text)
        else:
            print(text, end="", flush=True)
