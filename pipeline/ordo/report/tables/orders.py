"""STaCK's tables 2, 3 and 5, for the orderings of one corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ordo.report import published
from ordo.report.runs import Run, seed_groups
from ordo.report.tables.table import (
    Cell,
    Table,
    TableRow,
    cells,
    group_name,
    group_row,
    published_row,
)
from ordo.sentences.evaluation.measure import LONG
from ordo.sentences.evaluation.metrics import intervals, tally

_ByCorpus = dict[str, list[published.Published]]
_REPAIRED = " Repaired counts the answers that were no whole order until the system mended them."


def order_tables(runs: Sequence[Run]) -> Iterator[Table]:
    """Yield the tables of one corpus, each with the paper's rows if it has any for that corpus."""
    groups = seed_groups(runs)
    counts = runs[0].scores["counts"]
    rows = [group_row(group, group_name(group)) for group in groups]

    def table(
        title: str, caption: str, metrics: str, rows: list[TableRow], paper: _ByCorpus
    ) -> Table:
        paper_rows = [published_row(row) for row in paper.get(runs[0].paper_dataset or "", [])]
        columns = metrics.split()
        headline = "tau" if "tau" in columns else None
        return Table(title, caption, ["Run"], columns, rows, published.STACK, paper_rows, headline)

    repaired = _REPAIRED if any("repaired" in row.cells for row in rows) else ""
    yield table(
        "Whole orders",
        f"STaCK's table 2. Kendall's τ, and the percentage of the {counts['test']:,} test "
        "documents that are ordered perfectly." + repaired,
        "tau pmr repaired",
        rows,
        published.STACK_2,
    )
    yield table(
        "Positions",
        "STaCK's table 3, in per cent: a right first and last sentence, sentences in their exact "
        "place, the longest common subsequence, and sentences at most one place out.",
        "first last abs lcs dwin1",
        rows,
        published.STACK_3,
    )
    if len(runs[0].scores.get("parts", {})) > 1:
        yield _parts(groups)
    if counts["long"]:
        yield table(
            "Long documents",
            f"STaCK's table 5. Test documents of more than {LONG} sentences: {counts['long']:,}.",
            "tau pmr abs lcs",
            [replace(row, cells=_long(group)) for row, group in zip(rows, groups, strict=True)],
            published.STACK_5,
        )


def _parts(groups: Sequence[Sequence[Run]]) -> Table:
    rows = []
    for group in groups:
        for name, part in group[0].scores["parts"].items():
            tests = [run.scores["parts"][name]["test"] for run in group]
            labels = [group_name(group), name, f"{part['counts']['test']:,}"]
            scores = cells(tests, part["intervals"])
            rows.append(replace(group_row(group, *labels), cells=scores, part=name))
    caption = "The test documents of each part of the mix."
    return Table("Parts", caption, ["Run", "Part", "Documents"], ["tau", "pmr"], rows)


def _long(group: Sequence[Run]) -> dict[str, Cell]:
    """Make the cells for the long documents, whose intervals the runs don't store."""
    spans = {}
    if len(group) == 1:
        orders = [case.order for case in group[0].order_cases if len(case.order) > LONG]
        spans = intervals(tally(orders))
    return cells([run.scores["long"] for run in group], spans)
