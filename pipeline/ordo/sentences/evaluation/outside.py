"""Read anyone's predicted orders, and match them to the gold documents."""

import logging
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ordo.errors import OrdoError
from ordo.reading.pairing import pair_by_id
from ordo.reading.text import File
from ordo.sentences.documents.entries import Entry
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import ReadingSettings
from ordo.sentences.evaluation.responses import holds_orders, named_labels, read_responses
from ordo.sentences.evaluation.score import odd_sentence

_CHOICES = (
    "--indices-into input, gold or the file that the model read "
    "(in params, `indices_into: input` or `gold`)"
)

logger = logging.getLogger(__name__)


class GoldDocument(NamedTuple):
    """A document of the test file."""

    sentences: list[str]
    """The sentences in their true order."""
    shown: list[str]
    """The sentences in the order that the test file has them."""
    id: object = None
    place: str = ""
    """Its file and line, for messages."""

    @property
    def description(self) -> str:
        return f"the document at {self.place}" if self.place else repr(self.sentences[0][:60])


def read_predicted_orders(
    predicted: Path | File,
    gold: Sequence[GoldDocument],
    indices_into: str | None = None,
    reading: ReadingSettings | None = None,
) -> list[list[str]]:
    """Return each gold document's sentences in the order that a file predicts.

    The file has the documents themselves, in any order, or indices. Those point into the `input`
    (the gold documents as shown), the `gold` order, or the documents of another file.
    """
    file = predicted if isinstance(predicted, File) else File.at(predicted)
    reading = reading or ReadingSettings()
    if not holds_orders(file):
        return _orders_of_documents(file, gold, reading)
    if indices_into is None:
        raise OrdoError(f"{file} has indices; say what they point into, with {_CHOICES}")
    return _follow_indices(file, gold, _indexed(gold, indices_into, reading))


def _orders_of_documents(
    file: File, gold: Sequence[GoldDocument], reading: ReadingSettings
) -> list[list[str]]:
    """Take the order that the sentences stand in, or the one that a field beside them gives."""

    def orders(entries: list[Entry]) -> list[list[str]]:
        return list(map(_respelt, (entry.gold for entry in entries), gold))

    entries = _matching(file, gold, reading)
    as_written = orders(entries)
    if not any(entry.fields.keys() - {"id"} for entry in entries):
        return as_written
    by_field = orders(_matching(file, gold, reading, guess=True))
    true_orders = [document.sentences for document in gold]
    shown = [document.shown for document in gold]
    if by_field == as_written or by_field != true_orders or as_written == shown:
        return by_field
    # A field such as `positions` moves with its sentences, and so stays true in a reordered file.
    if shown == true_orders:
        raise OrdoError(
            f"{file}: a field gives every true order; if it is the prediction, pass --answer "
            "order or positions, and if the sentences' own order is, pass --answer none"
        )
    logger.warning("%s: that answer is the true one, so the sentences' own order is scored", file)
    return as_written


def _matching(
    file: File, gold: Sequence[GoldDocument], reading: ReadingSettings, guess: bool = False
) -> list[Entry]:
    """Find the file's entry for each gold document, by its sentences."""
    every_entry = read_document_file(file, reading, guess).entries
    entries = [entry for entry in every_entry if len(entry.written) > 1]
    by_content: dict[tuple[str, ...], deque[Entry]] = defaultdict(deque)
    for entry in entries:
        by_content[_content(entry.sentences)].append(entry)
    matched = []
    for index, document in enumerate(gold):
        copies = by_content[_content(document.sentences)]
        if copies:
            matched.append(copies.popleft())
            continue
        if len(entries) == len(gold):
            odd = odd_sentence(_spaced(entries[index].gold), _spaced(document.sentences))
            if odd:
                raise OrdoError(
                    f"{entries[index].place} and {document.description} differ in "
                    f"{odd[:60]!r}; both files need the same documents"
                )
        raise OrdoError(
            f"{file} has {len(entries):,} documents of two or more sentences, but not "
            f"{document.description}; it needs all {len(gold):,}"
        )
    if len(entries) > len(gold) and not guess:
        logger.warning(
            "%s: other documents, which are not scored: %d", file, len(entries) - len(gold)
        )
    return matched


def _spaced(sentences: Sequence[str]) -> list[str]:
    return [" ".join(sentence.split()) for sentence in sentences]


def _content(sentences: Sequence[str]) -> tuple[str, ...]:
    """Return a key that is the same for any order and spacing of some sentences."""
    return tuple(sorted(_spaced(sentences)))


def _respelt(sentences: Sequence[str], document: GoldDocument) -> list[str]:
    """Give each sentence the spaces and line breaks that it has in the gold document."""
    spellings: dict[str, deque[str]] = defaultdict(deque)
    for spaced, sentence in zip(_spaced(document.sentences), document.sentences, strict=True):
        spellings[spaced].append(sentence)
    return [spellings[spaced].popleft() for spaced in _spaced(sentences)]


def _indexed(gold: Sequence[GoldDocument], into: str, reading: ReadingSettings) -> list[list[str]]:
    """Return the sentences that each document's indices point into."""
    if into == "gold":
        return [document.sentences for document in gold]
    if into == "input":
        if all(document.shown == document.sentences for document in gold):
            raise OrdoError(
                "the gold file is in its true order, so it is not a model's shuffled input; "
                "pass --indices-into FILE, with the file that the model read"
            )
        return [document.shown for document in gold]
    if not Path(into).exists():
        raise OrdoError(f"{into} does not exist; pass {_CHOICES}")
    entries = _matching(File.at(Path(into)), gold, reading)
    return list(map(_respelt, (entry.sentences for entry in entries), gold))


def _follow_indices(
    file: File, gold: Sequence[GoldDocument], indexed: Sequence[list[str]]
) -> list[list[str]]:
    """Put the `indexed` sentences in the order of the file's indices, which count from 0 or 1."""
    lines = [(response, *named_labels(response.text)) for response in read_responses(file)]
    first = 0 if any("0" in labels for _, _, labels in lines) else 1
    if len(lines) != len(gold):  # A document of one sentence may have a line, but is not scored.
        lines = [
            (response, name, labels) for response, name, labels in lines if labels != [str(first)]
        ]
    if len(lines) != len(gold):
        raise OrdoError(
            f"{file} has {len(lines):,} documents of two or more sentences, and the gold file "
            f"has {len(gold):,}; both files need the same documents"
        )
    ids = [name if response.id is None else response.id for response, name, _ in lines]
    paired = pair_by_id(ids, [document.id for document in gold], file)
    orders = []
    for index, document, sentences in zip(paired, gold, indexed, strict=True):
        response, _, labels = lines[index]
        expected = [str(first + place) for place in range(len(sentences))]
        if sorted(labels) != sorted(expected):
            raise OrdoError(
                f"{file}:{response.line}: expected each of {first} to {expected[-1]} once, "
                f"for {document.description}"
            )
        orders.append([sentences[int(label) - first] for label in labels])
    return orders
