"""Timing, and a measured figure beside its target."""

import math
import resource
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    detail: str = ""
    least: float = -math.inf
    most: float = math.inf

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        bounds = [(">=", self.least), ("<=", self.most)]
        target = "".join(f"{sign} {bound:g}" for sign, bound in bounds if math.isfinite(bound))
        target += "" if self.met else " MISSED"
        return f"{self.name:<52}{self.value:>9.2f} {self.unit:<3}{target:<16}{self.detail}"


def seconds(job: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    job()
    return clock() - start


def race(
    *jobs: Callable[[], object], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each job's best time. They take turns, so that a slow spell slows them alike."""
    times = [[seconds(job, clock) for job in jobs] for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))


def speed_up(name: str, ours: float, peer: float, least: float = -math.inf) -> Figure:
    return Figure(name, peer / ours, "x", f"{ours:.3g} s against {peer:.3g} s", least)


def report(figures: Iterable[Figure]) -> None:
    """Print each figure as it comes. The status is 1 if one misses its target."""
    met = True
    for figure in figures:
        print(figure, flush=True)
        met &= figure.met
    sys.exit(not met)


def gigabytes() -> float:
    """This process's peak memory."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e9
