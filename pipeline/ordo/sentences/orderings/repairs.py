"""The smallest repair of a paragraph that is mostly right: one sentence to move, or a stray one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordo.regression import NO_OPTION, Floats, fit_choices
from ordo.sentences.orderers.pairs import PairScores, sigmoid

FALSE_ALARMS = 0.05
"""The largest share of any one kind's well-ordered paragraphs that may get a finding."""
_STRAY_ALARMS = 0.01
"""The part of that share which may be findings of a sentence that doesn't belong."""
_FEWEST = 3
"""By default, a paragraph needs so many sentences. Most pairs read well either way round."""
_DAMAGES = 4
"""For the fit, each paragraph is damaged so many times."""
_FITTED = 2000
"""The fit takes at most so many paragraphs."""
_FITTED_SIZE = 40
"""It skips a paragraph of more sentences than this."""

_JUDGED_MOVES = 3
"""A judge reads at most so many moves."""
_LEAST_ODDS = -2.0
"""It skips a move whose log odds are below this."""
_MARGIN = 3.0
"""It also skips one that is further than this from the best move."""

Orders = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Paragraph:
    """A text to check."""

    scores: PairScores
    order: list[int]
    """The order that the sentences stand in, as indices into the scores."""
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
    """List the (n - 1)^2 moves of one sentence as (index, place), and each one's features.

    The features are 1, log n, whether two neighbours swap, and the move's gains in precedence and
    in adjacency. Each gain comes twice: as it is, and relative to how sure the model is of the
    whole paragraph. A raw gain alone would mean too much in a kind of text that the model knows
    well, and too little in any other.
    """
    size = len(order)
    order_scores = scores.order_scores()
    precedence = order_scores.precedence[np.ix_(order, order)]
    adjacency = order_scores.adjacency[np.ix_(order, order)]
    # Sentence i goes into the gap before sentence g. A swap of neighbours counts once.
    distances = np.arange(size + 1) - np.arange(size)[:, None]
    i, g = np.nonzero(abs(distances) > 1)
    running_margins = np.pad((precedence - precedence.T).cumsum(1), ((0, 0), (1, 0)))
    precedence_gain = running_margins[i, i] - running_margins[i, g]
    # The padding stands for the text's start and end, so sentence i has the index i + 1 here.
    joins = np.pad(adjacency, 1)
    removal_gain = joins[i, i + 2] - joins[i, i + 1] - joins[i + 1, i + 2]
    adjacency_gain = removal_gain + joins[g, i + 1] + joins[i + 1, g + 1] - joins[g, g + 1]
    is_pair = ~np.eye(size, dtype=bool)
    features = [
        np.ones(len(i)),
        np.full(len(i), np.log(size)),
        g == i + 2,
        precedence_gain,
        adjacency_gain,
        precedence_gain / (abs(precedence[is_pair]).mean() + 0.1),
        adjacency_gain / (adjacency[is_pair].std() + 0.1),
    ]
    places = np.where(g > i, g - 1, g)
    return np.stack([i, places], 1), np.stack(features, 1)


@dataclass(frozen=True)
class Checker:
    """Finds a sentence that is out of place. The defaults suit `english@1`, which has no fit."""

    weights: Sequence[float] = (0.65, -2.25, 0.63, 0.17, 0.14, 0.05, 0.42)
    """From a move's features to its log odds against leaving the paragraph as it is."""
    line: Sequence[float] = (-1.0, 1.0)
    """From a good move's log odds to those of its being right: an intercept and a slope. With a
    judge, the third weighs what the move gains in the text's log probability."""
    threshold: float = 0.5
    stray: float = -2.5
    """A sentence is reported if its log odds of belonging are under this."""

    def findings(self, paragraph: Paragraph, threshold: float | None = None) -> list[Finding]:
        """Return at most one finding, with a confidence over the threshold."""
        if threshold is None and len(paragraph.order) < _FEWEST:
            return []
        least = self.threshold if threshold is None else threshold
        for find in (self._stray, self._move):
            finding = find(paragraph)
            if finding and finding.confidence > least:
                return [finding]
        return []

    @classmethod
    def fit(cls, kinds: Sequence[Sequence[Paragraph]], false_alarms: float = FALSE_ALARMS) -> Self:
        """Fit on well-ordered paragraphs of each kind of text, and on copies with a moved sentence.

        `false_alarms` is the share of all these paragraphs that may get a finding.
        """
        paragraphs = [paragraph for kind in kinds for paragraph in kind]
        sample = [paragraph for paragraph in paragraphs if len(paragraph.order) <= _FITTED_SIZE]
        sample = sample[:: len(sample) // _FITTED + 1]
        checker = cls(line=(*cls.line, 0.0) if paragraphs[0].judge else cls.line)
        checker = checker._with_weights(sample)._with_line(sample)
        stray_limits = [
            _upper_quantile([-_least_belonging(paragraph) for paragraph in kind], _STRAY_ALARMS)
            for kind in kinds
        ]
        checker = replace(checker, stray=min(cls.stray, -max(stray_limits)))

        def alarm(paragraph: Paragraph) -> float:
            """Return the lowest threshold at which the paragraph gets no finding."""
            if checker._stray(paragraph):
                return 1.0
            finding = checker._move(paragraph)
            return finding.confidence if finding else 0.0

        alarms = [list(map(alarm, kind)) for kind in kinds]
        # In a smaller kind, one odd paragraph would set the threshold, and silence all kinds.
        by_kind = [
            _upper_quantile(kind, FALSE_ALARMS) for kind in alarms if len(kind) * FALSE_ALARMS >= 2
        ]
        overall = _upper_quantile([value for kind in alarms for value in kind], false_alarms)
        return replace(checker, threshold=max([overall, *by_kind]))

    def rates(self, paragraphs: Sequence[Paragraph]) -> dict[str, float]:
        """Measure the percentages that get a finding, and that are restored after a random move."""
        repeats = min(_damages(paragraphs), _FITTED // len(paragraphs) + 1)
        restored = [
            [(finding.index, finding.place) for finding in self.findings(damaged)] == [repair]
            for damaged, repair in _damaged(paragraphs, repeats)
        ]
        alarms = [bool(self.findings(paragraph)) for paragraph in paragraphs]
        shares = {"false_alarms": np.mean(alarms), "restored": np.mean(restored)}
        return {name: round(100 * float(share), 2) for name, share in shares.items()}

    def _move(self, paragraph: Paragraph) -> Finding | None:
        if len(paragraph.order) < 2:
            return None
        candidates, features = self._good_moves(paragraph)
        if not len(candidates):
            return None
        odds = features @ self.line
        index, place = candidates[odds.argmax()].tolist()
        # The rivals are the other moves, and no move, whose log odds are 0.
        rivals = np.logaddexp.reduce(np.delete(odds, odds.argmax()), initial=0)
        return Finding(index, place, _chance(odds.max() - rivals))

    def _good_moves(self, paragraph: Paragraph) -> tuple[NDArray[np.int64], Floats]:
        """Return the best move, or the best few for a judge, with the features for `line`."""
        candidates, features = moves(paragraph.scores, paragraph.order)
        odds = features @ self.weights
        if not paragraph.judge:
            return candidates[[odds.argmax()]], np.array([[1, odds.max()]])
        best = np.argsort(-odds, kind="stable")[:_JUDGED_MOVES]
        best = best[odds[best] > max(_LEAST_ODDS, odds.max() - _MARGIN)]
        orders = [paragraph.order, *(moved(paragraph.order, *move) for move in candidates[best])]
        as_it_is, *after_moves = paragraph.judge(tuple(map(tuple, orders))) if len(best) else [0.0]
        # A text that is too long for the judge gets NaN, and so gains nothing.
        gains = np.nan_to_num(np.subtract(after_moves, as_it_is))
        return candidates[best], np.column_stack([np.ones(len(best)), odds[best], gains])

    def _stray(self, paragraph: Paragraph) -> Finding | None:
        belonging = paragraph.scores.belonging
        odds = _least_belonging(paragraph)
        if belonging is None or odds >= self.stray:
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
    options = []
    right = []
    shares = []
    for paragraph, repair in [*cases, *_damaged(paragraphs, repeats)]:
        candidates, features = offer(paragraph)
        if len(candidates):
            offered = list(map(tuple, candidates.tolist()))
            options.append(features)
            right.append(offered.index(repair) if repair in offered else NO_OPTION)
            shares.append(1 / repeats if repair else 1)
    return fit_choices(options, right, start, shares)


def _damages(paragraphs: Sequence[Paragraph]) -> int:
    """Choose how often to damage each paragraph: only once if a judge must read the result."""
    return 1 if any(paragraph.judge for paragraph in paragraphs) else _DAMAGES


def _damaged(
    paragraphs: Sequence[Paragraph], repeats: int
) -> Iterator[tuple[Paragraph, tuple[int, int]]]:
    """Yield each paragraph with a sentence moved, and the (index, place) that undoes the move."""
    random = np.random.default_rng(0)
    for paragraph in paragraphs:
        for _ in range(repeats):
            home, away = random.choice(len(paragraph.order), 2, replace=False).tolist()
            repair = (home, away) if away == home + 1 else (away, home)
            yield replace(paragraph, order=moved(paragraph.order, home, away)), repair


def _upper_quantile(values: Sequence[float], share: float) -> float:
    """Find the value that a new one would exceed with a chance of at most `share`.

    A new value exceeds the k-th largest of n with a chance of k / (n + 1). If there are too few
    values for that, this is the largest.
    """
    return sorted(values)[-max(int(share * (len(values) + 1)), 1)]


def _least_belonging(paragraph: Paragraph) -> float:
    """Return the lowest log odds of belonging. Of just two sentences, neither can be stray."""
    belonging = paragraph.scores.belonging
    return np.inf if belonging is None or len(belonging) < _FEWEST else float(belonging.min())


def _chance(log_odds: float) -> float:
    return round(float(sigmoid(log_odds)), 4)
