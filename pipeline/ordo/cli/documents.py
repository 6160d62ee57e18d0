"""The flags of every command that reads documents. Each is a key of `corpora` too."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import DocumentFile, DocumentStream, Entry
    from ordo.sentences.documents.settings import ReadingSettings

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

_EARLY = 1000
"""A long job is told of a likely misreading after this many documents."""

logger = logging.getLogger(__name__)


def read_documents(
    file: Path,
    prose: bool | None = None,
    form: str | None = None,
    columns: str | None = None,
    header: bool | None = None,
    answer: str | None = None,
    abbreviations: str | None = None,
) -> "DocumentFile":
    """Read a file, a pipe or `-`, and tell of anything that may be a misreading."""
    from ordo.reading import text
    from ordo.sentences.documents.readers import open_documents

    flags = reading_of(prose, form, columns, header, answer, abbreviations)
    documents = open_documents(text.File.at(file), flags).read()
    return replace(documents, records=list(watched(documents)))


def reading_of(
    prose: bool | None,
    form: str | None,
    columns: str | None,
    header: bool | None,
    answer: str | None,
    abbreviations: str | None,
) -> "ReadingSettings":
    from ordo.sentences.documents.settings import ReadingSettings

    form = form or {None: "auto", True: "prose", False: "lines"}[prose]
    flags = {"form": form, "columns": listed(columns), "header": header, "answer": answer}
    return ReadingSettings.parse(flags | {"abbreviations": listed(abbreviations)}, "the flags")


def watched(documents: "DocumentStream", may_be_empty: bool = False) -> Iterator["Entry"]:
    """Its records, with a word on anything in them that may be a misreading."""
    from ordo.reading.forms import MARKDOWN
    from ordo.sentences.documents.markers import are_initials

    count = single = 0
    named = marked = warned = False
    empty: list[str] = []
    for entry in documents.records:
        place = f"{documents.file}:{entry.line}"
        if entry.written:
            count, single = count + 1, single + (len(entry.written) == 1)
            if count == _EARLY:
                warned = _warn_of_single_sentences(documents, single, count)
            if not named and (named := bool(are_initials(entry.written))):
                cure = "if they are labels, write them as `A)`"
                logger.info("%s: the letters are read as initials; %s", place, cure)
            if not marked and (marked := any(entry.markers)):
                logger.info("%s: a list's markers and heading stay in place", place)
        elif not entry.is_fixed_text and len(empty) <= 10:
            empty.append(str(entry.line))
        yield entry
    if not count and documents.form is MARKDOWN and documents.tail.strip():
        logger.warning("%s has no plain prose, so nothing moves", documents.file)
    elif not (count or may_be_empty):
        raise OrdoError(f"{documents.file} holds no documents")
    if not warned:
        _warn_of_single_sentences(documents, single, count)
    if empty:
        shown = ", ".join(empty[:10]) + ", ..." * (len(empty) > 10)
        logger.warning("%s: no text at lines %s", documents.file, shown)


def _warn_of_single_sentences(documents: "DocumentStream", single: int, count: int) -> bool:
    from ordo.reading.forms import MARKDOWN

    # Well-formed Markdown is full of them.
    if not single or single < (1 if documents.form is MARKDOWN else 0.8) * count:
        return False
    logger.warning(
        f"{documents.file}: {single:,} of {count:,} documents have one sentence, and so "
        "no order; if the file is one document, pass --form one-document, and else see "
        "--prose, --lines and --columns"
    )
    return True


def listed(columns: str | None) -> list[str]:
    return columns.split(",") if columns else []
