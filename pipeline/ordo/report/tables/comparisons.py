"""Each orderer across corpora, or across folds."""

from collections.abc import Iterator, Sequence

from ordo.params.schema import Params
from ordo.report.runs import Run, seed_groups
from ordo.report.signatures import recipe
from ordo.report.tables.table import Row, Table, cells, group_row
from ordo.sentences.corpora.settings import Fold


def transfer_tables(params: Params, runs: Sequence[Run]) -> Iterator[Table]:
    """One table, if there are transfers: a row for each ordering that is scored elsewhere too."""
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


def _transfer_row(params: Params, groups: Sequence[Sequence[Run]]) -> Row:
    home = groups[0][0]
    entry = params.entry(home.key)
    rows = {group[0].dataset: group_row(group) for group in groups}
    return Row(
        [entry.orderer, entry.decoder, home.dataset],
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
