"""Our runs beside other systems, and each orderer across corpora or folds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ordo.params.schema import Params
from ordo.report.caveats import Caveat
from ordo.report.others import Other
from ordo.report.runs import Run, seed_groups
from ordo.report.signatures import recipe
from ordo.report.tables.significance import Comparison, comparison_cell
from ordo.report.tables.table import Cell, Row, Table, cells, group_name, group_row
from ordo.sentences.corpora.settings import Fold

_METRICS = {"orderings": ["tau", "pmr"], "generations": ["bleu4", "rougeL", "cider", "coverage"]}
_PAIRED = {"orderings": ("tau", "τ", "document"), "generations": ("cider", "CIDEr", "set")}
_THEIRS = Caveat("other system", "Scored from a file of predictions that Ordo did not make.")
_MODEL = Caveat("other model", "Trained elsewhere, perhaps on this data. Its card says on what.")


def other_tables(runs: Sequence[Run], others: Sequence[Other]) -> Iterator[Table]:
    """For the runs of one track and dataset."""
    ours = [run for run in runs if run.key.table in _METRICS]
    datasets = {(run.key.table, run.dataset) for run in ours}
    if not (theirs := [each for each in others if (each.table, each.dataset) in datasets]):
        return
    groups, (metric, heading, case) = seed_groups(ours), _PAIRED[theirs[0].table]
    rows = []
    for group, *tests in zip(groups, *(other.paired_tests for other in theirs), strict=True):
        row = group_row(group, group_name(group))
        rows.append(replace(row, cells={**row.cells, **_gaps(metric, tests)}))
    for other in theirs:
        scores = {**cells([other.test], other.intervals), **_gaps(metric, other.against_others)}
        rows.append(Row([other.name], scores, [_MODEL if other.model else _THEIRS]))
    yield Table(
        "Other systems",
        f"On the same test data. Each last column is the row's {heading} less a system's. "
        f"Student's t-test pairs each test {case}. It is two-sided, and not corrected for the "
        "number of tests.",
        ["Run"],
        [*_METRICS[theirs[0].table], *(f"vs {other.name}" for other in theirs)],
        rows,
    )


def _gaps(metric: str, tests: Sequence[Comparison]) -> dict[str, Cell]:
    return {f"vs {x.second}": comparison_cell(metric, x.difference, x.p) for x in tests}


def transfer_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    """One table, if some ordering names its corpus: a row for each orderer and decoding."""
    orderings = [run for run in runs if run.key.table == "orderings"]
    rows: dict[str, list[list[Run]]] = {}
    for group in seed_groups(orderings):
        alike = params.entry(group[0].key).model_dump_json(exclude={"corpus"})
        rows.setdefault(alike, []).append(group)
    moved = [groups for groups in rows.values() if any(params.transfers(x[0].key) for x in groups)]
    if moved:
        found = [_transfer_row(params, groups) for groups in moved]
        yield Table(
            "Transfer",
            "Test τ on each corpus, of an orderer that was trained and selected on one.",
            ["Orderer", "Decoder", "Trained on"],
            [f"on {name}" for name in params.corpora],
            found,
        )


def _transfer_row(params: Params, groups: Sequence[Sequence[Run]]) -> Row:
    entry = params.entry(groups[0][0].key)
    rows = {group[0].dataset: group_row(group) for group in groups}
    return Row(
        [entry.orderer, entry.decoder, params.orderers[entry.orderer].corpus],
        {f"on {name}": row.cells["tau"] for name, row in rows.items()},
        list(dict.fromkeys(caveat for row in rows.values() for caveat in row.caveats)),
    )


def fold_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    """One table, of the orderings that differ only in their folds and seeds."""
    alike: dict[str, dict[str, list[Run]]] = {}
    for run in (run for run in runs if is_fold(params, run)):
        folds = alike.setdefault(recipe(params, run.key, ("seed", "fold")), {})
        folds.setdefault(run.dataset, []).append(run)
    rows = []
    for folds in (folds for folds in alike.values() if len(folds) > 1):
        each = [group_row(group) for group in folds.values()]
        scores = [{name: cell.value for name, cell in row.cells.items()} for row in each]
        first = next(iter(folds.values()))[0]
        labels = [
            first.key.name,
            f"{len(folds)} of {params.entry(params.dataset(first.key)).test.of}",
        ]
        rows.append(Row(labels, cells(scores, {}), each[0].caveats))
    if rows:
        caption = "The mean and standard deviation over the folds, under the first one's name."
        yield Table("Cross-validation", caption, ["Run", "Folds"], ["tau", "pmr"], rows)


def is_fold(params: Params, run: Run) -> bool:
    return isinstance(params.entry(params.dataset(run.key)).test, Fold)
