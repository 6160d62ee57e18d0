"""The smallest repair of a paragraph that is mostly right: one sentence to move, or a stray one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.regression import NO_OPTION, Floats, fit_choices
from ordo.sentences.orderers.pairs import PairScores, sigmoid

FALSE_ALARMS = 0.05
"""The most of any one kind's well-ordered paragraphs that get a finding by default."""
_FEWEST = 3
"""By default, a paragraph needs so many sentences. Most pairs read well either way round."""
_STRAY_ALARMS = 0.01
"""The part of that which a sentence that doesn't belong may take."""
_DAMAGES, _FITTED, _FITTED_SIZE = 4, 2000, 40
"""Each document is damaged so often. The fit takes so many, of at most so many sentences."""

_REREAD, _LEAST_ODDS, _MARGIN = 3, -2.0, 3.0
"""A judge reads at most so many moves, of those with these log odds and this near to the best."""

Orders = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Paragraph:
    scores: PairScores
    order: list[int]
    """In which the sentences stand."""
    judge: Callable[[Orders], Sequence[float]] | None = None
    """A language model's log probability of the whole text, in each of some orders."""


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
    size, worth = len(order), scores.order_scores()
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
    """From a good move's log odds to those of its being right: an intercept and a slope. With a
    judge, the third weighs what the move gains in the text's log probability."""
    threshold: float = 0.5
    stray: float = -2.5
    """A sentence is reported if its log odds of belonging are under this."""

    def findings(self, paragraph: Paragraph, threshold: float | None = None) -> list[Finding]:
        """At most one, with a confidence over the threshold."""
        if threshold is None and len(paragraph.order) < _FEWEST:
            return []
        least = self.threshold if threshold is None else threshold
        for find in (self._stray, self._move):
            if (finding := find(paragraph)) and finding.confidence > least:
                return [finding]
        return []

    @classmethod
    def fit(cls, kinds: Sequence[Sequence[Paragraph]], false_alarms: float = FALSE_ALARMS) -> Self:
        """On well-ordered paragraphs of each kind, and the same with a sentence moved at random.

        `false_alarms` is the share of all these paragraphs that may get a finding.
        """
        every = [paragraph for kind in kinds for paragraph in kind]
        pool = [paragraph for paragraph in every if len(paragraph.order) <= _FITTED_SIZE]
        pool = pool[:: len(pool) // _FITTED + 1]
        checker = cls(line=(*cls.line, 0.0) if every[0].judge else cls.line)
        checker = checker._with_weights(pool)._with_line(pool)
        strays = (_limit([-_least_belonging(x) for x in kind], _STRAY_ALARMS) for kind in kinds)
        checker = replace(checker, stray=min(cls.stray, -max(strays)))

        def alarm(paragraph: Paragraph) -> float:
            if checker._stray(paragraph):
                return 1.0
            found = checker._move(paragraph)
            return found.confidence if found else 0.0

        alarms = [list(map(alarm, kind)) for kind in kinds]
        limits = [_limit(kind, FALSE_ALARMS) for kind in alarms]
        limits.append(_limit([value for kind in alarms for value in kind], false_alarms))
        return replace(checker, threshold=max(limits))

    def rates(self, paragraphs: Sequence[Paragraph]) -> dict[str, float]:
        """The percentages of these that get a finding, and that it restores after a random move."""
        repeats = min(_damages(paragraphs), _FITTED // len(paragraphs) + 1)
        restored = [
            [(x.index, x.place) for x in self.findings(damaged)] == [repair]
            for damaged, repair in _damaged(paragraphs, repeats)
        ]
        alarms = [bool(self.findings(each)) for each in paragraphs]
        shares = {"false_alarms": np.mean(alarms), "restored": np.mean(restored)}
        return {name: round(100 * float(share), 2) for name, share in shares.items()}

    def _move(self, paragraph: Paragraph) -> Finding | None:
        if len(paragraph.order) < 2:
            return None
        found, features = self._good_moves(paragraph)
        if not len(found):
            return None
        odds = features @ self.line
        index, place = found[odds.argmax()].tolist()
        others = np.logaddexp.reduce(np.delete(odds, odds.argmax()), initial=0)
        return Finding(index, place, _chance(odds.max() - others))

    def _good_moves(self, paragraph: Paragraph) -> tuple[NDArray[np.int64], Floats]:
        """The best move, or the few that are worth a judge's reading, with `line`'s features."""
        found, features = moves(paragraph.scores, paragraph.order)
        odds = features @ self.weights
        best = np.argsort(-odds, kind="stable")[: _REREAD if paragraph.judge else 1]
        if not paragraph.judge:
            return found[best], np.array([[1, odds.max()]])
        best = best[odds[best] > max(_LEAST_ODDS, odds.max() - _MARGIN)]
        orders = [paragraph.order, *(moved(paragraph.order, *move) for move in found[best])]
        read = paragraph.judge(tuple(map(tuple, orders))) if len(best) else [0.0]
        gains = np.nan_to_num(np.subtract(read[1:], read[0]))  # NaN, for too long a text.
        return found[best], np.column_stack([np.ones(len(best)), odds[best], gains])

    def _stray(self, paragraph: Paragraph) -> Finding | None:
        belonging = paragraph.scores.belonging
        if belonging is None or (odds := _least_belonging(paragraph)) >= self.stray:
            return None
        return Finding(int(belonging[paragraph.order].argmin()), None, _chance(-odds))

    def _with_weights(self, paragraphs: Sequence[Paragraph]) -> Self:
        def every_move(paragraph: Paragraph) -> tuple[NDArray[np.int64], Floats]:
            return moves(paragraph.scores, paragraph.order)

        return replace(self, weights=_fit(paragraphs, every_move, _DAMAGES, self.weights))

    def _with_line(self, paragraphs: Sequence[Paragraph]) -> Self:
        line = _fit(paragraphs, self._good_moves, _damages(paragraphs), self.line)
        return replace(self, line=line)


def _fit(
    paragraphs: Sequence[Paragraph],
    offer: Callable[[Paragraph], tuple[NDArray[np.int64], Floats]],
    repeats: int,
    start: Sequence[float],
) -> list[float]:
    """Weigh the features of the offered moves, so that a repair is chosen, and else no move."""
    cases: list[tuple[Paragraph, tuple[int, int] | None]] = [(sound, None) for sound in paragraphs]
    options, right, shares = [], [], []
    for paragraph, repair in [*cases, *_damaged(paragraphs, repeats)]:
        found, features = offer(paragraph)
        if len(found):
            offered = list(map(tuple, found.tolist()))
            options.append(features)
            right.append(offered.index(repair) if repair in offered else NO_OPTION)
            shares.append(1 / repeats if repair else 1)
    return fit_choices(options, right, start, shares)


def _damages(paragraphs: Sequence[Paragraph]) -> int:
    """How often to damage each: only once, if a judge has to read the result."""
    return 1 if any(paragraph.judge for paragraph in paragraphs) else _DAMAGES


def _damaged(
    paragraphs: Sequence[Paragraph], repeats: int
) -> Iterator[tuple[Paragraph, tuple[int, int]]]:
    """Each with a sentence moved, and the (index, place) that undoes it, as `moves` names it."""
    draws = np.random.default_rng(0)
    for paragraph in paragraphs:
        for _ in range(repeats):
            home, away = draws.choice(len(paragraph.order), 2, replace=False).tolist()
            repair = (home, away) if away == home + 1 else (away, home)
            yield replace(paragraph, order=moved(paragraph.order, home, away)), repair


def _limit(values: Sequence[float], share: float) -> float:
    """What a new value exceeds with a chance of at most `share`. Of too few, the largest.

    It exceeds the k-th largest of n with a chance of k / (n + 1).
    """
    return sorted(values)[-max(int(share * (len(values) + 1)), 1)]


def _least_belonging(paragraph: Paragraph) -> float:
    """Of two sentences, neither is the stray one."""
    belonging = paragraph.scores.belonging
    return np.inf if belonging is None or len(belonging) < _FEWEST else float(belonging.min())


def _chance(log_odds: float) -> float:
    return round(float(sigmoid(log_odds)), 4)
