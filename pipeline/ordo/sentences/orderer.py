"""A trained orderer, as a library."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from numbers import Integral, Real
from typing import Any, Self

from ordo.errors import OrdoError, loading
from ordo.reading.streams import batched
from ordo.ready.find import DEFAULTS, open_export
from ordo.ready.origins import Loadable, Origin
from ordo.sentences.documents.settings import MAX_SENTENCES
from ordo.sentences.export import OrdererParts
from ordo.sentences.model import ByLanguage, Model
from ordo.sentences.orderers.pairs import sigmoid
from ordo.sentences.orderings.coherence import Coherence
from ordo.sentences.orderings.decode import Ordering
from ordo.sentences.orderings.repairs import Finding
from ordo.sentences.orderings.settings import MAX_ORDERS, check_pins

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")

logger = logging.getLogger(__name__)


class Orderer(Loadable[Model | ByLanguage]):
    """Puts a document's sentences in order. Get one with `Orderer.load`. Threads may share it."""

    def __init__(self, parts: OrdererParts | None, device: str | None = None) -> None:
        self._model = Model(parts, device) if parts else ByLanguage(device)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None, *, device: str | None = None) -> Self:
        """Load an exported folder, a ready model or a Hugging Face repository.

        By default, English goes to `english-large`, and other languages to `multilingual`.
        """
        if not isinstance(path, str | os.PathLike | None):
            raise OrdoError(f"a model is named by a string or a path, not {path!r:.40}")
        folder = open_export(path, "sentences")
        with loading(folder):
            orderer = cls(None if path is None else OrdererParts.of_export(folder), device)
            orderer._origin = Origin.of(path, folder, device=device)
        if isinstance(orderer._model, ByLanguage):
            orderer._model.load(DEFAULTS["sentences"])
        return orderer

    def order(
        self, sentences: Sequence[str], first: int | None = None, last: int | None = None
    ) -> Ordering:
        """Order one document. The order that its sentences come in makes no difference.

        `first` and `last` are indices of sentences that must stand there.
        """
        return next(self._best([_checked_with_pins(sentences, first, last)], 1, first, last))[0]

    def order_batch(
        self, documents: Iterable[Sequence[str]], first: int | None = None, last: int | None = None
    ) -> list[Ordering]:
        """Order many documents, faster than one by one and with the same results."""
        checked = list(_checked_documents(documents, first, last))
        return [best[0] for best in self._best(checked, 1, first, last)]

    def order_stream(
        self,
        documents: Iterable[Sequence[str]],
        first: int | None = None,
        last: int | None = None,
        *,
        batch_size: int = 32,
    ) -> Iterator[Ordering]:
        """Order any number of documents lazily, taking `batch_size` of them at a time."""
        batches = batched(_checked_documents(documents, first, last), batch_size)
        return (best[0] for batch in batches for best in self._best(batch, 1, first, last))

    def alternatives(
        self,
        sentences: Sequence[str],
        count: int,
        first: int | None = None,
        last: int | None = None,
    ) -> list[Ordering]:
        """Return up to `count` orders that read differently, best first."""
        if not isinstance(count, Integral) or not 1 <= count <= MAX_ORDERS:
            raise OrdoError(f"asked for {count!r} orders; ask for 1 to {MAX_ORDERS:,}")
        return next(self._best([_checked_with_pins(sentences, first, last)], count, first, last))

    def insert(self, sentence: str, sentences: Sequence[str]) -> Ordering:
        """Find a new sentence's place. The others keep their order, and it has the last index."""
        document = _checked([*_checked(sentences, least=0), sentence])
        asked = [(other, len(document) - 1) for other in range(len(document) - 1)]
        model = self._model.for_language_of(document)
        return model.decoder.insertion(model.decoding, model.score(document, asked))

    def coherence(self, sentences: Sequence[str]) -> Coherence:
        """Score how well the sentences read in the order given, and find where they read worst."""
        document = _checked(sentences)
        _warn_of_one_sentence([document])
        return self._model.for_language_of(document).coherence(document)

    def belonging(self, sentences: Sequence[str]) -> list[float]:
        """Give each sentence the chance that it belongs with the others, in whatever order."""
        document = _checked(sentences)
        [scored] = self._model.for_language_of(document).scorer.score([document], asked=[])
        if scored.scores.belonging is None:
            raise OrdoError(
                "this orderer cannot tell a foreign sentence; use a ready one, or train with "
                "`network.splice`"
            )
        return sigmoid(scored.scores.belonging)[scored.places].tolist()

    def choose(self, sentences: Sequence[str], orders: Iterable[Sequence[int]]) -> Ordering:
        """Choose the best of some orders, each a list of indices.

        Its confidence assumes that one of them is right.
        """
        document = _checked(sentences)
        candidates = [_listed(order) or [] for order in _listed(orders) or []]
        if not candidates or not all(_is_order(order, len(document)) for order in candidates):
            last = len(document) - 1
            raise OrdoError(f"give a list of orders, each with the indices 0 to {last} once")
        model = self._model.for_language_of(document)
        scored = model.score(document)
        places = scored.places
        canonical = sorted([places[index] for index in order] for order in candidates)
        by_text = {tuple(scored.sentences[index] for index in order): order for order in canonical}
        return model.decoder.choice(model.decoding, scored, list(by_text.values()))

    def check(self, sentences: Sequence[str], threshold: float | None = None) -> list[Finding]:
        """Find the sentence that seems out of place in a text that is mostly right, if one does.

        The list has at most one finding: a sentence that reads better elsewhere, or that doesn't
        belong at all. Its confidence is over `threshold`, which by default is the model's own.
        """
        if not (threshold is None or (isinstance(threshold, Real) and 0 <= float(threshold) <= 1)):
            raise OrdoError(f"the threshold is {threshold!r:.20}; give a number from 0 to 1")
        document = _checked(sentences)
        model = self._model.for_language_of(document)
        scored = model.score(document)
        paragraph = model.decoder.paragraph(scored, order=scored.places)
        return model.decoding.checker.findings(paragraph, threshold)

    def _best(
        self, checked: list[list[str]], count: int, first: int | None, last: int | None
    ) -> Iterator[list[Ordering]]:
        _warn_of_one_sentence(checked)
        for model, documents in groupby(checked, self._model.for_language_of):
            for batch in model.scorer.batches(list(documents)):
                combined = model.decoding.combined(batch)
                for shortlist in model.decoder.shortlists(combined, count, first, last):
                    yield shortlist.orderings(model.decoding, count)


def _has_items(items: object) -> bool:
    """Whether iterating gives items, and not a text's characters or a table's keys."""
    if isinstance(items, str | bytes | Mapping) or hasattr(items, "columns"):
        return False
    return isinstance(items, Iterable) and getattr(items, "ndim", None) != 0


def _listed(items: Any) -> list[Any] | None:
    return list(items) if _has_items(items) else None


def _is_order(order: list[Any], size: int) -> bool:
    are_indices = all(isinstance(index, Integral) for index in order)
    return are_indices and sorted(order) == list(range(size))


def _checked_documents(
    documents: Iterable[Sequence[str]], first: int | None, last: int | None
) -> Iterator[list[str]]:
    def check(number: int, document: Sequence[str]) -> list[str]:
        try:
            return _checked_with_pins(document, first, last)
        except OrdoError as error:
            raise OrdoError(f"document {number}: {error}") from None

    if not _has_items(documents):
        raise OrdoError("give a list of documents, each of which is a list of sentences")
    return (check(number, document) for number, document in enumerate(documents, 1))


def _checked_with_pins(document: Sequence[str], first: int | None, last: int | None) -> list[str]:
    sentences = _checked(document)
    check_pins(len(sentences), first, last)
    return sentences


def _warn_of_one_sentence(documents: Sequence[list[str]]) -> None:
    if any(len(document) == 1 for document in documents):
        logger.warning("a document of one sentence has no order, so its score says little")


def _checked(document: Sequence[str], least: int = 1) -> list[str]:
    sentences = _listed(document)
    if sentences is None or not all(isinstance(sentence, str) for sentence in sentences):
        raise OrdoError("a document is a list of strings, one for each sentence; see `ordo.split`")
    if not least <= len(sentences) <= MAX_SENTENCES:
        raise OrdoError(f"a document takes 1 to {MAX_SENTENCES} sentences, not {len(sentences):,}")
    if _HALF_CHARACTER.search("".join(sentences)):
        raise OrdoError("a sentence has half a character, a lone surrogate; decode it as UTF-8")
    return sentences
