"""What the commands that ask an orderer share, and the two that are short."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordo.cli.documents import (
    Abbreviations,
    Answer,
    Columns,
    File,
    Form,
    Header,
    Prose,
    read_documents,
)
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import DocumentFile, Entry
    from ordo.sentences.orderer import Orderer

Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="An exported folder, english, multilingual, or a Hugging Face repository. "
        "Else the workspace's best run or, outside one, english.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print an object a line.")]

logger = logging.getLogger(__name__)


def load_orderer(model: str | None) -> "Orderer":
    from ordo.cli.runs import find_parts

    parts = find_parts(model, "sentences")
    from ordo.sentences.orderer import Orderer

    for handler in logging.getLogger("ordo").handlers:
        handler.addFilter(_OnlyOnce())
    return Orderer(parts)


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


def print_record(entry: "Entry", **answer: Any) -> None:
    """With the document's line and any id, by which it can be joined to its input."""
    origin = {"line": entry.line} | ({} if entry.id is None else {"id": entry.id})
    print(json.dumps(answer | origin, ensure_ascii=False, default=str))


@contextmanager
def located(documents: "DocumentFile", entry: "Entry") -> Iterator[None]:
    """Give a fault in one document its file and line."""
    try:
        yield
    except OrdoError as error:
        raise OrdoError(f"{documents.path}:{entry.line}: {error}") from None


def insert(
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
) -> None:
    """Find a new sentence's place in each document, and print them in the file's own form."""
    from ordo.sentences.documents.fields import NoRoomError

    if not sentence.strip():
        raise OrdoError("the new sentence is empty; give it in quotation marks, before the file")
    documents = read_documents(file, prose, form, columns, header, answer, abbreviations)
    orderer = load_orderer(model)
    answers = []
    for entry in documents.entries:
        with located(documents, entry):
            found = orderer.insert(sentence, entry.gold)
        answers.append((entry, found.order.index(len(entry.gold)), found))
    if as_json:
        for entry, at, found in answers:
            print_record(entry, position=at, sentences=found.sentences, confidence=found.confidence)
        return
    try:
        print(documents.holding([x.inserting(sentence, at)] for x, at, _ in answers), end="")
    except NoRoomError as error:
        logger.warning("%s, so each document is printed a sentence a line", error)
        print("\n\n".join("\n".join(found.sentences) for *_, found in answers))


def coherence(
    file: File,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
) -> None:
    """Score how well each document reads as it stands, from 0 to 1, and name its weakest join."""
    documents = read_documents(file, prose, form, columns, header, answer, abbreviations)
    orderer = load_orderer(model)
    for entry in documents.entries:
        with located(documents, entry):
            found = orderer.coherence(entry.gold)
        if as_json:
            print_record(entry, coherence=found, weakest_join=found.weakest_join, joins=found.joins)
            continue
        print(f"The document at line {entry.line} has coherence {found:.2f}.")
        if join := found.weakest_join:
            print(f"Its weakest join, at {min(found.joins):.2f}:")
            print(*(f"{index:>4}. {entry.gold[index]}" for index in join), sep="\n")
