"""The results in a screen of text: the scores, an ordered document and a generated sentence."""

from collections.abc import Iterator, Mapping, Sequence

from tabulate import tabulate

from ordo.concepts.evaluation.statistics import METRICS as TEXT_METRICS
from ordo.concepts.evaluation.stored import read_cases
from ordo.report.runs import Run, best_run, seed_groups
from ordo.report.tables.table import Cell, cells, group_name
from ordo.sentences.evaluation.metrics import METRICS as ORDER_METRICS

_TITLES = {"orderings": "Sentence orders", "plans": "Concept orders", "generations": "Sentences"}
_COLUMNS = {"orderings": ORDER_METRICS, "plans": ("tau",), "generations": TEXT_METRICS}


def summary(runs: Sequence[Run]) -> str:
    notes = dict.fromkeys(note for run in runs for note in run.notes)
    parts = [*_tables(runs), "\n".join(notes), *_samples(runs)]
    return "\n\n".join(filter(None, parts)) + "\n" if runs else "The params name no run.\n"


def score_table(runs: Sequence[Run], style: str = "simple") -> str:
    """The test scores of runs of one kind. Seeds share a row: their mean and deviation."""
    rows: dict[str, Mapping[str, Cell]] = {}
    for group in seed_groups(runs):
        label = group_name(group) + " (oracle)" * group[0].scores.get("oracle", False)
        rows[label] = cells([run.figures("test") for run in group], {})
        parts = group[0].scores.get("parts", {})
        for part in parts if len(parts) > 1 else ():
            tests = [run.scores["parts"][part]["test"] for run in group]
            rows[f"{label}: {part}"] = cells(tests, {})
    metrics = [*_COLUMNS[runs[0].table], "repaired"]
    names = [name for name in metrics if any(name in row for row in rows.values())]
    texts = [[label, *(_text(row.get(name)) for name in names)] for label, row in rows.items()]
    # On the right, a lone run's score would stand under the others' deviations.
    has_seeds = any(cell.doubt for row in rows.values() for cell in row.values())
    sides = ["left", *["left" if has_seeds else "right"] * len(names)]
    return tabulate(texts, ["run", *names], style, colalign=sides, disable_numparse=True)


def _text(cell: Cell | None) -> str:
    return f"{cell.text} {cell.doubt}".strip() if cell else "-"


def _tables(runs: Sequence[Run]) -> Iterator[str]:
    for table, dataset in dict.fromkeys((run.table, run.dataset) for run in runs):
        chosen = [run for run in runs if (run.table, run.dataset) == (table, dataset)]
        items = "documents" if table == "orderings" else "sets"
        count = chosen[0].scores["counts"]["test"]
        yield f"{_TITLES[table]} on {dataset}, {count:,} test {items}\n{score_table(chosen)}"


def _samples(runs: Sequence[Run]) -> Iterator[str]:
    if run := best_run(runs, "orderings"):
        case = run.order_cases[0]
        lines = [f"  {place + 1:>2}  {case.gold[place]}" for place in case.order]
        title = f"The first test document as {run.key.name} orders it, with the true positions"
        yield "\n".join([title, *lines])
    if run := best_run(runs, "generations"):
        best = max(read_cases(run.folder), key=lambda case: case.score)
        title = f"The test sentence of {run.key.name} that scores highest"
        yield f"{title}\n  {', '.join(best.concepts)}\n  {best.sentence}"
