"""The smallest repair of a paragraph that is mostly right: one sentence to move, or a stray one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ordo.sentences.orderers.pairs import PairScores, sigmoid

FALSE_ALARMS = 0.05
"""The most of each kind's well-ordered paragraphs that get a finding by default."""
_STRAY_ALARMS = 0.01
"""The part of that which a sentence that doesn't belong may take."""
_DAMAGES, _FITTED, _FITTED_SIZE = 4, 2000, 40
"""Each document is damaged so often. The fit takes so many, of at most so many sentences."""

Floats = NDArray[np.float64]
Paragraph = tuple[PairScores, list[int]]
"""Pair scores, and the order in which the sentences stand."""


@dataclass(frozen=True)
class Finding:
    """A sentence that seems out of place."""

    index: int
    place: int | None
    """The index at which it reads better. None if it doesn't seem to belong at all."""
    confidence: float
    """The chance that this is right, if half of all paragraphs have a sentence out of place."""


def moved(order: Sequence[int], index: int, place: int) -> list[int]:
    items = list(order)
    items.insert(place, items.pop(index))
    return items


def moves(scores: PairScores, order: Sequence[int]) -> tuple[NDArray[np.int64], Floats]:
    """The (n - 1)^2 orders that are one move away, as (index, place), and their features.

    These are 1, log n, whether neighbours swap, and the gains in precedence and in adjacency, both
    as they are and against how sure the model is of the whole paragraph. A raw gain alone would
    mean too much in a kind of text that the model knows well, and too little in any other.
    """
    size, worth = len(order), scores.worth()
    before, after = (each[np.ix_(order, order)] for each in (worth.precedence, worth.adjacency))
    # Sentence i goes into the gap before sentence g. A swap of neighbours counts once.
    steps = np.arange(size + 1) - np.arange(size)[:, None]
    i, g = np.nonzero(abs(steps) > 1)
    passed = np.pad((before - before.T).cumsum(1), ((0, 0), (1, 0)))
    precedence, joins = passed[i, i] - passed[i, g], np.pad(after, 1)
    taken_out = joins[i, i + 2] - joins[i, i + 1] - joins[i + 1, i + 2]
    adjacency = taken_out + joins[g, i + 1] + joins[i + 1, g + 1] - joins[g, g + 1]
    pairs = ~np.eye(size, dtype=bool)
    relative = (
        precedence / (abs(before[pairs]).mean() + 0.1),
        adjacency / (after[pairs].std() + 0.1),
    )
    ones = np.ones(len(i))
    features = [ones, ones * np.log(size), g == i + 2, precedence, adjacency, *relative]
    return np.stack([i, g - (g > i)], 1), np.stack(features, 1)


@dataclass(frozen=True)
class Checker:
    """The defaults serve an export that has no fit of its own. They suit `english@1`."""

    weights: Sequence[float] = (0.65, -2.25, 0.63, 0.17, 0.14, 0.05, 0.42)
    """From a move's features to its log odds against leaving the paragraph as it is."""
    line: Sequence[float] = (-1.0, 1.0)
    """From the best move's log odds to those of its being right: an intercept and a slope."""
    threshold: float = 0.5
    stray: float = -2.5
    """A sentence is reported if its log odds of belonging are under this."""

    def findings(self, paragraph: Paragraph, threshold: float | None = None) -> list[Finding]:
        """At most one, with a confidence over the threshold."""
        least = self.threshold if threshold is None else threshold
        found = (self._stray(paragraph), self._move(paragraph))
        return [each for each in found if each and each.confidence > least][:1]

    @classmethod
    def fit(cls, kinds: Sequence[Sequence[Paragraph]]) -> Self:
        """On well-ordered paragraphs of each kind, and the same with a sentence moved at random."""
        pool = [each for kind in kinds for each in kind if len(each[1]) <= _FITTED_SIZE]
        checker = cls()._weighed(pool[:: len(pool) // _FITTED + 1]) if pool else cls()
        strays = (_limit([-_least_belonging(x) for x in kind], _STRAY_ALARMS) for kind in kinds)
        checker = replace(checker, stray=min(cls.stray, -max(strays)))

        def alarm(paragraph: Paragraph) -> float:
            found = checker._move(paragraph)
            return 1.0 if checker._stray(paragraph) else found.confidence if found else 0.0

        limits = (_limit(list(map(alarm, kind)), FALSE_ALARMS) for kind in kinds)
        return replace(checker, threshold=max(limits))

    def rates(self, paragraphs: Sequence[Paragraph]) -> dict[str, float]:
        """The percentages of these that get a finding, and that it restores after a random move."""
        repeats = min(_DAMAGES, _FITTED // len(paragraphs) + 1)
        restored = [
            [(x.index, x.place) for x in self.findings(damaged)] == [repair]
            for damaged, repair in _damaged(paragraphs, repeats)
        ]
        alarms = [bool(self.findings(each)) for each in paragraphs]
        shares = {"false_alarms": np.mean(alarms), "restored": np.mean(restored)}
        return {name: round(100 * float(share), 2) for name, share in shares.items()}

    def _move(self, paragraph: Paragraph) -> Finding | None:
        if len(paragraph[1]) < 2:
            return None
        found, features = moves(*paragraph)
        odds = features @ self.weights
        index, place = found[odds.argmax()].tolist()
        return Finding(index, place, _chance(self.line[0] + self.line[1] * odds.max()))

    def _stray(self, paragraph: Paragraph) -> Finding | None:
        scores, order = paragraph
        if scores.belonging is None or (odds := _least_belonging(paragraph)) >= self.stray:
            return None
        return Finding(int(scores.belonging[order].argmin()), None, _chance(-odds))

    def _weighed(self, paragraphs: Sequence[Paragraph]) -> Self:
        options, right = [moves(*each)[1] for each in paragraphs], [-1] * len(paragraphs)
        for damaged, repair in _damaged(paragraphs, _DAMAGES):
            found, features = moves(*damaged)
            options.append(features)
            right.append(int((found == repair).all(1).argmax()))
        shares = np.where(np.array(right) < 0, 1, 1 / _DAMAGES)
        weights = _choices(options, right, shares, self.weights)
        odds = [each @ weights for each in options]
        hits = [0 if each.argmax() == true else -1 for each, true in zip(odds, right, strict=True)]
        line = _choices([np.array([[1, each.max()]]) for each in odds], hits, shares, self.line)
        return replace(self, weights=weights, line=line)


def _damaged(
    paragraphs: Sequence[Paragraph], repeats: int
) -> Iterator[tuple[Paragraph, tuple[int, int]]]:
    """Each with a sentence moved, and the (index, place) that undoes it, as `moves` names it."""
    draws = np.random.default_rng(0)
    for scores, order in paragraphs:
        for _ in range(repeats):
            home, away = draws.choice(len(order), 2, replace=False).tolist()
            repair = (home, away) if away == home + 1 else (away, home)
            yield (scores, moved(order, home, away)), repair


def _choices(
    options: Sequence[Floats], right: Sequence[int], shares: Floats, start: Sequence[float]
) -> list[float]:
    """Logistic regression over each case's options and none of them, which is -1 in `right`.

    A penalty keeps the weights near `start` when the cases are few.
    """
    from scipy.optimize import minimize

    table, sizes, chosen = np.concatenate(options), list(map(len, options)), np.array(right)
    firsts = np.cumsum([0, *sizes[:-1]])
    seen = (shares * (chosen >= 0)) @ table[firsts + np.maximum(chosen, 0)]

    def loss(weights: Floats) -> tuple[Any, Floats]:
        odds, off = table @ weights, weights - start
        totals = np.logaddexp(0, np.logaddexp.reduceat(odds, firsts))
        expected = (np.repeat(shares, sizes) * np.exp(odds - np.repeat(totals, sizes))) @ table
        return shares @ totals - seen @ weights + off @ off / 2, expected - seen + off

    return minimize(loss, start, jac=True, method="L-BFGS-B").x.round(4).tolist()


def _limit(values: Sequence[float], share: float) -> float:
    """What a new value exceeds with a chance of at most `share`. Of too few, the largest.

    It exceeds the k-th largest of n with a chance of k / (n + 1).
    """
    return sorted(values)[-max(int(share * (len(values) + 1)), 1)]


def _least_belonging(paragraph: Paragraph) -> float:
    """Of two sentences, neither is the stray one."""
    scores, order = paragraph
    return np.inf if scores.belonging is None or len(order) < 3 else float(scores.belonging.min())


def _chance(log_odds: float) -> float:
    return round(float(sigmoid(log_odds)), 4)
