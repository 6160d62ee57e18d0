"""Open the documents that a command is given, and tell the user of any likely misreading."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ordo.cli.jobs import Job
from ordo.errors import OrdoError
from ordo.reading.forms import MARKDOWN
from ordo.reading.text import File
from ordo.sentences.documents.entries import DocumentFile, DocumentStream, Entry
from ordo.sentences.documents.markers import are_initials
from ordo.sentences.documents.settings import ReadingSettings

_EARLY_WARNING = 1000
"""A long job is told of a likely misreading after this many documents."""

_LINES_SHOWN = 10

logger = logging.getLogger(__name__)


def read_documents(path: Path, reading: ReadingSettings | None = None) -> DocumentFile:
    """Read all of a file, a pipe or `-`."""
    from ordo.sentences.documents.readers import read_document_file

    documents = read_document_file(File.at(path), reading or ReadingSettings())
    return replace(documents, records=list(with_warnings(documents)))


@contextmanager
def stream_documents(job: Job, path: Path, reading: ReadingSettings) -> Iterator[DocumentStream]:
    """Open a job's input, to be read once through. No answer in it is guessed."""
    from ordo.sentences.documents.readers import open_documents

    with job.open_input(path) as file:
        documents = open_documents(file, reading, guess=False)
        yield replace(documents, records=with_warnings(documents))


def with_warnings(documents: DocumentStream, may_be_empty: bool = False) -> Iterator[Entry]:
    """Yield the documents' records, and say once what in them may be a misreading."""
    count = 0
    single_count = 0
    empty_lines: list[int] = []
    notes_given: set[str] = set()
    has_warned = False
    for entry in documents.records:
        if entry.written:
            count += 1
            if len(entry.written) == 1:
                single_count += 1
            if count == _EARLY_WARNING:
                has_warned = _warn_of_single_sentences(documents, single_count, count)
            note = _note_on_markers(entry)
            if note and note not in notes_given:
                notes_given.add(note)
                logger.info("%s: %s", entry.place, note)
        elif not entry.is_fixed_text and len(empty_lines) <= _LINES_SHOWN:
            empty_lines.append(entry.line)
        yield entry
    if not count and documents.form is MARKDOWN and documents.tail.strip():
        logger.warning("%s has no plain prose, so nothing moves", documents.file)
    elif not (count or may_be_empty):
        raise OrdoError(f"{documents.file} holds no documents")
    if not has_warned:
        _warn_of_single_sentences(documents, single_count, count)
    if empty_lines:
        logger.warning("%s: no text at lines %s", documents.file, list_lines(empty_lines))


def list_lines(lines: Sequence[int]) -> str:
    """List the first few line numbers, for a message."""
    shown = ", ".join(map(str, lines[:_LINES_SHOWN]))
    return f"{shown}, ..." if len(lines) > _LINES_SHOWN else shown


def _note_on_markers(entry: Entry) -> str | None:
    if are_initials(entry.written):
        return "the letters are read as initials; if they are labels, write them as `A)`"
    if any(entry.markers) and not (entry.exercise and entry.exercise.keeps_labels):
        return "a list's markers and heading stay in place"
    return None


def _warn_of_single_sentences(documents: DocumentStream, single_count: int, count: int) -> bool:
    """Warn if most documents have one sentence, and return whether it did."""
    # Sound Markdown is full of short paragraphs.
    share_needed = 1 if documents.form is MARKDOWN else 0.8
    if not single_count or single_count < share_needed * count:
        return False
    logger.warning(
        f"{documents.file}: {single_count:,} of {count:,} documents have one sentence, and so "
        "no order; if the file is one document, pass --form one-document, and else see "
        "--prose, --lines and --columns"
    )
    return True
