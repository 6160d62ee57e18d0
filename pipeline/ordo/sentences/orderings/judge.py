"""The judge: an untuned language model that scores how sentences follow each other."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordo.sentences.orderers.pairs import Scored

_OPENING = 6
"""The tokens at the start of a sentence that are scored. They show how it follows on, and the
rest added only noise on validation text."""
_PREDECESSORS = 6
"""A sentence is tried after so many others: all, in a document of up to seven."""
_SENTENCE_TOKENS = 128
_PASSAGE_TOKENS = 512


@dataclass(frozen=True)
class JudgeScores:
    gains: NDArray[np.float64]
    """(n, n): how much likelier the opening of j is after i than at the start of a text, as a log.

    An order's sum of these is, up to a constant, the log probability of all its openings.
    """
    fluency: float
    """The mean log probability of a token, with each sentence read alone."""


class Judge:
    """Threads may share it. It reads each document alone, so a batch changes nothing."""

    def __init__(self, folder: Path, device: str | None = None) -> None:
        from ordo.training.language_model import LanguageModel

        self._model = LanguageModel(folder, device=device)
        self._lock = threading.Lock()

    def log_probabilities(self, texts: Sequence[str]) -> list[float]:
        """Score whole texts. One that is too long gets NaN."""
        with self._lock:
            return self._model(texts)

    def score(self, scored: Scored) -> JudgeScores:
        """Read each sentence once, and after it the opening of each that may come next."""
        size = len(scored.sentences)
        pairs = _likely_neighbours(scored)
        with self._lock:
            alone = self._alone(scored.sentences)
            following = self._model.encode([f" {sentence}" for sentence in scored.sentences])
            joined = [alone[i] + following[j][:_OPENING] for i, j in pairs]
            read = self._model.token_scores([*alone, *joined])
        gains = np.full((size, size), np.nan)
        for (i, j), tokens in zip(pairs, read[size:], strict=True):
            gains[i, j] = tokens[len(alone[i]) :].sum() - read[j][:_OPENING].sum()
        # A pair that was passed over fits no better than the worst that was read.
        worst = np.nan_to_num(np.fmin.reduce(gains, axis=0))
        # Rounded, to hide the noise of another thread count or processor.
        return JudgeScores(np.where(np.isnan(gains), worst, gains).round(3), _mean(read[:size]))

    def fluency(self, sentences: Sequence[str]) -> float:
        """Return the mean log probability of a token, with each sentence read alone."""
        with self._lock:
            return _mean(self._model.token_scores(self._alone(sentences)))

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

    def _alone(self, sentences: Sequence[str]) -> list[tuple[int, ...]]:
        longest = min(_SENTENCE_TOKENS, self._model.longest - _OPENING - 1)
        return [tokens[:longest] for tokens in self._model.encode(sentences)]


def _likely_neighbours(scored: Scored) -> list[tuple[int, int]]:
    """List the pairs (i, j) in which i is among the likeliest to come just before j."""
    # Neighbours' expected places differ by 1, which tells even where nothing scores adjacency.
    places = scored.scores.probabilities.sum(0)
    fit = scored.scores.order_scores().adjacency - abs(places[None] - places[:, None] - 1)
    np.fill_diagonal(fit, -np.inf)
    ranked = np.argsort(-fit.round(2), axis=0, kind="stable")[: min(_PREDECESSORS, len(fit) - 1)]
    return [(i, j) for row in ranked.tolist() for j, i in enumerate(row)]


def _mean(sentences: Sequence[NDArray[np.float32]]) -> float:
    tokens = np.concatenate(sentences)
    return round(float(tokens.mean()), 3) if len(tokens) else 0.0
