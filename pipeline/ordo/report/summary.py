"""The results in a screen of text: the scores, an ordered document and a generated sentence."""

from collections.abc import Iterator, Mapping, Sequence

from tabulate import tabulate

from ordo.concepts.evaluation.statistics import METRICS as TEXT_METRICS
from ordo.concepts.evaluation.stored import read_cases
from ordo.report.caveats import marked_oracle
from ordo.report.runs import Run, best_run, seed_groups
from ordo.report.tables.table import Cell, cell_text, cells, group_name
from ordo.sentences.evaluation.metrics import METRICS as ORDER_METRICS

_TITLES = {"orderings": "Sentence orders", "plans": "Concept orders", "generations": "Sentences"}
_COLUMNS = {"orderings": ORDER_METRICS, "plans": ("tau",), "generations": TEXT_METRICS}


def summary(runs: Sequence[Run]) -> str:
    """Return the text that `ordo show` prints."""
    if not runs:
        return "The params name no run.\n"
    notes = dict.fromkeys(note for run in runs for note in run.notes)
    paragraphs = [*_tables(runs), "\n".join(notes), *_samples(runs)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def score_table(runs: Sequence[Run], style: str = "simple") -> str:
    """Tabulate the test scores of runs of one kind. Seeds share a row: their mean and deviation."""
    rows: dict[str, Mapping[str, Cell]] = {}
    for group in seed_groups(runs):
        label = marked_oracle(group_name(group), group[0].is_oracle)
        rows[label] = cells([run.figures("test") for run in group], {})
        parts = group[0].scores.get("parts", {})
        if len(parts) > 1:
            for part in parts:
                seeds = [run.scores["parts"][part]["test"] for run in group]
                rows[f"{label}: {part}"] = cells(seeds, {})
    possible = [*_COLUMNS[runs[0].table], "repaired"]
    metrics = [metric for metric in possible if any(metric in row for row in rows.values())]
    lines = [
        [label, *(cell_text(row.get(metric)) for metric in metrics)] for label, row in rows.items()
    ]
    # Aligned on the right, a lone run's score would stand under the others' deviations.
    has_seeds = any(cell.uncertainty for row in rows.values() for cell in row.values())
    side = "left" if has_seeds else "right"
    sides = ["left"] + [side] * len(metrics)
    return tabulate(lines, ["run", *metrics], style, colalign=sides, disable_numparse=True)


def _tables(runs: Sequence[Run]) -> Iterator[str]:
    for table, dataset in dict.fromkeys((run.table, run.dataset) for run in runs):
        chosen = [run for run in runs if run.table == table and run.dataset == dataset]
        items = "documents" if table == "orderings" else "sets"
        count = chosen[0].scores["counts"]["test"]
        yield f"{_TITLES[table]} on {dataset}, {count:,} test {items}\n{score_table(chosen)}"


def _samples(runs: Sequence[Run]) -> Iterator[str]:
    ordering = best_run(runs, "orderings")
    if ordering:
        case = ordering.order_cases[0]
        lines = [f"  {place + 1:>2}  {case.gold[place]}" for place in case.order]
        title = f"The first test document as {ordering.key.name} orders it, with the true positions"
        yield "\n".join([title, *lines])
    generation = best_run(runs, "generations")
    if generation:
        best = max(read_cases(generation.folder), key=lambda case: case.score)
        title = f"The test sentence of {generation.key.name} that scores highest"
        yield f"{title}\n  {', '.join(best.concepts)}\n  {best.sentence}"
