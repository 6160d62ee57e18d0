import logging
import sys
from pathlib import Path
from typing import Annotated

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
    from ordo.sentences.documents.exercises import make_exercise

    if key and key.exists() and file.exists() and key.samefile(file):
        raise OrdoError(f"{key} is the text itself; name another file for --key")
    documents = read_documents(file, prose, form, columns, header, answer, abbreviations)
    made = [(entry, make_exercise(entry.gold, seed)) for entry in documents.entries]
    if not (exercises := [exercise for _, exercise in made if exercise]):
        raise OrdoError(f"{documents.path} has no document of two different sentences")
    if left := [str(entry.line) for entry, exercise in made if not exercise]:
        shown = ", ".join(left[:10]) + ", ..." * (len(left) > 10)
        logger.warning("%s: nothing to shuffle at lines %s", documents.path, shown)
    answers = "".join(" ".join(labels) + "\n" for _, labels in exercises)
    if key:
        write_text(key, answers)
    print("\n\n".join("\n".join(lines) for lines, _ in exercises), flush=True)
    if not key:
        print(f"The key:\n{answers}", end="", file=sys.stderr)
