"""The test cases that the runs did best and worst on, and differ most on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean

from ordo.concepts.evaluation.stored import Case
from ordo.report.caveats import marked_oracle
from ordo.report.runs import Run, seed_groups
from ordo.sentences.evaluation.stored import OrderCase

_SHOWN = 3


@dataclass(frozen=True)
class Extreme:
    title: str
    cases: list[dict[str, OrderCase | Case]]
    """For each document or concept set, what each run made of it."""


def extremes(runs: Sequence[Run]) -> list[Extreme]:
    """Choose cases from one dataset's orderings or generations or, if it has neither, its plans.

    No case is chosen twice, and an oracle's scores don't count. Of equal cases, the longer wins.
    """
    runs = [run for run in runs if run.table != "plans"] or runs
    shown = [group[0] for group in seed_groups(runs)]
    counted = [run for run in shown if not run.is_oracle] or shown
    sizes = [_size(case) for case in counted[0].cases]
    scores_by_case = list(zip(*(run.case_scores for run in counted), strict=True))
    means = [fmean(scores) for scores in scores_by_case]
    gaps = [max(scores) - min(scores) for scores in scores_by_case]
    # With few cases, the best take only half, so that some are left to be the worst.
    count = min(_SHOWN, ceil(len(sizes) / 2))

    def highest(values: Sequence[float], among: Iterable[int]) -> list[int]:
        return sorted(among, key=lambda index: (-values[index], -sizes[index], index))[:count]

    indices = set(range(len(sizes)))
    best = highest(means, indices)
    worst = highest([-mean for mean in means], indices.difference(best))
    disputed = highest(gaps, [index for index in indices.difference(best, worst) if gaps[index]])
    chosen = {"Best cases": best, "Worst cases": worst, "Where the runs differ most": disputed}
    return [
        Extreme(title, [_side_by_side(shown, index) for index in cases])
        for title, cases in chosen.items()
        if cases
    ]


def _size(case: OrderCase | Case) -> int:
    return len(case.gold if isinstance(case, OrderCase) else case.concepts)


def _side_by_side(runs: Sequence[Run], index: int) -> dict[str, OrderCase | Case]:
    return {marked_oracle(run.key.name, run.is_oracle): run.cases[index] for run in runs}
