"""The test cases that the runs did best and worst on, and differ most on."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ordo.concepts.evaluation.stored import Case
from ordo.report.caveats import ORACLE
from ordo.report.runs import Run, seed_groups
from ordo.sentences.evaluation.stored import OrderCase

_SHOWN = 3


@dataclass(frozen=True)
class Extreme:
    title: str
    cases: list[dict[str, OrderCase | Case]]
    """For each document or concept set, what each run made of it."""


def extremes(runs: Sequence[Run]) -> list[Extreme]:
    """Of one dataset's orderings or generations or, if it has neither, of its plans.

    An oracle chooses no case, and none is chosen twice. Among equals, a longer one says more.
    """
    shown = [run for run, *_ in seed_groups([x for x in runs if x.table != "plans"] or runs)]
    named = {run.key.name + f" ({ORACLE})" * run.scores.get("oracle", False): run for run in shown}
    judges = [run for run in shown if not run.scores.get("oracle")] or shown
    sizes = [len(x.gold if isinstance(x, OrderCase) else x.concepts) for x in judges[0].cases]
    scores = list(zip(*(run.case_scores for run in judges), strict=True))
    means, gaps = list(map(fmean, scores)), [max(each) - min(each) for each in scores]
    left, half = set(range(len(sizes))), (len(sizes) + 1) // 2

    def take(title: str, worth: Sequence[float], among: set[int]) -> Extreme:
        ranked = sorted(among, key=lambda index: (-worth[index], -sizes[index], index))
        left.difference_update(chosen := ranked[: min(_SHOWN, half)])
        return Extreme(title, [{name: run.cases[k] for name, run in named.items()} for k in chosen])

    found = [
        take("Best cases", means, left),
        take("Worst cases", [-mean for mean in means], left),
        take("Where the runs differ most", gaps, {index for index in left if gaps[index]}),
    ]
    return [extreme for extreme in found if extreme.cases]
