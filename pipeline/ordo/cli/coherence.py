"""`ordo coherence`: score how well each document reads as it stands."""

from collections.abc import Iterator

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
from ordo.sentences.documents.entries import Entry
from ordo.sentences.documents.settings import ReadingSettings


@with_reading_flags
def coherence(
    context: typer.Context,
    file: InputFile,
    *,
    model: OrdererFlag = None,
    as_json: JsonFlag = False,
    output: OutputFlag = None,
    skip_bad: SkipBadFlag = False,
    device: DeviceFlag = None,
    reading: ReadingSettings,
) -> None:
    """Score how well each document reads as it stands, from 0 to 1, and name its weakest join."""
    job = Job(context, output, skip_bad)
    lazy = LazyOrderer(model, device)

    def answer(batch: list[tuple[Entry, list[str]]]) -> Iterator[list[str]]:
        for entry, sentences in batch:
            score = lazy.orderer.coherence(sentences)
            weakest = score.weakest_join
            if as_json:
                yield [json_line(entry, coherence=score, weakest_join=weakest, joins=score.joins)]
                continue
            lines = [f"The document at line {entry.line} has coherence {score:.2f}."]
            if weakest:
                lines.append(f"Its weakest join, at {min(score.joins):.2f}:")
                lines += [f"{index:>4}. {sentences[index]}" for index in weakest]
            yield ["\n".join(lines) + "\n"]

    layout = JSON_LINES if as_json else Layout()
    with stream_documents(job, file, reading.as_it_stands()) as documents:
        answer_documents(job, documents, lazy, lambda entry: entry.gold, answer, layout)
