"""An orderer on another corpus, and other systems' predictions beside ours."""

import json

import pytest

from ordo.concepts.sets.stored import read_sets


def metrics(workspace):
    return json.loads((workspace / "results/tiny/metrics.json").read_text())


def test_an_ordering_is_scored_on_the_corpus_that_it_names(workspace):
    # The same files with valid and test swapped, so the scores must be swapped too.
    workspace.run("cp", "-r", "own/documents", "own/other")
    workspace.set(
        "sources.other={path: own/other}",
        "corpora.other={source: other, train: train.tsv, valid: test.tsv, test: valid.tsv}",
        "orderings.moved={orderer: stack, corpus: other}",
    )
    work = {"embed@sentence", "embed@global", "score_pairs@stack", "evaluate_orders@moved"}
    assert workspace.repro("evaluate_orders@moved").work == work
    assert workspace.repro("report").work == {"evaluate_orders@stack"}
    own, moved = metrics(workspace)["orderings"].values()
    assert (moved["valid"], moved["test"]) == (own["test"], own["valid"])
    assert (moved["dataset"], own["valid"] != own["test"]) == ("other", True)
    table = (workspace / "results/tiny/tables.md").read_text().partition(": transfer")[2]
    row = next(line for line in table.splitlines() if "topological" in line)
    shown = [cell.split()[0] for cell in row.strip("| ").split("|")[3:]]
    assert shown == [f"{run['test']['tau']:.3f}" for run in (own, moved)]

    workspace.set("orderings.moved.decoder=best")
    assert workspace.repro("evaluate_orders@moved").work == {"evaluate_orders@moved"}

    workspace.append("own/other/valid.tsv", "It rained.\tSo we stayed in.\n")
    workspace.clean()
    assert "own/other has changed" in workspace.stage("score_pairs@stack", fails=True).errors[0]
    assert workspace.repro("evaluate_orders@moved").work == work
    scores = json.loads((workspace / "results/tiny/runs/orderings/moved/scores.json").read_text())
    assert scores["counts"]["test"] == moved["counts"]["test"] + 1


def test_other_systems_are_scored_and_tested_against_each_run(workspace):
    runs = "results/tiny/runs"
    gold = (workspace / "own/documents/test.tsv").read_text().splitlines(keepends=True)
    (workspace / "gold.tsv").write_text("".join(["One more.\tUnknown here.\n", *reversed(gold)]))
    references = [
        each.references[0] for each in read_sets(workspace / "data/concept_sets/tiny", "test")
    ]
    (workspace / "people.txt").write_text("\n".join(references))
    workspace.run(
        "cp", f"{runs}/orderings/stack/orders.txt", f"{runs}/generations/bart/test.txt", "."
    )
    workspace.set(
        "report={others: {gold: {path: gold.tsv, corpus: tiny}, same: {path: orders.txt, corpus: "
        "tiny, indices: true}, people: {path: people.txt, sets: tiny}, twin: {path: test.txt, "
        "sets: tiny}}}"
    )
    assert workspace.repro().work == set()
    found = metrics(workspace)
    ours, written = found["orderings"]["stack"]["test"], found["generations"]["bart"]["test"]
    perfect, same, people, twin = found["others"]
    assert (perfect["test"]["tau"], same["test"], people["test"]["bleu4"]) == (
        1,
        ours,
        pytest.approx(100),
    )
    assert twin["test"].items() <= written.items()
    assert [each["paired_tests"][0]["p"] for each in (same, twin)] == [1, 1]
    (test,) = perfect["paired_tests"]
    assert (test["difference"], test["p"] < 0.01) == (pytest.approx(ours["tau"] - 1), True)
    assert "vs people" in (workspace / "results/tiny/report.html").read_text()

    (workspace / "gold.tsv").write_text("".join(gold[1:]))
    assert "gold.tsv lacks the test document" in workspace.repro(fails=True).errors[0]
