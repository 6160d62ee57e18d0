"""The paired test between two orderers, as under STaCK's table 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ordo.report.runs import Run
from ordo.report.seeds import seed_groups
from ordo.report.tables.table import Cell, number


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
    taus = [
        np.mean([[case.tau for case in run.order_cases] for run in group], axis=0)
        for group in groups
    ]
    for ((first, *_), ours), ((second, *_), theirs) in combinations(
        zip(groups, taus, strict=True), 2
    ):
        if first.dataset == second.dataset:
            gap = float((ours - theirs).mean())
            yield Comparison(first.key.name, second.key.name, gap, paired_p(ours, theirs))


def comparison_cell(metric: str, difference: float, p: float | None) -> Cell:
    doubt = "" if p is None else "(p < 0.001)" if p < 0.001 else f"(p = {p:.3f})"
    return Cell(number(metric, difference), difference, doubt)


def paired_p(first: ArrayLike, second: ArrayLike) -> float | None:
    from scipy.stats import ttest_rel

    if len(gaps := np.subtract(first, second)) < 2:
        return None
    return float(ttest_rel(first, second).pvalue if np.ptp(gaps) else not gaps[0])
