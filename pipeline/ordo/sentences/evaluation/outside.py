"""Match anyone's predicted orders to the gold documents. Each becomes its `gold_places`."""

import json
import logging
import re
from collections.abc import Sequence

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.text import File
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.evaluation.labels import Line
from ordo.sentences.evaluation.score import odd_sentence

logger = logging.getLogger(__name__)


def scored_entries(gold: DocumentFile) -> list[Entry]:
    """The documents that have an order to get wrong."""
    entries = _several(gold)
    if not entries:
        raise OrdoError(f"{gold.path} has no document of two or more sentences")
    if single := len(gold.entries) - len(entries):
        logger.warning("documents of one sentence, which are not scored: %d", single)
    return entries


def is_own_json(file: File) -> bool:
    """Whether `ordo order --json` wrote it."""
    with file.bytes() as stream:
        try:
            first = json.loads(stream.readline())
        except ValueError:
            return False
    return isinstance(first, dict) and {"order", "sentences", "confidence"} <= first.keys()


def matching(documents: DocumentFile, gold: Sequence[Entry]) -> list[Entry]:
    """Its documents, which must have the gold ones' sentences."""
    mine = _several(documents)
    _require_count(documents.path, len(mine), gold)
    for ours, theirs in zip(mine, gold, strict=True):
        if (odd := odd_sentence(ours.gold, theirs.gold)) is not None:
            raise OrdoError(
                f"{ours.file}:{ours.line} and {theirs.file}:{theirs.line} differ in "
                f"{odd[:60]!r}; both files need the same documents, in the same order"
            )
    return mine


def compare_documents(predicted: DocumentFile, gold: Sequence[Entry]) -> list[list[int]]:
    pairs = zip(matching(predicted, gold), gold, strict=True)
    return [gold_places(ours.gold, theirs.gold) for ours, theirs in pairs]


def index_lines(file: File) -> list[Line]:
    """Whatever its lines hold, taken for indices, so that a fault in one can be named."""
    lines = (Line(n, None, re.findall(r"[^\s,;\[\]]+", line)) for n, line in file.lines())
    return [line for line in lines if line.labels]


def compare_indices(
    file: File, lines: Sequence[Line], gold: Sequence[Entry], indexed: Sequence[list[str]]
) -> list[list[int]]:
    """Each line lists indices, from 0, into its document's sentences as `indexed` has them."""
    lines = [line for line in lines if line.labels != ["0"]]
    _require_count(file, len(lines), gold)
    places = []
    for line, entry, sentences in zip(lines, gold, indexed, strict=True):
        place, origin = f"{file}:{line.number}", f"{entry.file}:{entry.line}"
        order = indexed_places(line.labels, sentences, place, origin)
        places.append(gold_places([sentences[index] for index in order], entry.gold))
    return places


def indexed_places(words: list[str], gold: list[str], place: str, origin: str = "") -> list[int]:
    if sorted(words) != sorted(map(str, range(len(gold)))):
        whose = f", for the document at {origin}" * bool(origin)
        raise OrdoError(f"{place}: expected each of 0 to {len(gold) - 1} once{whose}")
    return gold_places([gold[int(word)] for word in words], gold)


def _several(documents: DocumentFile) -> list[Entry]:
    return [entry for entry in documents.entries if len(entry.written) > 1]


def _require_count(predicted: File, count: int, gold: Sequence[Entry]) -> None:
    if count != len(gold):
        raise OrdoError(
            f"{predicted} has {count:,} documents of two or more sentences, and {gold[0].file} has "
            f"{len(gold):,}; both files need the same documents"
        )
