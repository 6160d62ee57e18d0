"""An orderer in memory, and the default one, which goes by each text's language."""

import logging
import threading
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ordo.errors import loading
from ordo.ready.find import DEFAULTS, OTHER_LANGUAGES, ready_export
from ordo.sentences.export import OrdererParts
from ordo.sentences.orderers.pairs import Scored
from ordo.sentences.orderers.scorer import PairScorer
from ordo.sentences.orderings.coherence import Coherence
from ordo.sentences.orderings.decode import Decoder
from ordo.sentences.orderings.stored import read_decoding

_SAMPLE = 2000
"""The characters that tell a text's language."""
_SURE, _ENGLISH_AT_MOST = 0.3, 0.05
"""Another language needs this chance, and English at most this share of it. A few English words
often look a little like another language, and gibberish like many."""

logger = logging.getLogger(__name__)


class Model:
    """An orderer's network and decoder."""

    def __init__(self, parts: OrdererParts, device: str | None) -> None:
        with loading(parts.run):
            self.decoding = read_decoding(parts.run)
            self.scorer = PairScorer(parts.orderer, parts.embeddings, parts.models, device)
            settings = self.decoding.settings
            self.decoder = Decoder(settings, parts.models.get(settings.language_model), device)

    def for_language_of(self, sentences: Sequence[str]) -> Self:
        return self

    def score(self, document: list[str], asked: Sequence[tuple[int, int]] | None = None) -> Scored:
        """Give a document its final pair scores. `asked` has the only pairs that matter."""
        [scored] = self.decoding.combined(self.scorer.score([document], asked))
        return scored

    def coherence(self, document: list[str]) -> Coherence:
        kind = self.decoding.settings.coherence
        if kind == "judged":
            return Coherence.judged(*self.read_as_it_stands(document))
        return Coherence.of(self._score_joins(document), whole_text=kind == "text")

    def read_as_it_stands(self, document: list[str]) -> tuple[Scored, list[NDArray[np.float32]]]:
        """Return the pair scores of the text's joins, and the judge's score of each token."""
        assert self.decoder.judge
        return self._score_joins(document), self.decoder.judge.read_through(document)

    def _score_joins(self, document: list[str]) -> Scored:
        return self.scorer.score([document], list(pairwise(range(len(document)))))[0]


class ByLanguage:
    """The default ready orderers. Each loads when the first text for it comes."""

    def __init__(self, device: str | None) -> None:
        self._device = device
        self._models: dict[str, Model] = {}
        self._lock = threading.Lock()

    def for_language_of(self, sentences: Sequence[str]) -> Model:
        if is_english(sentences):
            return self.load(DEFAULTS["sentences"])
        if OTHER_LANGUAGES not in self._models:
            logger.info("Some text is not English, so the model `%s` reads it.", OTHER_LANGUAGES)
        return self.load(OTHER_LANGUAGES)

    def load(self, name: str) -> Model:
        with self._lock:
            if name not in self._models:
                with loading(folder := ready_export(name)):
                    self._models[name] = Model(OrdererParts.of_export(folder), self._device)
            return self._models[name]


def is_english(sentences: Sequence[str]) -> bool:
    """Whether nothing shows clearly that the text is in another language."""
    # Sorted, so that the order in which the sentences come cannot choose the model.
    text = " ".join(sorted(sentence.strip() for sentence in sentences))[:_SAMPLE]
    chances = dict(_identifier().rank(text))
    del chances["zxx"]  # No language at all.
    best = max(chances.values())
    return best < _SURE or chances["en"] > _ENGLISH_AT_MOST * best


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
