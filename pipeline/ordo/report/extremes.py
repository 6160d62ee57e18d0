"""The test cases that the runs did best and worst on, and differ most on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

from ordo.concepts.evaluation.stored import Case, read_cases
from ordo.report.caveats import ORACLE
from ordo.report.runs import Run
from ordo.report.seeds import seed_groups
from ordo.sentences.evaluation.stored import OrderCase

_SHOWN = 3

AnyCase = TypeVar("AnyCase", OrderCase, Case)


@dataclass(frozen=True)
class Extreme(Generic[AnyCase]):
    title: str
    cases: list[dict[str, AnyCase]]
    """For each document or concept set, what each run made of it."""


def order_extremes(runs: Sequence[Run]) -> list[Extreme[OrderCase]]:
    """Of the orderings of one corpus, by tau. Among equals, a longer document says more."""
    cases = {run.key.name: run.order_cases for run, *_ in seed_groups(runs)}
    return _extremes(cases, list(cases), lambda case: case.tau, lambda case: len(case.gold))


def concept_extremes(runs: Sequence[Run]) -> list[Extreme[Case]]:
    """Of one dataset's generations, by CIDEr, or if it has none, of its plans, by tau."""
    shown = [run for run in runs if run.key.table == "generations"] or runs
    named = {
        run.key.name + f" ({ORACLE})" * run.scores["oracle"]: run for run, *_ in seed_groups(shown)
    }
    cases = {name: read_cases(run.folder) for name, run in named.items()}
    judges = [name for name, run in named.items() if not run.scores["oracle"]] or list(named)
    return _extremes(cases, judges, lambda case: case.score, lambda case: len(case.concepts))


def _extremes(
    cases: Mapping[str, Sequence[AnyCase]],
    judges: Sequence[str],
    score: Callable[[AnyCase], float],
    size: Callable[[AnyCase], int],
) -> list[Extreme[AnyCase]]:
    """`judges` names the runs whose scores choose the cases. No case is chosen twice."""
    sizes = list(map(size, cases[judges[0]]))
    scores = [[score(cases[name][index]) for name in judges] for index in range(len(sizes))]
    means, gaps = list(map(fmean, scores)), [max(each) - min(each) for each in scores]
    left, half = set(range(len(sizes))), (len(sizes) + 1) // 2

    def take(title: str, worth: Sequence[float], among: set[int]) -> Extreme[AnyCase]:
        ranked = sorted(among, key=lambda index: (-worth[index], -sizes[index], index))
        left.difference_update(chosen := ranked[: min(_SHOWN, half)])
        return Extreme(title, [{name: cases[name][index] for name in cases} for index in chosen])

    found = [
        take("Best cases", means, left),
        take("Worst cases", [-mean for mean in means], left),
        take("Where the runs differ most", gaps, {index for index in left if gaps[index]}),
    ]
    return [extreme for extreme in found if extreme.cases]
