"""`ordo insert`: find the best place for a new sentence in each document."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from ordo.cli.documents import stream_documents
from ordo.cli.flags import (
    DeviceFlag,
    InputFile,
    JsonFlag,
    OrdererFlag,
    OutputFlag,
    SkipBadFlag,
    with_reading_flags,
)
from ordo.cli.jobs import JSON_LINES, Job, Layout
from ordo.cli.orderers import LazyOrderer, answer_documents, json_line
from ordo.errors import OrdoError
from ordo.reading.streams import look_ahead
from ordo.sentences.documents.entries import Entry, NoRoomError
from ordo.sentences.documents.settings import MAX_SENTENCES, ReadingSettings

_SAMPLE = 1000
"""So many documents tell whether a file's form has room for another sentence."""

logger = logging.getLogger(__name__)


@with_reading_flags
def insert(
    context: typer.Context,
    sentence: Annotated[str, typer.Argument(help="The new sentence.")],
    file: InputFile,
    *,
    model: OrdererFlag = None,
    as_json: JsonFlag = False,
    output: OutputFlag = None,
    skip_bad: SkipBadFlag = False,
    device: DeviceFlag = None,
    reading: ReadingSettings,
) -> None:
    """Find a new sentence's place in each document, and print them in the file's own form."""
    if not sentence.strip():
        raise OrdoError("the new sentence is empty; give it in quotation marks, before the file")
    job = Job(context, output, skip_bad)
    lazy = LazyOrderer(model, device)
    layout = JSON_LINES if as_json else None

    def prepare(entry: Entry) -> None:
        count = len(entry.written) + 1
        if count > MAX_SENTENCES:
            raise OrdoError(f"a document takes 1 to {MAX_SENTENCES} sentences, not {count:,}")
        fault = None if layout else _lack_of_room(entry, sentence)
        if fault:
            raise OrdoError(f"{fault.removeprefix(f'{entry.place}: ')}; pass --json")

    def answer(batch: list[tuple[Entry, None]]) -> Iterator[list[str]]:
        for entry, _ in batch:
            ordering = lazy.orderer.insert(sentence, entry.gold)
            position = ordering.order.index(len(entry.gold))
            if as_json:
                keys = {"sentences": ordering.sentences, "confidence": ordering.confidence}
                yield [json_line(entry, position=position, **keys)]
            elif layout:
                yield ["\n".join(ordering.sentences) + "\n"]
            else:
                yield [entry.inserting(sentence, position)]

    with stream_documents(job, file, reading.as_it_stands()) as documents:
        if not as_json:
            sample, records = look_ahead(documents.records, 1 if documents.file.pipe else _SAMPLE)
            documents = replace(documents, records=records)
            faults = (_lack_of_room(entry, sentence) for entry in sample if entry.written)
            if fault := next(filter(None, faults), None):
                logger.warning("%s, so each document is printed a sentence a line", fault)
                layout = Layout(between="\n")
        answer_documents(job, documents, lazy, prepare, answer, layout)


def _lack_of_room(entry: Entry, sentence: str) -> str | None:
    """Say why a document's form cannot hold one more sentence, if it cannot."""
    try:
        entry.inserting(sentence, len(entry.written))
    except NoRoomError as error:
        return str(error)
    return None
