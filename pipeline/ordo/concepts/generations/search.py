"""Search over plans: which orders are worth realising, and which sentence is best."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ordo.concepts.generations.settings import SearchSettings
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.words.alignment import mentioned, words
from ordo.permutations.best import best_orders
from ordo.permutations.canonical import canonical
from ordo.permutations.scores import Matrix, OrderScores

_OWN, _GIVEN = 100.0, 0.25
"""The weights of a draft's own order and of the given plan, beside 1 for all the drafts."""


def likely_plans(
    given: Sequence[str], drafts: Sequence[Candidate], settings: SearchSettings
) -> list[list[str]]:
    """The best drafts' orders, with the concepts that they lack put where the others have them."""
    items = canonical(given)
    votes = [_precedence(mentioned(items, draft.sentence), items) for draft in drafts]
    pooled = np.tensordot(_shares(drafts), votes, 1) + _GIVEN * _precedence(given, items)
    found = []
    for rank, draft in enumerate(drafts[: settings.plans]):
        if draft.coverage == 1 and settings.realise == "incomplete":
            break
        scores = OrderScores.of(_OWN * votes[rank] + pooled)
        orders = best_orders(scores, settings.plans - rank if draft.coverage < 1 else 1)
        found += [(rank + place, place, tuple(order)) for place, order in enumerate(orders)]
    distinct = dict.fromkeys(order for _, _, order in sorted(found))
    return [[items[index] for index in order] for order in distinct][: settings.plans]


def ranked(
    candidates: Sequence[Candidate],
    length_penalty: float,
    agreement: float = 0.0,
    opinions: Mapping[str, float] | None = None,
) -> list[Candidate]:
    """Best first: by coverage, and then by likelihood, a judge's `opinions` and agreement."""
    scores = [each.log_probability + (opinions or {}).get(each.sentence, 0) for each in candidates]
    merits = np.array(scores) / [each.tokens**length_penalty for each in candidates]
    if agreement and candidates:
        grams = [_grams(each.sentence) for each in candidates]
        likeness = np.array([[_likeness(one, other) for other in grams] for one in grams])
        merits += agreement * likeness @ _shares(candidates)
    places = range(len(candidates))
    return [
        candidates[i] for i in sorted(places, key=lambda i: (-candidates[i].coverage, -merits[i]))
    ]


def _precedence(order: Sequence[str], items: Sequence[str]) -> Matrix:
    """(m, m): 1 where `order` has item i before item j."""
    places = np.array([order.index(item) if item in order else np.nan for item in items])
    return (places[:, None] < places).astype(float)


def _shares(candidates: Sequence[Candidate]) -> NDArray[np.float64]:
    """Weights that sum to 1, by probability for each token."""
    weights = np.array([each.log_probability / each.tokens for each in candidates])
    weights = np.exp(weights - weights.max())
    return weights / weights.sum()


def _grams(sentence: str) -> list[Counter[tuple[str, ...]]]:
    text = words(sentence)
    return [Counter(zip(*(text[k:] for k in range(n)), strict=False)) for n in range(1, 5)]


def _likeness(one: list[Counter[tuple[str, ...]]], other: list[Counter[tuple[str, ...]]]) -> float:
    """The share of n-grams that two sentences have in common, averaged over n."""
    pairs = zip(one, other, strict=True)
    return sum((a & b).total() / math.sqrt(max(a.total() * b.total(), 1)) for a, b in pairs) / 4
