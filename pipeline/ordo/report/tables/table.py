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
    """One score in a table."""

    text: str
    value: float
    uncertainty: str = ""
    """An interval, the deviation between seeds or a p-value, as it is printed."""
    span: tuple[float, float] | None = None
    """The ends of the interval, or of the deviation on either side."""


@dataclass(frozen=True)
class TableRow:
    labels: Sequence[str]
    cells: Mapping[str, Cell]
    """A cell for each metric that was computed."""
    caveats: Sequence[Caveat] = ()
    part: str = ""
    """The part of a mixed corpus that it is scored on. Only rows on the same part compare."""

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
    rows: Sequence[TableRow]
    paper: str = ""
    """Where the published rows come from."""
    published: Sequence[TableRow] = field(default_factory=list)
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

    def is_best(self, row: TableRow, metric: str) -> bool:
        """Whether a row's figure is the highest, as printed, of those that it compares with.

        Runs compare with runs, and published rows with each other. An oracle compares with none.
        """
        if metric.startswith(_UNRANKED) or metric not in row.cells or ORACLE in row.marks:
            return False
        rows = self.rows if row in self.rows else self.published
        rivals = [other for other in rows if other.part == row.part and ORACLE not in other.marks]
        figures = [float(rival.cells[metric].text) for rival in rivals if metric in rival.cells]
        return float(row.cells[metric].text) == max(figures)


def attributed(named: Iterable[tuple[str, Sequence[Caveat]]]) -> list[Caveat]:
    """List each caveat once, with the names of the runs that have it, unless all do."""
    named = list(named)
    notes = []
    for caveat in dict.fromkeys(caveat for _, caveats in named for caveat in caveats):
        names = [name for name, caveats in named if caveat in caveats]
        text = caveat.text
        if len(names) < len(named):
            text += f" ({', '.join(dict.fromkeys(names))})"
        notes.append(Caveat(caveat.mark, text))
    return notes


def number(metric: str, value: float) -> str:
    """Print a score with as many decimal places as the papers give that metric."""
    if metric == "repaired":
        return f"{value:.1f}".removesuffix(".0")
    return f"{value:z.3f}" if metric.endswith("tau") else f"{value:z.1f}"


def cell_text(cell: Cell | None) -> str:
    """Print a score and its uncertainty as plain text, or a dash if there is no score."""
    return f"{cell.text} {cell.uncertainty}".strip() if cell else "-"


def cells(
    seeds: Sequence[Mapping[str, float | None]], intervals: Mapping[str, Sequence[float]]
) -> dict[str, Cell]:
    """Make a cell for each metric that all the seeds have."""
    result = {}
    for metric in seeds[0]:
        values = [scores[metric] for scores in seeds]
        computed = [value for value in values if value is not None]
        if len(computed) == len(seeds):
            result[metric] = _cell(metric, computed, intervals.get(metric))
    return result


def _cell(metric: str, values: Sequence[float], interval: Sequence[float] | None) -> Cell:
    """Give several seeds' mean and deviation, or one run's score and interval."""
    mean = fmean(values)
    text = number(metric, mean)
    if len(values) > 1:
        deviation = stdev(values)
        span = (mean - deviation, mean + deviation)
        return Cell(text, mean, f"± {number(metric, deviation)}", span)
    if interval is None:
        return Cell(text, mean)
    low, high = interval
    return Cell(text, mean, f"[{number(metric, low)}, {number(metric, high)}]", (low, high))


def group_name(group: Sequence[Run]) -> str:
    """Name a group of seeds after its first run."""
    name = group[0].key.name
    return f"{name} ({len(group)} seeds)" if len(group) > 1 else name


def group_row(group: Sequence[Run], *labels: str) -> TableRow:
    """Make the row of test scores for runs that differ only in their seeds."""
    scores = cells([run.figures("test") for run in group], group[0].scores["intervals"])
    caveats = dict.fromkeys(caveat for run in group for caveat in run.caveats)
    return TableRow(labels, scores, list(caveats))


def published_row(row: Published, *labels: str) -> TableRow:
    scores = {metric: Cell(text, float(text)) for metric, text in row.figures.items()}
    return TableRow([*row.labels, *labels], scores)
