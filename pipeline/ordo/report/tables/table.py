"""A table of scores, before it becomes HTML, Markdown or LaTeX."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

from ordo.report.caveats import ORACLE, Caveat
from ordo.report.published import Published
from ordo.report.runs import Run

HEADINGS = {
    "tau": "τ",
    "plan_tau": "τ",
    "pmr": "PMR",
    "first": "First",
    "last": "Last",
    "abs": "Abs",
    "lcs": "LCS",
    "dwin1": "D-Win=1",
    "bleu3": "BLEU-3",
    "bleu4": "BLEU-4",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "meteor": "METEOR",
    "cider": "CIDEr",
    "spice": "SPICE",
    "coverage": "Coverage",
    "free_coverage": "Unconstrained",
    "constrained": "Constrained sets",
    "repaired": "Repaired",
}
_UNRANKED = ("vs ", "constrained", "repaired")
"""The columns in which a higher figure is not a better one, by how their names start."""


@dataclass(frozen=True)
class Cell:
    text: str
    value: float
    doubt: str = ""
    """An interval, the deviation between seeds or a p-value, as it is printed."""
    span: tuple[float, float] | None = None
    """The ends of the interval, or of the deviation on either side."""


@dataclass(frozen=True)
class Row:
    labels: Sequence[str]
    cells: Mapping[str, Cell]
    """By metric. One that was not computed is left out."""
    caveats: Sequence[Caveat] = ()
    part: str = ""
    """The part of the test data that it is on. Only rows on one part compare."""

    @property
    def marks(self) -> list[str]:
        return list(dict.fromkeys(caveat.mark for caveat in self.caveats))


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    labels: Sequence[str]
    """The headings of the columns that hold words."""
    metrics: Sequence[str]
    rows: Sequence[Row]
    paper: str = ""
    """Where the published rows come from."""
    published: Sequence[Row] = field(default_factory=list)
    headline: str | None = None
    """The metric that the page draws beside the figures."""

    @property
    def columns(self) -> list[str]:
        """The metrics that some row has."""
        rows = [*self.rows, *self.published]
        return [name for name in self.metrics if any(name in row.cells for row in rows)]

    @property
    def headings(self) -> list[str]:
        return [*self.labels, *(HEADINGS.get(name, name) for name in self.columns)]

    @property
    def notes(self) -> list[Caveat]:
        return attributed((row.labels[0], row.caveats) for row in self.rows)

    def is_best(self, row: Row, metric: str) -> bool:
        """Whether a row's figure is the highest, as printed, of those that it compares with.

        Runs compare with runs, and published rows with each other. An oracle compares with none.
        """
        if metric.startswith(_UNRANKED) or metric not in row.cells or ORACLE in row.marks:
            return False
        rows = self.rows if row in self.rows else self.published
        rivals = [x for x in rows if x.part == row.part and ORACLE not in x.marks]
        figures = [float(rival.cells[metric].text) for rival in rivals if metric in rival.cells]
        return float(row.cells[metric].text) == max(figures)


def attributed(named: Iterable[tuple[str, Sequence[Caveat]]]) -> list[Caveat]:
    """Each caveat once, with the names that it holds for unless it holds for all."""
    named = list(named)
    notes = []
    for caveat in dict.fromkeys(caveat for _, caveats in named for caveat in caveats):
        names = [name for name, caveats in named if caveat in caveats]
        whose = f" ({', '.join(dict.fromkeys(names))})" * (len(names) < len(named))
        notes.append(Caveat(caveat.mark, caveat.text + whose))
    return notes


def number(metric: str, value: float) -> str:
    if metric == "repaired":
        return f"{value:.1f}".removesuffix(".0")
    return f"{value:z.3f}" if metric.endswith("tau") else f"{value:z.1f}"


def cells(
    seeds: Sequence[Mapping[str, float | None]], intervals: Mapping[str, Sequence[float]]
) -> dict[str, Cell]:
    """One run's scores with their intervals, or several seeds' mean and deviation."""
    found = {}
    for metric in seeds[0]:
        values = [value for scores in seeds if (value := scores[metric]) is not None]
        if len(values) < len(seeds):
            continue
        mean, doubt, span = fmean(values), "", None
        if len(values) > 1:
            deviation = stdev(values)
            doubt, span = f"± {number(metric, deviation)}", (mean - deviation, mean + deviation)
        elif metric in intervals:
            low, high = intervals[metric]
            doubt, span = f"[{number(metric, low)}, {number(metric, high)}]", (low, high)
        found[metric] = Cell(number(metric, mean), mean, doubt, span)
    return found


def group_name(group: Sequence[Run]) -> str:
    return group[0].key.name + f" ({len(group)} seeds)" * (len(group) > 1)


def group_row(group: Sequence[Run], *labels: str) -> Row:
    """The test scores of runs that differ only in their seeds."""
    scores = cells([run.figures("test") for run in group], group[0].scores["intervals"])
    return Row(labels, scores, list(dict.fromkeys(x for run in group for x in run.caveats)))


def published_row(row: Published, *labels: str) -> Row:
    scores = {name: Cell(text, float(text)) for name, text in row.figures.items()}
    return Row([*row.labels, *labels], scores)
