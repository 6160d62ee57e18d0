"""A score kept as statistics for each set, so that it can be resampled for an interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ordo.bootstrap import Statistics, interval
from ordo.concepts.sets.stored import ConceptSet
from ordo.permutations.kendall import kendall_tau

METRICS = ("bleu3", "bleu4", "rouge2", "rougeL", "meteor", "cider", "spice", "coverage", "tau")


@dataclass(frozen=True)
class Measure:
    statistics: Statistics
    """(sets, k), to be summed over the sets."""
    combine: Callable[[Statistics], float]
    variant: str

    @property
    def score(self) -> float:
        return self.combine(self.statistics.sum(0))

    @property
    def per_set(self) -> list[float]:
        return [self.combine(row) for row in self.statistics]

    def interval(self) -> list[float]:
        """The middle 95% of a bootstrap over the sets."""
        return interval(self.statistics, self.combine).tolist()


@dataclass(frozen=True)
class Scores:
    scores: dict[str, float | None] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each None could not be computed."""
    measures: dict[str, Measure] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)

    def add(self, **measures: Measure) -> "Scores":
        for name, each in measures.items():
            self.measures[name], self.scores[name] = each, each.score
            self.variants[name] = each.variant
        return self


def mean(values: Sequence[Sequence[float]], scale: float, variant: str) -> Measure:
    """The mean of all the values, given in a group for each set."""
    statistics = np.array([(sum(group), len(group)) for group in values], dtype=float)
    return Measure(statistics, lambda sums: float(scale * sums[0] / max(sums[1], 1)), variant)


def tau(sets: Sequence[ConceptSet], orders: Sequence[Sequence[str]]) -> Measure:
    """Section 4.1: the highest Kendall's tau against any reference's order.

    A reference is compared on the concepts found in it, and counts if those are two or more.
    """
    best = []
    for each, order in zip(sets, orders, strict=True):
        golds = [gold for gold in each.orders if len(gold) > 1]
        taus = [kendall_tau([item for item in order if item in gold], gold) for gold in golds]
        best.append([max(taus)] if taus else [])
    return mean(best, 1, "Kendall|maximum over references|mean over sets")
