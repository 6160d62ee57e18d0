"""Match anyone's predicted orders to the gold documents. Each becomes its `gold_places`."""

import logging
import re
from collections import Counter
from pathlib import Path

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.text import read_lines
from ordo.sentences.documents.entries import DocumentFile, Entry

logger = logging.getLogger(__name__)


def compare_documents(predicted: DocumentFile, gold: DocumentFile) -> list[list[int]]:
    places = []
    mine = [entry for entry in predicted.entries if len(entry.written) > 1]
    for ours, theirs in zip(mine, _scored(gold, predicted.path, len(mine)), strict=True):
        counts = Counter(ours.gold), Counter(theirs.gold)
        if odd := [*(counts[0] - counts[1]), *(counts[1] - counts[0])]:
            raise OrdoError(
                f"{predicted.path}:{ours.line} and {gold.path}:{theirs.line} differ in "
                f"{odd[0][:60]!r}; both files need the same documents, in the same order"
            )
        places.append(gold_places(ours.gold, theirs.gold))
    return places


def compare_indices(predicted: Path, gold: DocumentFile) -> list[list[int]]:
    """Each line of `predicted` lists a document's gold positions, from 0, in predicted order."""
    rows = [(number, re.findall(r"[^\s,;\[\]]+", line)) for number, line in read_lines(predicted)]
    rows = [(number, words) for number, words in rows if words not in ([], ["0"])]
    return [
        indexed_places(words, entry.gold, f"{predicted}:{number}", f"{gold.path}:{entry.line}")
        for (number, words), entry in zip(rows, _scored(gold, predicted, len(rows)), strict=True)
    ]


def indexed_places(words: list[str], gold: list[str], place: str, origin: str = "") -> list[int]:
    if sorted(words) != sorted(map(str, range(len(gold)))):
        whose = f", for the document at {origin}" * bool(origin)
        raise OrdoError(f"{place}: expected each of 0 to {len(gold) - 1} once{whose}")
    return gold_places([gold[int(word)] for word in words], gold)


def _scored(gold: DocumentFile, predicted: object, count: int) -> list[Entry]:
    """The documents that have an order to get wrong."""
    entries = [entry for entry in gold.entries if len(entry.written) > 1]
    if not entries:
        raise OrdoError(f"{gold.path} has no document of two or more sentences")
    if count != len(entries):
        raise OrdoError(
            f"{predicted} has {count:,} documents of two or more sentences, and {gold.path} has "
            f"{len(entries):,}; both files need the same documents"
        )
    if single := len(gold.entries) - len(entries):
        logger.warning("documents of one sentence, which are not scored: %d", single)
    return entries
