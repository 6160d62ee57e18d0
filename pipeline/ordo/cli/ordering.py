"""What the commands that ask an orderer share, and the two that are short."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordo.cli.documents import Answer, Columns, File, Form, Header, Prose, read_documents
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


def load_orderer(model: str | None) -> "Orderer":
    from ordo.cli.runs import find_parts

    parts = find_parts(model, "sentences")
    from ordo.sentences.orderer import Orderer

    return Orderer(parts)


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
) -> None:
    """Find a new sentence's place in each document, and print that a sentence a line."""
    if not sentence.strip():
        raise OrdoError("the new sentence is empty; give it in quotation marks, before the file")
    documents = read_documents(file, prose, form, columns, header, answer)
    orderer = load_orderer(model)
    for number, entry in enumerate(documents.entries):
        with located(documents, entry):
            found = orderer.insert(sentence, entry.gold)
        if as_json:
            place = found.order.index(len(entry.gold))
            print_record(
                entry, position=place, sentences=found.sentences, confidence=found.confidence
            )
        else:
            print(*[""] * bool(number), *found.sentences, sep="\n")


def coherence(
    file: File,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
) -> None:
    """Score how well each document reads as it stands, from 0 to 1, and name its weakest join."""
    documents = read_documents(file, prose, form, columns, header, answer)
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
