"""Rank a set's candidates by their coverage, and then by a weighted sum of scores."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ordo.concepts.generations.stored import Candidate
from ordo.concepts.words.alignment import words

_Ngrams = list[Counter[tuple[str, ...]]]
"""A sentence's n-grams, for n from 1 to 4."""

_STOCK_OPENING = re.compile(r"(A man|A woman|The man)\b")


class WeightedScorer(NamedTuple):
    weight: float
    """Its weight beside the generator's log-probability, which has 1."""
    score: Callable[[Sequence[str]], ArrayLike]
    """It gives a number for each sentence. A higher one is better."""


def stock_opening_scores(sentences: Sequence[str]) -> list[float]:
    """Return -1 for a sentence that opens as very many captions do, and 0 for any other."""
    return [-1.0 if _STOCK_OPENING.match(sentence) else 0.0 for sentence in sentences]


@dataclass(frozen=True)
class Ranker:
    scorers: Sequence[WeightedScorer] = ()
    length_penalty: float = 0.0
    agreement: float = 0.0

    def __call__(self, groups: Sequence[Sequence[Candidate]]) -> list[list[Candidate]]:
        """Return each set's candidates, best first. Each scorer reads all the sets at once."""
        contenders = list(map(_contenders, groups))
        sentences = [*chain(*contenders)]
        totals = np.zeros(len(sentences))
        for weight, score in self.scorers:
            totals += weight * np.asarray(score(sentences))
        next_total = iter(totals.tolist())
        rankings = []
        for candidates, scored in zip(groups, contenders, strict=True):
            bonuses = {sentence: next(next_total) for sentence in scored}
            rankings.append(ranked(candidates, self.length_penalty, self.agreement, bonuses))
        return rankings


def _contenders(candidates: Sequence[Candidate]) -> list[str]:
    """Return the sentences worth scoring: those with the highest coverage, if there are several."""
    highest = max((candidate.coverage for candidate in candidates), default=0)
    sentences = [candidate.sentence for candidate in candidates if candidate.coverage == highest]
    return sentences if len(sentences) > 1 else []


def ranked(
    candidates: Sequence[Candidate],
    length_penalty: float,
    agreement: float = 0.0,
    bonuses: Mapping[str, float] | None = None,
) -> list[Candidate]:
    """Return the candidates by falling coverage and, within one coverage, by falling

    (log p(y | x) + the sentence's bonus) / tokens ^ length_penalty + agreement * n-gram overlap.
    """
    bonuses = bonuses or {}
    scores = np.array(
        [
            (candidate.log_probability + bonuses.get(candidate.sentence, 0))
            / candidate.tokens**length_penalty
            for candidate in candidates
        ]
    )
    if agreement and candidates:
        ngrams = [_ngrams(candidate.sentence) for candidate in candidates]
        overlaps = np.array([[_overlap(first, second) for second in ngrams] for first in ngrams])
        scores += agreement * overlaps @ probability_shares(candidates)
    order = sorted(range(len(candidates)), key=lambda i: (-candidates[i].coverage, -scores[i]))
    return [candidates[index] for index in order]


def probability_shares(candidates: Sequence[Candidate]) -> NDArray[np.float64]:
    """Return weights that sum to 1, in proportion to each candidate's probability per token."""
    per_token = np.array([candidate.log_probability / candidate.tokens for candidate in candidates])
    weights = np.exp(per_token - per_token.max())
    return weights / weights.sum()


def _ngrams(sentence: str) -> _Ngrams:
    tokens = words(sentence)
    return [
        Counter(tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1))
        for n in range(1, 5)
    ]


def _overlap(first: _Ngrams, second: _Ngrams) -> float:
    """Return the share of n-grams that two sentences have in common, averaged over n."""
    shares = [
        (ours & theirs).total() / math.sqrt(max(ours.total() * theirs.total(), 1))
        for ours, theirs in zip(first, second, strict=True)
    ]
    return sum(shares) / len(shares)
