"""What the commands that ask an orderer share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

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
