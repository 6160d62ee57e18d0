"""What the commands that ask an orderer share, and the two that are short."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from ordo.cli.documents import (
    Abbreviations,
    Answer,
    Columns,
    File,
    Form,
    Header,
    Prose,
    reading_of,
    watched,
)
from ordo.cli.jobs import Device, Job, Layout, OutputFile, SkipBad
from ordo.cli.start import starting
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import DocumentStream, Entry
    from ordo.sentences.documents.settings import ReadingSettings
    from ordo.sentences.export import OrdererParts
    from ordo.sentences.orderer import Orderer

Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="An exported folder, english, english-large, multilingual, or a Hugging Face "
        "repository. Else the workspace's best run or, outside one, english-large for English "
        "and multilingual for other languages.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print an object a line.")]

JSON_LINES = Layout(extension=".jsonl")

Asked = TypeVar("Asked")

_AHEAD = 1000
"""The documents that tell whether a file's form has room for another sentence."""

logger = logging.getLogger(__name__)


@dataclass
class Chosen:
    """The model that a command names, found and loaded when it is first needed."""

    name: str | None
    device: str | None = None

    @cached_property
    def parts(self) -> "OrdererParts | None":
        """None for the default, which is chosen for each text."""
        with starting():
            from ordo.cli.runs import find_parts, uses_default

            if self.name is None and uses_default("sentences"):
                return None
            return find_parts(self.name, "sentences")

    @property
    def files(self) -> list[Path]:
        """All that its answers depend on."""
        from ordo.ready.find import DEFAULTS, OTHER_LANGUAGES, ready_export

        if self.parts:
            return self.parts.files
        return [ready_export(DEFAULTS["sentences"]), ready_export(OTHER_LANGUAGES)]

    @cached_property
    def orderer(self) -> "Orderer":
        for handler in logging.getLogger("ordo").handlers:
            handler.addFilter(_OnlyOnce())
        parts = self.parts
        with starting():
            from ordo.sentences.orderer import Orderer

            return Orderer(parts, self.device)


class _OnlyOnce(logging.Filter):
    """The orderer warns at each call, and a command makes one for each document."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name != "ordo.sentences.orderer":
            return True
        new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return new


def json_line(entry: "Entry", **answer: Any) -> str:
    """With the document's line and any id, by which it can be joined to its input."""
    from ordo.reading.spans import to_json

    origin = {"line": entry.line} | ({} if entry.id is None else {"id": entry.id})
    return to_json(answer | origin) + "\n"


@contextmanager
def streaming(job: Job, path: Path, reading: "ReadingSettings") -> Iterator["DocumentStream"]:
    from ordo.sentences.documents.readers import open_documents

    with job.reading(path) as file:
        documents = open_documents(file, reading, guess=False)
        yield replace(documents, records=watched(documents))


def answer_each(
    job: Job,
    documents: "DocumentStream",
    chosen: Chosen,
    prepare: Callable[["Entry"], Asked],
    answer: Callable[[list[tuple["Entry", Asked]]], Iterable[list[str]]],
    layout: Layout | None,
    most: int = 1,
) -> None:
    """`prepare` may refuse a document. With no `layout`, the answers are in the file's own form."""

    def tasks() -> Iterator[tuple[int, tuple["Entry", Any]]]:
        for entry in documents.records:
            try:
                with located(documents, entry):
                    asked = prepare(entry) if entry.written else None
            except OrdoError as error:
                documents.file.bad(error)
                continue
            if entry.written or not layout:
                yield entry.line, (entry, asked)

    def texts(batch: list[tuple["Entry", Any]]) -> Iterator[str]:
        found = iter(answer(asked) if (asked := [x for x in batch if x[0].written]) else [])
        for entry, _ in batch:
            yield from next(found) if entry.written else [entry.render([])]

    own = Layout(documents.head, documents.between, documents.tail, documents.extension)
    job.run(tasks(), texts, lambda: chosen.files, layout or own, most)


@contextmanager
def located(documents: "DocumentStream", entry: "Entry") -> Iterator[None]:
    """Give a fault in one document its file and line."""
    try:
        yield
    except OrdoError as error:
        raise OrdoError(f"{documents.file}:{entry.line}: {error}") from None


def insert(
    context: typer.Context,
    sentence: Annotated[str, typer.Argument(help="The new sentence.")],
    file: File,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
    output: OutputFile = None,
    skip_bad: SkipBad = False,
    device: Device = None,
) -> None:
    """Find a new sentence's place in each document, and print them in the file's own form."""
    from ordo.reading.streams import look_ahead
    from ordo.sentences.documents.settings import MAX_SENTENCES

    if not sentence.strip():
        raise OrdoError("the new sentence is empty; give it in quotation marks, before the file")
    job, chosen = Job(context, output, skip_bad), Chosen(model, device)
    layout = JSON_LINES if as_json else None

    def prepare(entry: "Entry") -> None:
        if (count := len(entry.written) + 1) > MAX_SENTENCES:
            raise OrdoError(f"a document takes 1 to {MAX_SENTENCES} sentences, not {count:,}")
        if not layout and (fault := _no_room(entry, sentence)):
            raise OrdoError(f"{fault.removeprefix(f'{entry.file}:{entry.line}: ')}; pass --json")

    def text(entry: "Entry") -> str:
        found = chosen.orderer.insert(sentence, entry.gold)
        at = found.order.index(len(entry.gold))
        if as_json:
            return json_line(
                entry, position=at, sentences=found.sentences, confidence=found.confidence
            )
        return "\n".join(found.sentences) + "\n" if layout else entry.inserting(sentence, at)

    reading = reading_of(prose, form, columns, header, answer or "none", abbreviations)
    with streaming(job, file, reading) as documents:
        if not as_json:
            first, records = look_ahead(documents.records, 1 if documents.file.pipe else _AHEAD)
            documents = replace(documents, records=records)
            if fault := next(filter(None, (_no_room(x, sentence) for x in first if x.written)), ""):
                logger.warning("%s, so each document is printed a sentence a line", fault)
                layout = Layout(between="\n")
        answer_each(job, documents, chosen, prepare, lambda x: ([text(y)] for y, _ in x), layout)


def _no_room(entry: "Entry", sentence: str) -> str:
    """Why its form cannot hold the sentence, if it cannot."""
    from ordo.sentences.documents.entries import NoRoomError

    try:
        entry.inserting(sentence, len(entry.written))
    except NoRoomError as error:
        return str(error)
    return ""


def coherence(
    context: typer.Context,
    file: File,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
    output: OutputFile = None,
    skip_bad: SkipBad = False,
    device: Device = None,
) -> None:
    """Score how well each document reads as it stands, from 0 to 1, and name its weakest join."""
    job, chosen = Job(context, output, skip_bad), Chosen(model, device)
    layout = JSON_LINES if as_json else Layout()

    def texts(batch: list[tuple["Entry", list[str]]]) -> Iterator[list[str]]:
        for entry, gold in batch:
            join = (found := chosen.orderer.coherence(gold)).weakest_join
            if as_json:
                yield [json_line(entry, coherence=found, weakest_join=join, joins=found.joins)]
                continue
            lines = [f"The document at line {entry.line} has coherence {found:.2f}."]
            if join:
                lines.append(f"Its weakest join, at {min(found.joins):.2f}:")
                lines += [f"{index:>4}. {gold[index]}" for index in join]
            yield ["\n".join(lines) + "\n"]

    reading = reading_of(prose, form, columns, header, answer or "none", abbreviations)
    with streaming(job, file, reading) as documents:
        answer_each(job, documents, chosen, lambda entry: entry.gold, texts, layout)
