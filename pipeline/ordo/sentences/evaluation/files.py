"""Score files of orders against one gold file: documents, or a key of labels."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.cells import share
from ordo.reading.rows import SAMPLE
from ordo.reading.text import File, extension
from ordo.scores import Scores, compared
from ordo.sentences.documents.entries import Entry
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import ReadingSettings
from ordo.sentences.evaluation.keys import key_of, read_key
from ordo.sentences.evaluation.marking import mark
from ordo.sentences.evaluation.outside import GoldDocument, read_predicted_orders
from ordo.sentences.evaluation.responses import holds_orders, named_labels, read_responses
from ordo.sentences.evaluation.score import score_places

logger = logging.getLogger(__name__)


def score_files(
    predicted: Path,
    gold: Path,
    reading: ReadingSettings,
    indices_into: str | None = None,
    against: Sequence[Path] = (),
) -> Scores:
    """Score `predicted`, and test each file of `against` against it."""
    gold_file = File.at(gold)
    files = [File.at(path) for path in (predicted, *against)]
    if reading == ReadingSettings() and indices_into is None and holds_orders(gold_file):
        key = read_key(gold_file)
        first, *others = (mark(file, key) for file in files)
    else:
        entries = _scored_entries(gold_file, reading)
        first, *others = (_score(file, entries, reading, indices_into) for file in files)
    for path, scores in zip(against, others, strict=True):
        if len(scores.rows) != len(first.rows):
            raise OrdoError(
                f"{path} has {len(scores.rows):,} answers, and {predicted} has "
                f"{len(first.rows):,}; a paired test needs as many in each"
            )
    return compared(first, dict(zip(map(str, against), others, strict=True)), "tau")


def _scored_entries(file: File, reading: ReadingSettings) -> list[Entry]:
    """Read the documents that have an order to get wrong."""
    documents = read_document_file(file, reading)
    entries = [entry for entry in documents.entries if len(entry.written) > 1]
    if not entries:
        raise OrdoError(f"{file} has no document of two or more sentences")
    if single := len(documents.entries) - len(entries):
        logger.warning("documents of one sentence, which are not scored: %d", single)
    if empty := documents.dropped.get("no text"):
        logger.warning("records with no text, which are not scored: %d", empty)
    for entry in entries:
        exercise = entry.exercise
        if exercise and exercise.options and not exercise.answer and exercise.odd_one is None:
            raise OrdoError(f"{entry.place}: no answer; add a line such as `Answer: B`")
    return entries


def _score(
    file: File, entries: list[Entry], reading: ReadingSettings, indices_into: str | None
) -> Scores:
    """Score one file against the gold entries. It may hold labels, indices or documents."""
    gold_file = entries[0].file
    if holds_orders(file) and _holds_labels(file, entries, indices_into):
        key = key_of(entries)
        if key is None:
            raise OrdoError(
                f"{file} has labels, and {gold_file} gives no order of them; "
                "as GOLD, give a key with a line such as `C A B` for each document"
            )
        return mark(file, key)
    extensions = {extension(file.path), extension(gold_file.path)} - {""}
    if len(extensions) > 1:  # The flags about columns and headers describe only the gold file.
        form = reading.form if reading.form in ("prose", "lines") else "auto"
        reading = ReadingSettings(
            form=form, answer=reading.answer, abbreviations=reading.abbreviations
        )
    gold = [GoldDocument(entry.gold, entry.sentences, entry.id, entry.place) for entry in entries]
    orders = read_predicted_orders(file, gold, indices_into, reading)
    places = [gold_places(order, entry.gold) for order, entry in zip(orders, entries, strict=True)]
    ids = [number if entry.id is None else entry.id for number, entry in enumerate(entries, 1)]
    return score_places(places, ids, line=[entry.line for entry in entries])


def _holds_labels(file: File, entries: list[Entry], indices_into: str | None) -> bool:
    """Tell labels from indices. Numbers are labels only of exercises that show their answers."""
    lines = (named_labels(response.text)[1] for response in islice(read_responses(file), SAMPLE))
    if share(lambda labels: labels[0].isdigit(), filter(None, lines)) < 0.5:
        return True
    return indices_into is None and any(
        entry.exercise and entry.exercise.answer for entry in entries
    )
