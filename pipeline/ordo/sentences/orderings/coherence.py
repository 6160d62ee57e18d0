"""How well a document reads: how it opens, how each sentence leads on, and what it repeats."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.orderers.pairs import PairScores, Scored, sigmoid

_LEAST = 1e-6
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
"""A Chinese or Japanese character counts as a word."""
_MEMORY = 4
"""A sentence can repeat itself and this many before it."""
_READERS_OTHERS = 3
"""For each pair of true neighbours in a pair reader's training, about so many other pairs."""

# These were chosen among round values, on half of SummEval and on spliced validation stories.
_OPENING, _REPETITION, _STALEST = 0.5, 16, 0.18
_WORDS = 15
"""A text's faults are counted for each so many words: about a sentence."""

_JUDGED = (0.0, 1.0)
"""The intercept, and the weights of `signs`, as `python -m benchmarks.fit_coherence` fits them."""


class Coherence(float):
    """From 0 to 1: how well a document reads in the order given."""

    joins: list[float]
    """`joins[i]` is how well sentence i leads to sentence i + 1, from 0 to 1."""

    @classmethod
    def of(cls, scored: Scored, whole_text: bool) -> Self:
        chances = joins(scored.scores, scored.places)
        score = mean_join(chances)
        if whole_text:
            words = _words(scored)
            fresh = np.maximum(freshness(words), _STALEST) ** _REPETITION
            first = max(opening(scored.scores, scored.places[0]), _LEAST) ** _OPENING
            # A stray sentence repeats nothing, so it must count twice to lose as surely.
            belong = _both_belong(scored.scores, scored.places)
            faults = np.log([first, *fresh, *chances, *belong]).sum()
            chances = np.maximum(chances * fresh[1:], _LEAST)
            score = float(np.exp(faults * _WORDS / max(sum(map(len, words)), _WORDS)))
        return cls._rounded(score, chances)

    @classmethod
    def judged(cls, scored: Scored, tokens: Sequence[NDArray[np.float32]]) -> Self:
        """The chance that the text is sound, and not damaged. See `signs` for the arguments."""
        intercept, *weights = _JUDGED
        score = float(sigmoid(intercept + signs(scored, tokens) @ weights))
        fresh = np.maximum(freshness(_words(scored)), _STALEST)
        return cls._rounded(score, joins(scored.scores, scored.places) * fresh[1:])

    @classmethod
    def _rounded(cls, score: float, chances: NDArray[np.float64]) -> Self:
        result = cls(round(score, 6))
        result.joins = chances.round(6).tolist()
        return result

    @property
    def weakest_join(self) -> tuple[int, int] | None:
        """The indices of the two neighbours that fit worst. None for one sentence."""
        return ((i := self.joins.index(min(self.joins))), i + 1) if self.joins else None


def signs(scored: Scored, tokens: Sequence[NDArray[np.float32]]) -> NDArray[np.float64]:
    """Measure what tells a sound text from a damaged one, each as a log.

    `tokens` has, for each sentence as given, a judge's log probabilities of its tokens.
    """
    read = np.concatenate(tokens)
    return np.array([read.mean() if len(read) else 0.0])


def _words(scored: Scored) -> list[list[str]]:
    return [_WORD.findall(normalise(sentence)) for sentence in scored.given]


def joins(scores: PairScores, order: list[int]) -> NDArray[np.float64]:
    """(n - 1,): for each two neighbours, the chance that they are true neighbours and not a
    random pair, if both were as likely beforehand. A pair reader must have read these pairs.
    """
    first, second = order[:-1], order[1:]
    if scores.second is None:
        chances = _among_rivals(scores, first, second)
    else:
        chances = sigmoid(scores.second[1][first, second] + np.log(_READERS_OTHERS))
    return np.maximum(chances * _both_belong(scores, order), _LEAST)


def _both_belong(scores: PairScores, order: list[int]) -> NDArray[np.float64]:
    if scores.belonging is None:
        return np.ones(len(order) - 1)
    belongs = sigmoid(scores.belonging)[order]
    return np.maximum(belongs[:-1] * belongs[1:], _LEAST)


def _among_rivals(scores: PairScores, first: list[int], second: list[int]) -> NDArray[np.float64]:
    size = len(scores.precedence)
    before = scores.probabilities * ~np.eye(size, dtype=bool)
    if scores.adjacency is None:
        # Nothing stands between them.
        direct = (1 - before[first] * before.T[second]).prod(1)
    else:
        # As in training: each picks the other from all the sentences, or picks none.
        odds = np.exp(scores.adjacency.astype(np.float64)) * ~np.eye(size, dtype=bool)
        rivals = np.sqrt((1 + odds.sum(1))[first] * (1 + odds.sum(0))[second])
        direct = odds[first, second] / rivals
    chance = np.clip(direct * np.sqrt(before[first, second]), _LEAST, 1 - _LEAST)
    return chance * (size - 1) / (chance * (size - 1) + 1 - chance)


def opening(scores: PairScores, first: int) -> float:
    """The chance that no other sentence comes before this one."""
    if scores.adjacency is None:
        return float(np.delete(scores.probabilities[first], first).prod())
    return float(1 / (1 + np.exp(np.delete(scores.adjacency[:, first], first), dtype=float).sum()))


def freshness(sentences: Sequence[Sequence[str]]) -> NDArray[np.float64]:
    """(n,): from each sentence's words, the share of its pairs of neighbours that are new.

    One repeat is free: good prose often has one, such as a name.
    """
    pairs, shares = [list(pairwise(words)) for words in sentences], []
    for place, own in enumerate(pairs):
        new = set(own).difference(*pairs[max(place - _MEMORY, 0) : place])
        shares.append(min((len(new) + 1) / len(own), 1.0) if own else 1.0)
    return np.array(shares)


def mean_join(chances: NDArray[np.float64]) -> float:
    """The joins' geometric mean, which one bad join lowers and mere length does not."""
    return float(np.exp(np.log(chances).mean())) if len(chances) else 1.0
