"""A trained orderer, as a library."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ordo.artifacts.cards import read_card
from ordo.errors import OrdoError
from ordo.permutations.canonical import canonical_order
from ordo.sentences.corpora.stored import MAX_SENTENCES
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.evaluation.confidence import Calibration
from ordo.sentences.evaluation.evaluate import DECODING
from ordo.sentences.evaluation.settings import OrderingSettings
from ordo.sentences.export import OrdererParts
from ordo.sentences.orderers.decoders import decode
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderers.predict import score_examples
from ordo.sentences.orderers.stored import load_network
from ordo.training.batches import chunks
from ordo.training.devices import processes

_DOCUMENTS_AT_ONCE = 256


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


class Orderer:
    """Puts a document's sentences in order. Get one with `Orderer.load`."""

    def __init__(self, parts: OrdererParts) -> None:
        card, device = read_card(parts.run / DECODING), processes().device
        self._decoding = OrderingSettings.parse(card.pop("settings"), str(parts.run / DECODING))
        self._calibration = Calibration(**card)
        self._network = load_network(parts.orderer, parts.models).to(device)
        self._encoders = {}
        for node, folder in parts.embeddings.items():
            settings = read_settings(folder)
            self._encoders[node] = NodeEncoder(parts.models / settings.model, settings).to(device)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Load a folder that `ordo export` wrote, onto CUDA, MPS or the CPU."""
        return cls(OrdererParts.of_export(Path(path).expanduser()))

    def order(self, sentences: Sequence[str]) -> Ordering:
        """Order one document. The order that its sentences come in makes no difference."""
        return self.order_batch([sentences])[0]

    def order_batch(self, documents: Iterable[Sequence[str]]) -> list[Ordering]:
        """Order many documents, faster than one by one and with the same results."""
        batches = chunks(list(map(_checked, documents)), _DOCUMENTS_AT_ONCE)
        return [ordering for batch in batches for ordering in self._order(batch)]

    def _order(self, documents: list[list[str]]) -> Iterator[Ordering]:
        stripped = [[sentence.strip() for sentence in document] for document in documents]
        shuffles = list(map(canonical_order, stripped))
        texts = [
            [each[k] for k in shuffle] for each, shuffle in zip(stripped, shuffles, strict=True)
        ]
        embedded = {node: encoder.embed(texts) for node, encoder in self._encoders.items()}
        examples = (
            Example(sentences, {node: each[index] for node, each in embedded.items()})
            for index, sentences in enumerate(texts)
        )
        yield from map(self._decode, documents, shuffles, score_examples(self._network, examples))

    def _decode(self, given: list[str], shuffle: list[int], scores: PairScores) -> Ordering:
        decoded = decode(scores, self._decoding.decoder, self._decoding.adjacency_weight)
        order, back = [shuffle[index] for index in decoded], np.argsort(shuffle)
        return Ordering(
            [given[index] for index in order],
            order,
            self._calibration.confidence(scores, decoded),
            scores.probabilities[np.ix_(back, back)].round(4).tolist(),
        )


def _checked(document: Sequence[str]) -> list[str]:
    sentences = None if isinstance(document, str | bytes) else list(document)
    if sentences is None or not all(isinstance(sentence, str) for sentence in sentences):
        raise OrdoError("a document is a list of strings, one for each sentence")
    if not 1 <= len(sentences) <= MAX_SENTENCES:
        raise OrdoError(f"a document takes 1 to {MAX_SENTENCES} sentences, not {len(sentences):,}")
    return sentences
