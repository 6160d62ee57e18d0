"""The decoder `consensus`: a chance for each good order, and the one nearest to them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ordo.permutations.best import best_orders
from ordo.permutations.scores import OrderScores
from ordo.regression import NO_OPTION, Floats, fit_choices, fit_logistic
from ordo.sentences.orderers.pairs import Scored, sigmoid

CANDIDATES = 64
_START = (0.33, 0.33)
"""The weights of precedence and adjacency, where validation documents are few."""
_LEAST_WEIGHT = 0.05


@dataclass(frozen=True)
class Reading:
    """What a judge made of a document's first few candidate orders."""

    log_probabilities: Sequence[float] = ()
    """Of the whole text, in each of those orders. Empty if the text was too long to read."""
    fluency: float | None = None
    """The mean log probability of a token, in the first order."""


@dataclass(frozen=True)
class Consensus:
    """The weights of a log-linear model over orders, in which precedence has weight 1."""

    adjacency: float
    """The weight of the orderer's adjacency."""
    temperature: float
    """A difference in two orders' scores, over this, is their log odds."""
    judged: Sequence[float] = (1.0, 0.0)
    """Among the orders that a judge read: the weights of those log odds, and of the judge's."""
    sense: Sequence[float] | None = None
    """The intercept and slope from the judge's fluency to the log odds that a text is language."""

    @classmethod
    def fit(cls, batch: Sequence[Scored], golds: Sequence[list[int]]) -> Self:
        """Find the weights under which the true orders are likeliest among the best ones."""
        cases = []
        for scored, gold in zip(batch, golds, strict=True):
            scores = scored.scores.order_scores()
            orders = best_orders(scores, CANDIDATES)
            if gold in orders:
                terms = [OrderScores.of(scores.precedence), OrderScores.of(None, scores.adjacency)]
                features = np.array([[term.total(order) for term in terms] for order in orders])
                cases.append((features, orders.index(gold)))
        precedence, adjacency = _fit_orders(cases, _START)
        temperature = 1 / max(precedence, _LEAST_WEIGHT)
        return cls(round(adjacency * temperature, 4), round(temperature, 4))

    def with_judge(self, cases: Sequence[tuple[Sequence[float], Reading, int]]) -> Self:
        """Weigh the judge. A case has the orders' scores, its reading and the true one's index."""
        judged_cases = []
        for totals, reading, true in cases:
            if true < len(reading.log_probabilities):
                judged_cases.append((self._judged_features(totals, reading), true))
        return replace(self, judged=_fit_orders(judged_cases, self.judged))

    def with_sense(self, sound: Sequence[Reading], gibberish: Sequence[Reading]) -> Self:
        """Learn to tell language from gibberish, by its fluency."""
        labelled = [
            (reading.fluency, is_sound)
            for readings, is_sound in ((sound, True), (gibberish, False))
            for reading in readings
            if reading.fluency is not None
        ]
        if not labelled:
            return self
        fluencies, labels = zip(*labelled, strict=True)
        return replace(self, sense=fit_logistic(fluencies, labels))

    def weigh(self, scored: Scored) -> Scored:
        """Give the adjacency its weight, so that every search and check heeds it."""
        adjacency = self.adjacency * scored.scores.order_scores().adjacency
        return replace(scored, scores=replace(scored.scores, adjacency=adjacency.astype("f4")))

    def chances(self, totals: Sequence[float], reading: Reading) -> Floats:
        """Give the chance of each order with these scores, if one of them is right.

        The judge only shares out the chance of the orders that it read. The others keep theirs.
        """
        chances = _softmax(np.array(totals) / self.temperature)
        read = len(reading.log_probabilities)
        if read:
            shares = _softmax(self._judged_features(totals, reading) @ self.judged)
            chances[:read] = chances[:read].sum() * shares
        return chances

    def chance_of_sense(self, reading: Reading) -> float:
        """Give the chance that the text is language and not gibberish."""
        if self.sense is None or reading.fluency is None:
            return 1.0
        intercept, slope = self.sense
        return float(sigmoid(intercept + slope * reading.fluency))

    def _judged_features(self, totals: Sequence[float], reading: Reading) -> Floats:
        log_odds = np.array(totals[: len(reading.log_probabilities)]) / self.temperature
        return np.column_stack([log_odds, reading.log_probabilities])


def most_central(orders: Sequence[Sequence[int]], chances: Floats) -> int:
    """Find the index of the order with the highest expected Kendall's tau against these orders.

    The likeliest order may be far from all the others, and so be very wrong when it is wrong.
    """
    places = np.argsort(orders, axis=1)
    first, second = np.triu_indices(places.shape[1], 1)
    directions = np.sign(places[:, second] - places[:, first])
    return int((directions @ (chances @ directions)).round(6).argmax())


def _fit_orders(cases: Sequence[tuple[Floats, int]], start: Sequence[float]) -> list[float]:
    """Weigh the features of each case's orders, so that its true order is the likeliest."""
    rivals = [np.delete(features - features[true], true, axis=0) for features, true in cases]
    rivals = [features for features in rivals if len(features)]
    return fit_choices(rivals, [NO_OPTION] * len(rivals), start, lowest=0)


def _softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max())
    return odds / odds.sum()
