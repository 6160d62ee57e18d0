"""The judge: an untuned language model that reads whole texts."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_PASSAGE_TOKENS = 512


class Judge:
    """Threads may share it."""

    def __init__(self, folder: Path, device: str | None = None) -> None:
        from ordo.training.language_model import LanguageModel

        self._model = LanguageModel(folder, device=device)
        self._lock = threading.Lock()

    def log_probabilities(self, texts: Sequence[str]) -> list[float]:
        """Score whole texts. One that is too long gets NaN."""
        with self._lock:
            return self._model(texts)

    def count_tokens(self, text: str) -> int:
        with self._lock:
            return len(self._model.encode([text])[0])

    def read_through(self, sentences: Sequence[str]) -> list[NDArray[np.float32]]:
        """Score each sentence's tokens after the sentences before it, as log probabilities.

        A long text is read in passages, each of which starts afresh.
        """
        texts = [sentences[0].strip(), *(f" {sentence.strip()}" for sentence in sentences[1:])]
        longest = min(_PASSAGE_TOKENS, self._model.longest) - 1
        with self._lock:
            encoded = [tokens[:longest] for tokens in self._model.encode(texts)]
            passages: list[tuple[int, ...]] = [()]
            for tokens in encoded:
                if len(passages[-1]) + len(tokens) > longest:
                    passages.append(())
                passages[-1] += tokens
            read = np.concatenate(self._model.token_scores(passages))
        return np.split(read, np.cumsum([len(tokens) for tokens in encoded])[:-1])
