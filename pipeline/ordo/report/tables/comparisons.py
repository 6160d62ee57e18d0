"""Each orderer across corpora, or across folds."""

from collections.abc import Iterator, Sequence

from ordo.params.schema import Params
from ordo.report.runs import Run, seed_groups
from ordo.report.signatures import recipe
from ordo.report.tables.table import Table, TableRow, cells, group_row
from ordo.sentences.corpora.settings import Fold


def transfer_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    """Yield a table with a row for each ordering that is scored on other corpora too, if any is."""
    transfers = seed_groups([run for run in runs if run.key.table == "systems.transfers"])
    rows = []
    for home in seed_groups([run for run in runs if run.key.table == "orderings"]):
        names = {run.key.name for run in home}
        away = [group for group in transfers if params.entry(group[0].key).ordering in names]
        if away:
            rows.append(_transfer_row(params, [home, *away]))
    if rows:
        yield Table(
            "Transfer",
            "Test τ on each corpus, of an orderer that was trained and selected on one.",
            ["Orderer", "Decoder", "Trained on"],
            [f"on {name}" for name in params.corpora],
            rows,
        )


def _transfer_row(params: Params, groups: Sequence[Sequence[Run]]) -> TableRow:
    home = groups[0][0]
    entry = params.entry(home.key)
    rows = {group[0].dataset: group_row(group) for group in groups}
    return TableRow(
        [entry.orderer, entry.decoder, home.dataset],
        {f"on {name}": row.cells["tau"] for name, row in rows.items()},
        list(dict.fromkeys(caveat for row in rows.values() for caveat in row.caveats)),
    )


def fold_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    """Yield a table with a row for each ordering that is scored on several folds, if any is."""
    folds_by_recipe: dict[str, dict[str, list[Run]]] = {}
    for run in runs:
        if is_fold(params, run):
            folds = folds_by_recipe.setdefault(recipe(params, run.key, ("seed", "fold")), {})
            folds.setdefault(run.dataset, []).append(run)
    rows = [
        _fold_row(params, list(folds.values()))
        for folds in folds_by_recipe.values()
        if len(folds) > 1
    ]
    if rows:
        caption = "The mean and standard deviation over the folds, under the first one's name."
        yield Table("Cross-validation", caption, ["Run", "Folds"], ["tau", "pmr"], rows)


def _fold_row(params: Params, folds: Sequence[Sequence[Run]]) -> TableRow:
    """Average each fold's seeds, and then the folds."""
    fold_rows = [group_row(seeds) for seeds in folds]
    scores = [{metric: cell.value for metric, cell in row.cells.items()} for row in fold_rows]
    first = folds[0][0]
    fold_count = params.entry(params.dataset(first.key)).test.of
    labels = [first.key.name, f"{len(folds)} of {fold_count}"]
    return TableRow(labels, cells(scores, {}), fold_rows[0].caveats)


def is_fold(params: Params, run: Run) -> bool:
    """Whether a run's test split is one fold of a cross-validation."""
    return isinstance(params.entry(params.dataset(run.key)).test, Fold)
