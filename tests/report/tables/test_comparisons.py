import shutil
from copy import deepcopy
from statistics import fmean

import pytest

from ordo.report.sections import make_sections


def test_folds_are_averaged_in_one_table(draft):
    values, runs = draft.values, draft.results / "runs/orderings"
    for fold, scored_as in ((1, "stack"), (2, "plain")):
        name = f"fold{fold}"
        values["corpora"][name] = {"source": "mine", "test": {"fold": fold, "of": 3}}
        values["orderers"][name] = deepcopy(values["orderers"]["chance"]) | {"corpus": name}
        values["orderings"][name] = {"orderer": name}
        shutil.copytree(runs / scored_as, runs / name)
    tables = [table for each in make_sections(draft.params, draft.runs) for table in each.tables]
    ((row,),) = [table.rows for table in tables if table.title == "Cross-validation"]
    taus = [draft.run(f"orderings.{name}").scores["test"]["tau"] for name in ("stack", "plain")]
    assert (row.labels, row.cells["tau"].value) == (["fold1", "2 of 3"], pytest.approx(fmean(taus)))
    assert draft.run("orderings.fold2").signature["data"] == "mine (test (fold 2, of 3))"
