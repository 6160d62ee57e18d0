"""A trained orderer, as a library."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.errors import OrdoError, loading
from ordo.ready.find import open_export
from ordo.sentences.documents.settings import MAX_SENTENCES
from ordo.sentences.export import OrdererParts
from ordo.sentences.orderers.decoders import order_scores
from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderers.scorer import Scored, Scorer
from ordo.sentences.orderings.candidates import Candidate, find_candidates, ranked, with_opinions
from ordo.sentences.orderings.coherence import joins, mean_join
from ordo.sentences.orderings.language_model import LanguageModel
from ordo.sentences.orderings.pins import MAX_ORDERS, check_pins
from ordo.sentences.orderings.stored import read_decoding

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_TEMPERATURE = 3.0
"""Turns a difference in worth into log odds. It calibrates insertions into validation documents."""


@dataclass(frozen=True)
class Ordering:
    """One document in its predicted order."""

    sentences: list[str]
    """As they were given, first to last."""
    order: list[int]
    """Indices into the input: `sentences[k]` is `input[order[k]]`."""
    confidence: float
    """The chance that the whole order is right, as calibrated on the validation documents."""
    probabilities: list[list[float]]
    """`probabilities[i][j]` is the chance that `input[i]` comes before `input[j]`."""

    def doubtful_pairs(self, below: float = 0.75) -> list[tuple[int, int, float]]:
        """(i, j, chance) for each pair that the order has as i before j, with a chance `below`."""
        pairs = [
            (i, j, self.probabilities[i][j])
            for place, i in enumerate(self.order)
            for j in self.order[place + 1 :]
        ]
        return sorted((pair for pair in pairs if pair[2] < below), key=lambda pair: pair[2])


class Coherence(float):
    """From 0 to 1: how well a document reads in the order given."""

    joins: list[float]
    """`joins[i]` is how well sentence i leads to sentence i + 1, from 0 to 1."""

    @property
    def weakest_join(self) -> tuple[int, int] | None:
        """The indices of the two neighbours that fit worst. None for one sentence."""
        return ((i := self.joins.index(min(self.joins))), i + 1) if self.joins else None


class Orderer:
    """Puts a document's sentences in order. Get one with `Orderer.load`. Threads may share it."""

    def __init__(self, parts: OrdererParts) -> None:
        with loading(parts.run):
            self._decoding = read_decoding(parts.run)
            self._scorer = Scorer(parts.orderer, parts.embeddings, parts.models)
            folder = parts.models.get(self._decoding.settings.language_model)
            self._language_model = LanguageModel(folder) if folder else None

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """Load an exported folder, a ready model or a Hugging Face repository; else `english`."""
        folder = open_export(path, "sentences")
        with loading(folder):
            return cls(OrdererParts.of_export(folder))

    def order(
        self, sentences: Sequence[str], first: int | None = None, last: int | None = None
    ) -> Ordering:
        """Order one document. The order that its sentences come in makes no difference.

        `first` and `last` are indices of sentences that must stand there.
        """
        return self.order_batch([sentences], first, last)[0]

    def order_batch(
        self, documents: Iterable[Sequence[str]], first: int | None = None, last: int | None = None
    ) -> list[Ordering]:
        """Order many documents, faster than one by one and with the same results."""
        return [found[0] for found in self._best(documents, 1, first, last)]

    def alternatives(
        self,
        sentences: Sequence[str],
        count: int,
        first: int | None = None,
        last: int | None = None,
    ) -> list[Ordering]:
        """Up to `count` orders that read differently, best first."""
        if not isinstance(count, Integral) or not 1 <= count <= MAX_ORDERS:
            raise OrdoError(f"asked for {count!r} orders; ask for 1 to {MAX_ORDERS:,}")
        return next(self._best([sentences], count, first, last))

    def insert(self, sentence: str, sentences: Sequence[str]) -> Ordering:
        """Find a new sentence's place. The others keep their order, and it has the last index."""
        [scored] = self._scorer.score([_checked([*_checked(sentences, least=0), sentence])])
        return _insertion(scored, self._decoding.settings.adjacency_weight)

    def coherence(self, sentences: Sequence[str]) -> Coherence:
        """How well the sentences read in the order given, and where they read worst."""
        [scored] = self._scorer.score([_checked(sentences)])
        chances = joins(scored.scores, scored.places)
        result = Coherence(round(mean_join(chances), 6))
        result.joins = chances.round(6).tolist()
        return result

    def _best(
        self, documents: Iterable[Sequence[str]], count: int, first: int | None, last: int | None
    ) -> Iterator[list[Ordering]]:
        checked = list(map(_checked, documents))
        for document in checked:
            check_pins(len(document), first, last)
        for batch in self._scorer.batches(checked):
            pins = [_pinned(each.shuffle, first, last) for each in batch]
            found = [
                find_candidates(each.sentences, each.scores, self._decoding.settings, count, pinned)
                for each, pinned in zip(batch, pins, strict=True)
            ]
            if self._language_model:
                with self._scorer.lock:
                    found = with_opinions([x.sentences for x in batch], found, self._language_model)
            best = (ranked(each, self._decoding.opinion_weight)[:count] for each in found)
            yield from map(self._orderings, batch, best, pins)

    def _orderings(
        self, scored: Scored, found: list[Candidate], pinned: NDArray[np.bool_] | None
    ) -> list[Ordering]:
        """The first has the calibrated confidence, and the rest less, as they are worth less."""
        scores = scored.scores
        if pinned is not None:
            scores = PairScores(np.where(pinned, np.inf, scores.precedence), None)
        top = chance = self._decoding.calibration.confidence(scores, found[0].order)
        orderings, left = [], 1.0
        for each in found:
            chance = min(
                chance, left, top * math.exp(min(each.worth - found[0].worth, 0) / _TEMPERATURE)
            )
            orderings.append(_ordering(scored, each.order, chance))
            left -= chance
        return orderings


def _pinned(shuffle: list[int], first: int | None, last: int | None) -> NDArray[np.bool_] | None:
    """(n, n), in canonical order: where i must come before j."""
    if first is None and last is None:
        return None
    given = np.array(shuffle)
    return ((given == first)[:, None] | (given == last)) & ~np.eye(len(given), dtype=bool)


def _insertion(scored: Scored, adjacency_weight: float) -> Ordering:
    *others, new = scored.places
    # Sorted, so that a tie breaks on content.
    orders = sorted([*others[:place], new, *others[place:]] for place in range(len(others) + 1))
    worths = np.array(list(map(order_scores(scored.scores, adjacency_weight).total, orders)))
    shares = np.exp((worths - worths.max()) / _TEMPERATURE)
    return _ordering(scored, orders[worths.argmax()], 1 / shares.sum())


def _ordering(scored: Scored, decoded: list[int], confidence: float) -> Ordering:
    order, back = [scored.shuffle[index] for index in decoded], scored.places
    probabilities = scored.scores.probabilities[np.ix_(back, back)].round(4).tolist()
    sentences = [scored.given[index] for index in order]
    return Ordering(sentences, order, round(float(confidence), 4), probabilities)


def _checked(document: Sequence[str], least: int = 1) -> list[str]:
    listed = isinstance(document, Iterable) and not isinstance(document, str | bytes)
    sentences = list(document) if listed else None
    if sentences is None or not all(isinstance(sentence, str) for sentence in sentences):
        raise OrdoError("a document is a list of strings, one for each sentence; see `ordo.split`")
    if not least <= len(sentences) <= MAX_SENTENCES:
        raise OrdoError(f"a document takes 1 to {MAX_SENTENCES} sentences, not {len(sentences):,}")
    if _HALF_CHARACTER.search("".join(sentences)):
        raise OrdoError("a sentence has half a character, a lone surrogate; decode it as UTF-8")
    return sentences
