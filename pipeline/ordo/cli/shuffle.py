"""`ordo shuffle`: make a worksheet of exercises, and its key."""

import logging
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo.artifacts.atomic import write_text
from ordo.cli.documents import list_lines, read_documents
from ordo.cli.flags import InputFile, with_reading_flags
from ordo.cli.outputs import refuse_other_form, refuse_overwriting
from ordo.errors import OrdoError
from ordo.reading.forms import MARKDOWN
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.documents.exercises.worksheets import format_key, format_sheet, make_exercise
from ordo.sentences.documents.settings import ReadingSettings

logger = logging.getLogger(__name__)


@with_reading_flags
def shuffle(
    file: InputFile,
    *,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other orders.")] = 0,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the key here, and not to stderr.")
    ] = None,
    reading: ReadingSettings,
) -> None:
    """Make an exercise of each document, and a key with the labels in their true order."""
    if key:
        if str(key) == "-" or key.is_dir():
            raise OrdoError(f"--key {key}: name a file, or leave the flag out for stderr")
        refuse_overwriting("--key", key, [file])
        refuse_other_form("--key", key, ".txt")
    documents = read_documents(file, reading)
    exercises = []
    unshuffled_lines = []
    for entry in documents.entries:
        if exercise := make_exercise(entry.gold, seed, _title(entry)):
            exercises.append(exercise)
        else:
            unshuffled_lines.append(entry.line)
    if not exercises:
        raise OrdoError(f"{documents.file} has no document of two different sentences")
    if unshuffled_lines:
        lines = list_lines(unshuffled_lines)
        logger.warning("%s: nothing to shuffle at lines %s", documents.file, lines)
    if key:
        write_text(key, format_key(exercises))
    print(format_sheet(exercises, _file_title(documents)), end="", flush=True)
    if not key:
        print(f"The key:\n{format_key(exercises)}", end="", file=sys.stderr)


def _file_title(documents: DocumentFile) -> str:
    """Return the heading that opens the file, if it has one."""
    if documents.form is MARKDOWN:
        heading = re.match(r"\s*# +(.*)", documents.file.start)
        return heading[1].strip() if heading else ""
    return documents.records[0].heading


def _title(entry: Entry) -> str:
    """Return the heading above a document, or its record's title."""
    titles = (value for name, value in entry.fields.items() if name.lower().endswith("title"))
    return " ".join(str(entry.heading or next(titles, None) or "").split())
