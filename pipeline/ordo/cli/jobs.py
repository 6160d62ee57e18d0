"""Answer a file's records as they are read: in batches, in order, and with progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import typer

from ordo.artifacts.digests import digest, file_sha256
from ordo.cli.outputs import (
    PartialOutput,
    open_output,
    refuse_other_form,
    refuse_overwriting,
    working_files,
)
from ordo.cli.pace import Pace
from ordo.errors import OrdoError
from ordo.reading.records import count_lines
from ordo.reading.streams import open_stream
from ordo.reading.text import File, extension
from ordo.version import __version__

if TYPE_CHECKING:
    from ordo.ready.find import Track

Task = TypeVar("Task")

_FIRST_BATCH = 8
"""Batches double from this size, so that the first answers come soon."""

LARGEST_BATCH = 128


class Layout(NamedTuple):
    """What stands around the answers."""

    head: str = ""
    between: str = ""
    tail: str = ""
    extension: str = ".txt"
    """The form that the whole text has, as a file of it would be named."""


JSON_LINES = Layout(extension=".jsonl")


@dataclass
class Job:
    """One run of a command. A file's batches are always the same, so a resumed run's are too."""

    context: typer.Context
    output: Path | None
    skip_bad: bool
    track: "Track" = "sentences"
    file: File | None = None
    skipped: int = 0

    def __post_init__(self) -> None:
        if str(self.output) == "-":
            self.output = None

    @contextmanager
    def open_input(self, path: Path) -> Iterator[File]:
        """Open the job's input, and at the end say how many bad records were skipped."""
        for written in working_files(self.output) if self.output else []:
            refuse_overwriting("--output", written, [path])
        with open_stream(path, self._on_bad, live=not self.output) as file:
            self.file = file
            yield file
        if self.skip_bad:
            records = "record" if self.skipped == 1 else "records"
            print(f"Skipped {self.skipped:,} bad {records}.", file=sys.stderr)

    def run(
        self,
        tasks: Iterable[tuple[int, Task]],
        answer: Callable[[list[Task]], Iterable[str]],
        model_files: Callable[[], Sequence[Path | str]],
        layout: Layout,
        largest_batch: int = LARGEST_BATCH,
    ) -> None:
        """Print or write the texts that `answer` gives for each batch of tasks.

        Each task comes with its line in the input. `model_files` gives what the answers depend on,
        and is called only for `--output`, so that no run resumes with another model.
        """
        from tqdm import tqdm

        with ExitStack() as stack:
            output = None
            if self.output:
                refuse_other_form("--output", self.output, layout.extension)
                identity = self._identity(model_files())
                output = stack.enter_context(open_output(self.output, identity))
            total_lines = cache(lambda: count_lines(self.file) if self.file else None)
            shows_bar = self.file is not None and sys.stderr.isatty()
            total = total_lines() if shows_bar else None
            unit = " lines" if total else " records"
            bar = stack.enter_context(
                tqdm(total=total, unit=unit, disable=not shows_bar, leave=False)
            )
            pace = Pace(self.context.params["model"], self.track, total_lines)
            writer = _Writer(layout, output)
            batcher = _Batcher(answer, writer, output, bar, pace, largest_batch)
            if self.file and self.file.pipe:
                self.file.pipe.on_pause = batcher.flush
            try:
                for line, task in tasks:
                    batcher.add(line, task)
            except OrdoError:
                batcher.flush(is_whole=False)
                raise
            batcher.flush()
            writer.end()

    def _on_bad(self, error: OrdoError) -> None:
        from tqdm import tqdm

        if not self.skip_bad:
            raise error from None
        self.skipped += 1
        tqdm.write(f"skipped: {error}", sys.stderr)

    def _identity(self, model_files: Sequence[Path | str]) -> dict[str, str]:
        """Return what must be the same for one run to resume another, by its name in a message."""
        from ordo.ready.verified import content_key

        may_differ = ("file", "model", "output", "skip_bad")
        flags = {
            name: value for name, value in self.context.params.items() if name not in may_differ
        }
        content = self.file and (file_sha256(self.file.source), extension(self.file.path))
        return {
            "command": str(self.context.info_name),
            "input": digest(content),
            "model": content_key(*model_files),
            "set of flags": digest(flags),
            "version of Ordo": __version__,
        }


class _Writer:
    """It sends answers to stdout or to the output file, in a layout."""

    def __init__(self, layout: Layout, output: PartialOutput | None) -> None:
        self.count = output.answers if output else 0
        self._layout = layout
        self._output = output

    def write(self, answers: list[str]) -> None:
        pieces = []
        for answer in answers:
            pieces += [self._layout.between if self.count else self._layout.head, answer]
            self.count += 1
        self._put("".join(pieces))

    def end(self) -> None:
        self._put(self._layout.tail if self.count else self._layout.head + self._layout.tail)

    def _put(self, text: str) -> None:
        if self._output:
            self._output.write(text)
        else:
            print(text, end="", flush=True)


@dataclass
class _Batcher(Generic[Task]):
    """It gathers tasks into batches, and answers those that no earlier run has."""

    answer: Callable[[list[Task]], Iterable[str]]
    writer: _Writer
    output: PartialOutput | None
    bar: Any
    pace: Pace
    largest_batch: int
    pending: list[Task] = field(default_factory=list)
    last_line: int = 0
    batch_count: int = 0

    def add(self, line: int, task: Task) -> None:
        self.pending.append(task)
        self.last_line = line
        size = min(_FIRST_BATCH * 2 ** min(self.batch_count, 10), self.largest_batch)
        if len(self.pending) >= size:
            self.flush()

    def flush(self, is_whole: bool = True) -> None:
        """Answer the pending tasks. A later run cannot resume after a batch that was cut short."""
        batch = self.pending
        if not batch:
            return
        self.pending = []
        self.batch_count += 1
        bar = self.bar
        step = max(self.last_line - bar.n, 0) if bar.total else len(batch)
        if self.output and self.batch_count <= self.output.batches:
            bar.n = bar.initial = bar.last_print_n = bar.n + step  # Leave it out of the bar's rate.
            return
        answers: list[str] = []
        try:
            with self.pace.timing(self.last_line):
                answers.extend(self.answer(batch))
        finally:  # The answers before an error are still written.
            with bar.external_write_mode():
                self.writer.write(answers)
        bar.update(step)
        if self.output and is_whole:
            self.output.checkpoint(self.batch_count, self.writer.count)
