"""The results in a screen of text: the scores, an ordered document and a generated sentence."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from ordo.concepts.evaluation.statistics import METRICS as TEXT_METRICS
from ordo.concepts.evaluation.stored import read_cases
from ordo.report.runs import Run, best_run
from ordo.sentences.evaluation.metrics import METRICS as ORDER_METRICS

_TITLES = {"orderings": "Sentence orders", "plans": "Concept orders", "generations": "Sentences"}
_COLUMNS = {"orderings": ORDER_METRICS, "plans": ("tau",), "generations": TEXT_METRICS}


def summary(runs: Sequence[Run]) -> str:
    notes = dict.fromkeys(note for run in runs for note in run.notes)
    parts = [*_tables(runs), "\n".join(notes), *_samples(runs)]
    return "\n\n".join(filter(None, parts)) + "\n" if runs else "The params name no run.\n"


def score_table(runs: Sequence[Run], style: str = "simple") -> str:
    """The test scores of runs from one table of params."""
    tests = [run.scores["test"] for run in runs]
    names = [
        name for name in _COLUMNS[runs[0].key.table] if any(t[name] is not None for t in tests)
    ]
    rows = []
    for run, test in zip(runs, tests, strict=True):
        label = run.key.name + " (oracle)" * run.scores.get("oracle", False)
        rows.append([label, *map(test.get, names)])
        if len(parts := run.scores.get("parts", {})) > 1:
            rows += ([f"{label}: {key}", *map(x["test"].get, names)] for key, x in parts.items())
    formats = ["", *(".3f" if name == "tau" else ".1f" for name in names)]
    return tabulate(rows, ["run", *names], style, formats, missingval="-", disable_numparse=[0])


def _tables(runs: Sequence[Run]) -> Iterator[str]:
    for table, dataset in dict.fromkeys((run.key.table, run.dataset) for run in runs):
        chosen = [run for run in runs if (run.key.table, run.dataset) == (table, dataset)]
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
