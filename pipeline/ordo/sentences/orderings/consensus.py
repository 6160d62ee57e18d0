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
from ordo.sentences.orderings.judge import Judge, Opinion

CANDIDATES = 64
_START = (0.33, 0.33, 0.0)
"""The weights of precedence, adjacency and the judge, where validation documents are few."""
_LEAST_WEIGHT = 0.05
_GIBBERISH_TEXTS = 40


@dataclass(frozen=True)
class Consensus:
    adjacency: float
    judge: float
    """These two weigh the orderer's adjacency and the judge's gains, against precedence."""
    temperature: float
    """A difference in two orders' scores, over this, is their log odds."""
    sense: Sequence[float] | None = None
    """From the judge's fluency to the log odds of language against gibberish: a line."""

    @classmethod
    def fit(
        cls, batch: Sequence[Scored], golds: Sequence[list[int]], opinions: Sequence[Opinion | None]
    ) -> Self:
        """Find the weights under which the true orders are likeliest among the best ones."""
        options = []
        for scored, gold, opinion in zip(batch, golds, opinions, strict=True):
            worth = scored.scores.order_scores()
            orders = best_orders(worth, CANDIDATES)
            if len(orders) > 1 and gold in orders:
                gains = opinion.gains if opinion else np.zeros_like(worth.adjacency)
                terms = [OrderScores.of(worth.precedence)]
                terms += [OrderScores.of(adjacency=matrix) for matrix in (worth.adjacency, gains)]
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

    def weigh(self, scored: Scored, opinion: Opinion | None) -> Scored:
        """Fold the judge's opinion into the adjacency, so that every search and check heeds it."""
        adjacency = self.adjacency * scored.scores.order_scores().adjacency
        if opinion:
            adjacency += self.judge * opinion.gains
        scored = replace(scored, scores=replace(scored.scores, adjacency=adjacency.astype("f4")))
        if opinion and self.sense:
            intercept, slope = self.sense
            return replace(scored, sense=float(sigmoid(intercept + slope * opinion.fluency)))
        return scored

    def chances(self, worths: Sequence[float]) -> Floats:
        """The chance of each order with these scores, if one of them is right."""
        odds = np.exp((np.array(worths) - max(worths)) / self.temperature)
        return odds / odds.sum()


def most_central(orders: Sequence[Sequence[int]], chances: Floats) -> int:
    """The index of the order with the highest expected Kendall's tau against these orders.

    The likeliest order may be far from all the others, and so be very wrong when it is wrong.
    """
    places = np.argsort(orders, axis=1)
    first, second = np.triu_indices(places.shape[1], 1)
    directions = np.sign(places[:, second] - places[:, first])
    return int((directions @ (chances @ directions)).round(6).argmax())
