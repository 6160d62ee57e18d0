"""`ordo add` and the table `systems`, under the real DVC."""

import json

import pytest

from ordo.concepts.evaluation.stored import read_cases

MINE = """
class Mine:
    def order(self, items):
        return sorted(range(len(items)), key=items.__getitem__, reverse=False)
"""
PREDICT = """
import polars as pl
for positions in pl.read_parquet("data/corpora/tiny/test.parquet")["positions"]:
    print(*positions.arg_sort())
"""


def metrics(workspace):
    return json.loads((workspace / "results/tiny/metrics.json").read_text())


def test_an_edit_reruns_that_system_alone_and_a_users_stage_runs_first(workspace):
    (workspace / "mine.py").write_text(MINE)
    (workspace / "predict.py").write_text(PREDICT)
    stage = ["-n", "predict", "-d", "predict.py", "-d", "data/corpora/tiny", "-o", "theirs.txt"]
    workspace.dvc("stage", "add", *stage, "python -m predict > theirs.txt")
    workspace.ordo("add", "mine.py:Mine", "--name", "mine", "--corpus", "tiny")
    workspace.ordo(
        "add", "theirs.txt", "--name", "theirs", "--corpus", "tiny", "--indices-into", "input"
    )
    assert workspace.repro().work == {"predict", "system_orders@mine", "system_orders@theirs"}
    runs = metrics(workspace)["orderings"]
    assert runs["theirs"]["test"]["tau"] == 1
    assert len(metrics(workspace)["paired_tests"]) == 3

    (workspace / "mine.py").write_text(MINE.replace("False", "True"))
    assert workspace.outdated() == {"system_orders@mine"}
    assert workspace.repro().work == {"system_orders@mine"}
    tau = metrics(workspace)["orderings"]["mine"]["test"]["tau"]
    assert tau == pytest.approx(-runs["mine"]["test"]["tau"])


def test_a_generator_trains_on_a_users_strategy_and_follows_it_but_is_not_exported(workspace):
    (workspace / "mine.py").write_text(MINE)
    workspace.ordo("add", "mine.py:Mine", "--name", "alpha", "--sets", "tiny")
    workspace.set("generators.bart.plan=alpha", "generations.bart.plan=alpha")
    assert "system_plans@alpha" in workspace.repro().work
    cases = read_cases(workspace / "results/tiny/runs/generations/bart")
    assert [case.plan for case in cases] == [sorted(case.concepts) for case in cases]
    found = metrics(workspace)
    run = found["generations"]["bart"]
    assert run["test"]["plan_tau"] == found["plans"]["alpha"]["test"]["tau"]
    assert run["signature"]["test order"] == "alpha (path mine.py, class Mine)"
    (error,) = workspace.ordo("export", "bart", "model", fails=True).errors
    assert "follows a plan from `systems`" in error


def test_an_ordering_and_its_export_are_scored_on_another_corpus(workspace):
    # The same files with valid and test swapped, so the scores must be swapped too.
    workspace.set(
        "corpora.other={source: documents, train: train.tsv, valid: test.tsv, test: valid.tsv}"
    )
    workspace.ordo("export", "stack", "exported")
    workspace.ordo("add", "stack", "--name", "moved", "--corpus", "other")
    workspace.ordo("add", "exported", "--name", "copy", "--corpus", "other")
    work = {"prepare_documents@other", "system_transfer@moved", "system_orders@copy"}
    assert workspace.repro().work == work
    runs = metrics(workspace)["orderings"]
    own = runs["stack"]
    assert own["valid"] != own["test"]
    for name in ("moved", "copy"):
        assert (runs[name]["valid"], runs[name]["test"]) == (own["test"], own["valid"])
    table = (workspace / "results/tiny/tables.md").read_text().partition(": transfer")[2]
    row = next(line for line in table.splitlines() if "topological" in line)
    shown = [cell.split()[0] for cell in row.strip("| ").split("|")[3:]]
    assert shown == [f"{run['test']['tau']:.3f}" for run in (own, runs["moved"])]
