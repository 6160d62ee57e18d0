"""The flags of every command that reads documents. Each is a key of `corpora` too."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import DocumentFile

File = Annotated[Path, typer.Argument(metavar="FILE|-", help="TSV, CSV, JSON, Parquet or text.")]
Prose = Annotated[
    bool | None,
    typer.Option("--prose/--lines", help="Whether text is running prose or a sentence a line."),
]
Form = Annotated[
    str | None, typer.Option(metavar="NAME", help="The form of a public corpus, such as nsf.")
]
Columns = Annotated[
    str | None, typer.Option(metavar="A,B", help="The fields to read, if their names don't tell.")
]
Header = Annotated[
    bool | None, typer.Option("--header/--no-header", help="Whether a table's first row is names.")
]
Answer = Annotated[
    str | None,
    typer.Option(
        metavar="order|positions|none",
        help="What an answer in the file gives: the sentence at each place, or each one's place.",
    ),
]

logger = logging.getLogger(__name__)


def read_documents(
    file: Path,
    prose: bool | None = None,
    form: str | None = None,
    columns: str | None = None,
    header: bool | None = None,
    answer: str | None = None,
) -> "DocumentFile":
    """Read a file, a pipe or `-`, which must hold a document."""
    from ordo.reading import text
    from ordo.sentences.documents.readers import read_document_file
    from ordo.sentences.documents.settings import Reading

    form = form or {None: "auto", True: "prose", False: "lines"}[prose]
    flags = {"form": form, "columns": listed(columns), "header": header, "answer": answer}
    documents = read_document_file(text.File.at(file), Reading.parse(flags, "the flags"))
    if not documents.entries:
        raise OrdoError(f"{documents.path} holds no documents")
    if marked := next((each for each in documents.entries if any(each.markers)), None):
        logger.info(
            "%s:%d: a list's markers and heading stay in place", documents.path, marked.line
        )
    if empty := [str(each.line) for each in documents.records if not each.written]:
        shown = ", ".join(empty[:10]) + ", ..." * (len(empty) > 10)
        logger.warning("%s: no text at lines %s", documents.path, shown)
    return documents


def listed(columns: str | None) -> list[str]:
    return columns.split(",") if columns else []
