"""The flags of every command that reads documents. Each is a key of `corpora` too."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import DocumentFile

File = Annotated[
    Path, typer.Argument(metavar="FILE|-", help="Markdown, text, TSV, CSV, JSON or Parquet.")
]
Prose = Annotated[
    bool | None,
    typer.Option("--prose/--lines", help="Whether text is running prose or a sentence a line."),
]
Form = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="markdown, one-document, or a public corpus's form, such as nsf."
    ),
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
Abbreviations = Annotated[
    str | None, typer.Option(metavar="A,B", help="More words whose full stop ends no sentence.")
]

logger = logging.getLogger(__name__)


def read_documents(
    file: Path,
    prose: bool | None = None,
    form: str | None = None,
    columns: str | None = None,
    header: bool | None = None,
    answer: str | None = None,
    abbreviations: str | None = None,
    may_be_empty: bool = False,
) -> "DocumentFile":
    """Read a file, a pipe or `-`, and tell of anything that may be a misreading."""
    from ordo.reading import text
    from ordo.sentences.documents.markers import are_initials
    from ordo.sentences.documents.readers import read_document_file
    from ordo.sentences.documents.settings import Reading

    form = form or {None: "auto", True: "prose", False: "lines"}[prose]
    flags = {"form": form, "columns": listed(columns), "header": header, "answer": answer}
    flags["abbreviations"] = listed(abbreviations)
    documents = read_document_file(text.File.at(file), Reading.parse(flags, "the flags"))
    if not (documents.entries or may_be_empty):
        raise OrdoError(f"{documents.path} holds no documents")
    _warn_of_single_sentences(documents)
    if named := next((each for each in documents.entries if are_initials(each.written)), None):
        cure = "if they are labels, write them as `A)`"
        logger.info("%s:%d: the letters are read as initials; %s", documents.path, named.line, cure)
    if marked := next((each for each in documents.entries if any(each.markers)), None):
        logger.info(
            "%s:%d: a list's markers and heading stay in place", documents.path, marked.line
        )
    if empty := [str(each.line) for each in documents.records if not (each.written or each.title)]:
        shown = ", ".join(empty[:10]) + ", ..." * (len(empty) > 10)
        logger.warning("%s: no text at lines %s", documents.path, shown)
    return documents


def _warn_of_single_sentences(documents: "DocumentFile") -> None:
    entries = documents.entries
    single = sum(len(each.written) == 1 for each in entries)
    # Well-formed Markdown is full of them.
    if single and single >= (1 if documents.kind == "markdown" else 0.8) * len(entries):
        logger.warning(
            f"{documents.path}: {single:,} of {len(entries):,} documents have one sentence, and so "
            "no order; if the file is one document, pass --form one-document, and else see "
            "--prose, --lines and --columns"
        )


def listed(columns: str | None) -> list[str]:
    return columns.split(",") if columns else []
