import logging
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from ordo.cli.outputs import refuse_other_form, refuse_overwriting
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import DocumentFile, Entry

logger = logging.getLogger(__name__)


def shuffle(
    file: File,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other orders.")] = 0,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the key here, and not to stderr.")
    ] = None,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
) -> None:
    """Make an exercise of each document, and a key with the labels in their true order."""
    from ordo.artifacts.atomic import write_text
    from ordo.sentences.documents.exercises.worksheets import (
        format_key,
        format_sheet,
        make_exercise,
    )

    if key:
        if str(key) == "-" or key.is_dir():
            raise OrdoError(f"--key {key}: name a file, or leave the flag out for stderr")
        refuse_overwriting("--key", key, [file])
        refuse_other_form("--key", key, ".txt")
    documents = read_documents(file, prose, form, columns, header, answer, abbreviations)
    made = [make_exercise(entry.gold, seed, _title(entry)) for entry in documents.entries]
    exercises = [exercise for exercise in made if exercise]
    if not exercises:
        raise OrdoError(f"{documents.file} has no document of two different sentences")
    left = [
        str(entry.line) for entry, done in zip(documents.entries, made, strict=True) if not done
    ]
    if left:
        more = ", ..." if len(left) > 10 else ""
        shown = ", ".join(left[:10]) + more
        logger.warning("%s: nothing to shuffle at lines %s", documents.file, shown)
    if key:
        write_text(key, format_key(exercises))
    print(format_sheet(exercises, _file_title(documents)), end="", flush=True)
    if not key:
        print(f"The key:\n{format_key(exercises)}", end="", file=sys.stderr)


def _file_title(documents: "DocumentFile") -> str:
    """Return the heading that opens the file, if it has one."""
    from ordo.reading.forms import MARKDOWN

    if documents.form is MARKDOWN:
        heading = re.match(r"\s*# +(.*)", documents.file.start)
        return heading[1].strip() if heading else ""
    return documents.records[0].heading


def _title(entry: "Entry") -> str:
    """Return the heading above a document, or its record's title."""
    titles = (value for name, value in entry.fields.items() if name.lower().endswith("title"))
    return " ".join(str(entry.heading or next(titles, None) or "").split())
