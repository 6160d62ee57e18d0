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

_WORDS = 15
"""A text's faults are counted for each so many words: about a sentence."""
_STALEST = 0.18
"""A sentence's freshness counts as at least this."""

# The score `text` raises the opening and each sentence's freshness to these powers. They were
# chosen among round values, on half of SummEval and on spliced validation stories.
_OPENING = 0.5
_REPETITION = 16

_JUDGED = (6.87, 1.38, 1.03, 0.41, 1.01)
"""The intercept, and the weights of `features`, from `python -m benchmarks.fit_coherence`."""
_SMOOTHING_TOKENS = 10
"""A sentence's fluency is averaged with so many tokens at the text's own mean. Otherwise a short
one, such as a greeting, would always be the least fluent."""
_FRESH_ENOUGH = 0.9
"""Good prose repeats a few word pairs, so a sentence with this freshness has no fault."""


class Coherence(float):
    """From 0 to 1: how well a document reads in the order given."""

    joins: list[float]
    """`joins[i]` is how well sentence i leads to sentence i + 1, from 0 to 1."""

    @classmethod
    def of(cls, scored: Scored, whole_text: bool) -> Self:
        """Compute the score `text` if `whole_text` is set, and else the score `joins`."""
        chances = joins(scored.scores, scored.places)
        if not whole_text:
            return cls._rounded(mean_join(chances), chances)
        words = _words(scored)
        fresh = np.maximum(freshness(words), _STALEST) ** _REPETITION
        opens = max(opening(scored.scores, scored.places[0]), _LEAST) ** _OPENING
        # A stray sentence repeats nothing, so it must count twice to lose as surely.
        belong = _both_belong(scored.scores, scored.places)
        faults = np.log([opens, *fresh, *chances, *belong]).sum()
        score = float(np.exp(faults / _length(words)))
        return cls._rounded(score, np.maximum(chances * fresh[1:], _LEAST))

    @classmethod
    def judged(cls, scored: Scored, tokens: Sequence[NDArray[np.float32]]) -> Self:
        """Compute the score `judged`: the chance that the text is sound, and not damaged."""
        intercept, *weights = _JUDGED
        score = float(sigmoid(intercept + features(scored, tokens) @ weights))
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
        if not self.joins:
            return None
        first = self.joins.index(min(self.joins))
        return first, first + 1


def features(scored: Scored, tokens: Sequence[NDArray[np.float32]]) -> NDArray[np.float64]:
    """Measure a text's fluency, joins, opening and freshness, each as a log.

    `tokens` has a judge's log probability of each token, for each sentence as given. Fluency and
    freshness are those of the worst sentence. The whole text's mean would not do for fluency,
    since a repeat is very probable, and would raise it.
    """
    every_token = np.concatenate(tokens)
    prior = _SMOOTHING_TOKENS * every_token.mean() if len(every_token) else 0.0
    fluency = min((scores.sum() + prior) / (len(scores) + _SMOOTHING_TOKENS) for scores in tokens)
    words = _words(scored)
    joined = np.log(joins(scored.scores, scored.places)).sum() / _length(words)
    opens = max(opening(scored.scores, scored.places[0]), _LEAST)
    fresh = np.clip(freshness(words).min(), _STALEST, _FRESH_ENOUGH) / _FRESH_ENOUGH
    return np.array([fluency, joined, np.log(opens), np.log(fresh)])


def _length(words: list[list[str]]) -> float:
    """Count a text's length in ordinary sentences, as at least one."""
    return max(sum(map(len, words)) / _WORDS, 1.0)


def _words(scored: Scored) -> list[list[str]]:
    return [_WORD.findall(normalise(sentence)) for sentence in scored.given]


def joins(scores: PairScores, order: list[int]) -> NDArray[np.float64]:
    """Give each of the n - 1 joins the chance that its sentences are true neighbours.

    That is against their being a random pair, if both were as likely beforehand. If the orderer
    has a pair reader, it must have read these pairs.
    """
    first = order[:-1]
    second = order[1:]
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
    """Score each join by how it compares with the other sentences that could stand there."""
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
    """Return the chance that no other sentence comes before this one."""
    if scores.adjacency is None:
        return float(np.delete(scores.probabilities[first], first).prod())
    return float(1 / (1 + np.exp(np.delete(scores.adjacency[:, first], first), dtype=float).sum()))


def freshness(sentences: Sequence[Sequence[str]]) -> NDArray[np.float64]:
    """Give each sentence the share of its word pairs that were not said just before.

    One repeat is free: good prose often has one, such as a name.
    """
    by_sentence = [list(pairwise(words)) for words in sentences]
    shares = []
    for place, pairs in enumerate(by_sentence):
        new = set(pairs).difference(*by_sentence[max(place - _MEMORY, 0) : place])
        shares.append(min((len(new) + 1) / len(pairs), 1.0) if pairs else 1.0)
    return np.array(shares)


def mean_join(chances: NDArray[np.float64]) -> float:
    """Return the joins' geometric mean, which one bad join lowers and mere length does not."""
    return float(np.exp(np.log(chances).mean())) if len(chances) else 1.0
