"""`ordo generate`: write a sentence for each set of concepts."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ordo.cli.flags import (
    ColumnsFlag,
    DeviceFlag,
    HeaderFlag,
    JsonFlag,
    OutputFlag,
    SkipBadFlag,
    split_commas,
)
from ordo.cli.jobs import JSON_LINES, Job, Layout
from ordo.cli.quick_start import without_garbage_collection
from ordo.concepts.words.grammar import Tense
from ordo.errors import OrdoError
from ordo.reading.spans import to_json
from ordo.reading.text import File

if TYPE_CHECKING:
    from ordo.concepts.export import GeneratorParts
    from ordo.concepts.generations.constraints import Ban
    from ordo.concepts.generations.request import Request
    from ordo.concepts.generator import LoadedGenerator, Sentence

_LOW_SENSE = 0.6
"""On the validation sets, most sentences below this are odd."""


def generate(
    context: typer.Context,
    concepts: Annotated[
        list[str] | None,
        typer.Argument(
            help='Words, or phrases in quotation marks: dog "ice cream" lick. '
            "plant_V is a verb, and plant_N a noun."
        ),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--input", help="A file with a concept set on each line, or - for stdin."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="An exported model, `writer`, `writer-large` or a Hugging Face repository. "
            "By default, the workspace's best run, or else `writer-large`."
        ),
    ] = None,
    keep_order: Annotated[
        bool, typer.Option("--keep-order", help="Use the concepts in the order given.")
    ] = False,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, max=50, help="Up to this many for each set.")
    ] = 1,
    varied: Annotated[
        bool, typer.Option("--varied", help="Make any two differ in three words or more.")
    ] = False,
    tense: Annotated[Tense | None, typer.Option(help="The tense to write in.")] = None,
    min_words: Annotated[int | None, typer.Option(help="The fewest words in a sentence.")] = None,
    max_words: Annotated[int | None, typer.Option(help="The most words in a sentence.")] = None,
    avoid: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Ban a word in all its inflections. Repeat it for more."),
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of an exported endpoint model.")
    ] = None,
    key_variable: Annotated[
        str | None, typer.Option(metavar="NAME", help="The environment variable with its key.")
    ] = None,
    columns: ColumnsFlag = None,
    header: HeaderFlag = None,
    as_json: JsonFlag = False,
    output: OutputFlag = None,
    skip_bad: SkipBadFlag = False,
    device: DeviceFlag = None,
) -> None:
    """Write a sentence with all the given concepts."""
    if bool(concepts) == bool(file):
        raise OrdoError("give either concepts, as in `ordo generate dog ball throw`, or --input")

    from ordo.concepts.generations.constraints import Ban
    from ordo.concepts.generations.request import Request
    from ordo.concepts.sets.parsing import parse_arguments

    request = Request(count, keep_order, varied, tense, min_words, max_words, Ban.parse(avoid))

    job = Job(context, output, skip_bad, "concepts")
    lazy = _LazyGenerator(model, endpoint, key_variable, device)
    answerer = _Answerer(job, lazy, request, as_json)
    layout = JSON_LINES if as_json else Layout(between="\n" if count > 1 else "")
    if file:
        with job.open_input(file) as opened:
            tasks = _read_sets(opened, split_commas(columns), header, request.ban)
            job.run(tasks, answerer.texts, lambda: lazy.parts.files, layout)
    else:
        task = _NumberedSet(1, parse_arguments(concepts or []), {})
        request.ban.check(task.concepts, "the arguments")
        job.run([(1, task)], answerer.texts, lambda: lazy.parts.files, layout)


class _NumberedSet(NamedTuple):
    number: int
    concepts: list[str]
    origin: dict[str, object]
    """Its `line` and any `id`, if it comes from a file."""


@dataclass
class _LazyGenerator:
    """The generator that the command names. It is found and loaded when it is first needed."""

    name: str | None
    endpoint: str | None
    key_variable: str | None
    device: str | None

    @cached_property
    def parts(self) -> "GeneratorParts":
        from ordo.cli.runs import find_parts

        return find_parts(self.name, "concepts")

    @cached_property
    def model(self) -> "LoadedGenerator":
        parts = self.parts
        with without_garbage_collection():
            from ordo.concepts.generator import LoadedGenerator

            return LoadedGenerator(parts, self.endpoint, self.key_variable, self.device)


@dataclass(frozen=True)
class _Answerer:
    """It writes each set's sentences, and warns where they fall short of the request."""

    job: Job
    lazy: _LazyGenerator
    request: "Request"
    as_json: bool

    def texts(self, batch: list[_NumberedSet]) -> Iterator[str]:
        model = self.lazy.model
        from ordo.concepts.generations.search import SetTooLongError

        try:
            answers = model.answer([task.concepts for task in batch], self.request)
        except SetTooLongError as error:
            file = self.job.file
            if len(batch) > 1:  # Ask for each set alone, to find the one that is too long.
                for task in batch:
                    yield from self.texts([task])
            elif file:
                file.bad(OrdoError(f"{file}:{batch[0].origin['line']}: {error}"))
            else:
                raise
            return
        for task, sentences in zip(batch, answers, strict=True):
            for warning in self._warnings(task.concepts, sentences):
                print(f"set {task.number}: {warning}", file=sys.stderr)
            yield self._text(task, sentences)

    def _text(self, task: _NumberedSet, sentences: list["Sentence"]) -> str:
        if not self.as_json:
            return "".join(f"{written.sentence}\n" for written in sentences)
        record = asdict(sentences[0])
        if self.request.count > 1:
            record["alternatives"] = list(map(asdict, sentences[1:]))
        return to_json(record | task.origin) + "\n"

    def _warnings(self, concepts: list[str], sentences: list["Sentence"]) -> Iterator[str]:
        if sentences[0].coverage < 100:
            yield "the sentence lacks a concept"
        for rank, written in enumerate(sentences, 1):
            name = "the sentence" if rank == 1 else f"sentence {rank}"
            for fault in self.request.faults(concepts, written.sentence):
                yield f"{name} {fault}"
            if written.sense is not None and written.sense < _LOW_SENSE:
                yield f"{name} may make no sense (its sense is {written.sense:.2f})"
        if self.request.varied and len(sentences) < self.request.count:
            yield f"found only {len(sentences)} that differ"


def _read_sets(
    file: File, columns: list[str], header: bool | None, ban: "Ban"
) -> Iterator[tuple[int, _NumberedSet]]:
    """Yield each set with its line. One that holds a banned word is a bad record."""
    from ordo.concepts.sets.commongen import mended
    from ordo.concepts.sets.readers import stream_concept_sets

    for number, row in enumerate(stream_concept_sets(file, columns, header), 1):
        concepts = mended(row.concepts, row.references)
        try:
            ban.check(concepts, f"{file}:{row.line}")
        except OrdoError as error:
            file.bad(error)
            continue
        origin: dict[str, object] = {"line": row.line}
        if row.id is not None:
            origin["id"] = row.id
        yield row.line, _NumberedSet(number, concepts, origin)
