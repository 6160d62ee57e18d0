"""The paired test between two runs, as under STaCK's table 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ordo.report.runs import Run, seed_groups
from ordo.report.tables.table import HEADINGS, Cell, Table, TableRow, group_name, number
from ordo.scores import paired_p

_TESTED = {
    "orderings": ("Paired tests", "tau", "document"),
    "plans": ("Paired tests of plans", "tau", "set"),
    "generations": ("Paired tests of sentences", "cider", "set"),
}
"""For each kind of run: its table's title, the metric, and what a test case is."""


@dataclass(frozen=True)
class Comparison:
    """A paired t-test between two runs."""

    table: str
    """The kind of both runs: orderings, plans or generations."""
    first: str
    second: str
    difference: float
    """The first's test tau or CIDEr, less the second's."""
    p: float | None
    """Two-sided, and not corrected for the number of tests. None with only one test case."""


def comparisons(runs: Sequence[Run]) -> Iterator[Comparison]:
    """Test each two orderings of a corpus, and each system's plans or sentences against the rest.

    Seeds are averaged, under the name of their first run.
    """
    for first, second in combinations(seed_groups(runs), 2):
        table = first[0].table
        if (table, first[0].dataset) != (second[0].table, second[0].dataset):
            continue
        # The concept paper's tables have dozens of rows, too many to test in pairs.
        if table != "orderings" and not first[0].from_system:
            if not second[0].from_system:
                continue
            first, second = second, first
        first_scores = np.mean([run.case_scores for run in first], axis=0)
        second_scores = np.mean([run.case_scores for run in second], axis=0)
        difference = float((first_scores - second_scores).mean())
        p = paired_p(first_scores, second_scores)
        yield Comparison(table, first[0].key.name, second[0].key.name, difference, p)


def paired_tables(runs: Sequence[Run]) -> Iterator[Table]:
    """Yield a table for each kind of run on one dataset. A cell is its row less its column."""
    for table, (title, metric, case) in _TESTED.items():
        alike = [run for run in runs if run.table == table]
        names = {group[0].key.name: group_name(group) for group in seed_groups(alike)}
        rows: dict[str, dict[str, Cell]] = {}
        for test in comparisons(alike):
            cell = comparison_cell(metric, -test.difference, test.p)
            rows.setdefault(test.second, {})[f"vs {test.first}"] = cell
        if rows:
            yield Table(
                title,
                f"The row's {HEADINGS[metric]} less the column's. Student's t-test pairs each test "
                f"{case}'s {HEADINGS[metric]}, averaged over seeds. It is two-sided, and not "
                "corrected for the number of tests.",
                ["Run"],
                [f"vs {name}" for name in names],
                [TableRow([label], rows[name]) for name, label in names.items() if name in rows],
            )


def comparison_cell(metric: str, difference: float, p: float | None) -> Cell:
    text = number(metric, difference)
    if p is None:
        return Cell(text, difference)
    return Cell(text, difference, "(p < 0.001)" if p < 0.001 else f"(p = {p:.3f})")
