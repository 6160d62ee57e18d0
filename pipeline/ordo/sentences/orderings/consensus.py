"""The decoder `consensus`: a chance for each good order, and the one nearest to them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ordo.permutations.best import best_orders
from ordo.permutations.scores import OrderScores
from ordo.regression import NO_OPTION, Floats, fit_choices, fit_logistic
from ordo.sentences.orderers.pairs import Scored, sigmoid
from ordo.sentences.orderings.damage import gibberish
from ordo.sentences.orderings.judge import Judge, JudgeScores

CANDIDATES = 64
_START = (0.33, 0.33, 0.0)
"""The weights of precedence, adjacency and the judge, where validation documents are few."""
_LEAST_WEIGHT = 0.05
_GIBBERISH_TEXTS = 40


@dataclass(frozen=True)
class Consensus:
    """The weights of a log-linear model over orders, in which precedence has weight 1."""

    adjacency: float
    """The weight of the orderer's adjacency."""
    judge: float
    """The weight of the judge's gains."""
    temperature: float
    """A difference in two orders' scores, over this, is their log odds."""
    sense: Sequence[float] | None = None
    """The intercept and slope from the judge's fluency to the log odds that a text is language."""

    @classmethod
    def fit(
        cls,
        batch: Sequence[Scored],
        golds: Sequence[list[int]],
        judgements: Sequence[JudgeScores | None],
    ) -> Self:
        """Find the weights under which the true orders are likeliest among the best ones."""
        options = []
        for scored, gold, judged in zip(batch, golds, judgements, strict=True):
            scores = scored.scores.order_scores()
            orders = best_orders(scores, CANDIDATES)
            if len(orders) > 1 and gold in orders:
                gains = judged.gains if judged else np.zeros_like(scores.adjacency)
                terms = [OrderScores.of(scores.precedence)]
                terms += [OrderScores.of(adjacency=matrix) for matrix in (scores.adjacency, gains)]
                features = np.array([[term.total(order) for term in terms] for order in orders])
                true = orders.index(gold)
                options.append(np.delete(features - features[true], true, axis=0))
        precedence, adjacency, judge = fit_choices(options, [NO_OPTION] * len(options), _START)
        weights = np.maximum([adjacency, judge, 1], 0) / max(precedence, _LEAST_WEIGHT)
        return cls(*weights.round(4).tolist())

    def with_sense(self, judge: Judge, batch: Sequence[Scored], fluencies: Sequence[float]) -> Self:
        """Learn to tell these documents, by their fluencies, from gibberish made of them."""
        random = np.random.default_rng(0)
        chosen = batch[:: len(batch) // _GIBBERISH_TEXTS + 1]
        spoiled = [judge.fluency(gibberish(scored.sentences[:3], random)) for scored in chosen]
        sound = [True] * len(fluencies) + [False] * len(spoiled)
        return replace(self, sense=fit_logistic([*fluencies, *spoiled], sound))

    def combine(self, scored: Scored, judged: JudgeScores | None) -> Scored:
        """Fold the judge's scores into the adjacency, so that every search and check heeds it."""
        adjacency = self.adjacency * scored.scores.order_scores().adjacency
        if judged:
            adjacency += self.judge * judged.gains
        scored = replace(scored, scores=replace(scored.scores, adjacency=adjacency.astype("f4")))
        if judged and self.sense:
            intercept, slope = self.sense
            return replace(scored, sense=float(sigmoid(intercept + slope * judged.fluency)))
        return scored

    def chances(self, totals: Sequence[float]) -> Floats:
        """Give the chance of each order with these scores, if one of them is right."""
        odds = np.exp((np.array(totals) - max(totals)) / self.temperature)
        return odds / odds.sum()


def most_central(orders: Sequence[Sequence[int]], chances: Floats) -> int:
    """Find the index of the order with the highest expected Kendall's tau against these orders.

    The likeliest order may be far from all the others, and so be very wrong when it is wrong.
    """
    places = np.argsort(orders, axis=1)
    first, second = np.triu_indices(places.shape[1], 1)
    directions = np.sign(places[:, second] - places[:, first])
    return int((directions @ (chances @ directions)).round(6).argmax())
