"""A score kept as statistics for each set, so that it can be resampled for an interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ordo.bootstrap import Statistics, interval
from ordo.concepts.sets.stored import ConceptSet
from ordo.permutations.kendall import kendall_tau

METRICS = ("bleu3", "bleu4", "rouge2", "rougeL", "meteor", "cider", "spice", "coverage", "tau")


@dataclass(frozen=True)
class Measure:
    """One metric on one split."""

    statistics: Statistics
    """(sets, k) numbers, whose sums over any sample of the sets give that sample's score."""
    combine: Callable[[Statistics], float]
    """It turns the k sums into the score."""
    variant: str
    """How the metric was computed, for a run's signature."""

    @property
    def score(self) -> float:
        return self.combine(self.statistics.sum(0))

    @property
    def per_set(self) -> list[float]:
        return [self.combine(row) for row in self.statistics]

    def interval(self) -> list[float]:
        """Return the middle 95% of a bootstrap over the sets."""
        return interval(self.statistics, self.combine).tolist()


@dataclass(frozen=True)
class SplitScores:
    """All the metrics on one split, by their names."""

    scores: dict[str, float | None] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each score that is None could not be computed."""
    measures: dict[str, Measure] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)

    def add(self, **measures: Measure) -> Self:
        for name, measure in measures.items():
            self.measures[name] = measure
            self.scores[name] = measure.score
            self.variants[name] = measure.variant
        return self

    def withhold(self, name: str, reason: str) -> None:
        """Give no score for a metric, and record why."""
        self.scores[name] = None
        self.reasons[name] = reason

    def intervals(self) -> dict[str, list[float]]:
        return {
            name: measure.interval()
            for name, measure in self.measures.items()
            if name not in self.reasons
        }


def mean(values: Sequence[Sequence[float]], scale: float, variant: str) -> Measure:
    """Measure the mean of all the values, which come in a group for each set.

    A set's statistics are the sum of its values, and their count.
    """
    statistics = np.array([(sum(group), len(group)) for group in values], dtype=float)
    return Measure(statistics, lambda sums: float(scale * sums[0] / max(sums[1], 1)), variant)


def tau(sets: Sequence[ConceptSet], orders: Sequence[Sequence[str]]) -> Measure:
    """Measure section 4.1's tau: each order's highest Kendall's tau against any reference's order.

    A reference is compared on the concepts found in it, and counts if those are two or more.
    """
    best_by_set = []
    for concept_set, order in zip(sets, orders, strict=True):
        taus = [
            kendall_tau([concept for concept in order if concept in gold], gold)
            for gold in concept_set.orders
            if len(gold) > 1
        ]
        best_by_set.append([max(taus)] if taus else [])
    return mean(best_by_set, 1, "Kendall|maximum over references|mean over sets")
