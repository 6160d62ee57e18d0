"""The paired test between two orderers, as under STaCK's table 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ordo.report.runs import Run, seed_groups
from ordo.report.tables.table import Cell, number
from ordo.scores import paired_p


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    difference: float
    """The first's test score, less the second's."""
    p: float | None
    """Two-sided, and not corrected for the number of tests. None with only one document."""


def compare_orderings(runs: Sequence[Run]) -> Iterator[Comparison]:
    """Each two runs on one corpus. Seeds are averaged, under the name of their first run."""
    groups = seed_groups([run for run in runs if run.key.table == "orderings"])
    for ours, theirs in combinations(groups, 2):
        if ours[0].dataset == theirs[0].dataset:
            yield compare(ours, theirs[0].key.name, [run.case_scores for run in theirs])


def compare(group: Sequence[Run], name: str, seeds: Sequence[Sequence[float]]) -> Comparison:
    """`seeds` has each test case's score, for each seed of the system called `name`."""
    ours, theirs = np.mean([run.case_scores for run in group], axis=0), np.mean(seeds, axis=0)
    gap = float((ours - theirs).mean())
    return Comparison(group[0].key.name, name, gap, paired_p(ours, theirs))


def comparison_cell(metric: str, difference: float, p: float | None) -> Cell:
    doubt = "" if p is None else "(p < 0.001)" if p < 0.001 else f"(p = {p:.3f})"
    return Cell(number(metric, difference), difference, doubt)
