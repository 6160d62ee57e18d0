"""DVC's own commands for comparing runs."""

import json

import pytest

from tests.pipeline.workspaces import TINY

RATE = "orderers.stack.training.learning_rate"
ORDERS = "results/tiny/metrics/orderings/stack.json"


@pytest.fixture(scope="module")
def experiment(warm, tmp_path_factory):
    """The workspace, and what `dvc exp run` did in it. In tiny.yaml, an anchor holds this rate."""
    workspace = warm.copy(tmp_path_factory.mktemp("experiment") / "workspace")
    return workspace, workspace.dvc("exp", "run", "--name", "fast", "-S", f"{RATE}=0.1")


@pytest.fixture
def changed(experiment):
    return experiment[0]


def tau(workspace):
    return json.loads((workspace / ORDERS).read_text())["tau"]


def rows(outcome):
    return [line.split() for line in outcome.text.splitlines() if line.strip()]


def test_a_new_learning_rate_trains_that_orderer_and_embeds_nothing(warm, experiment):
    workspace, outcome = experiment
    assert outcome.work == {"train_orderer@stack", "score_pairs@stack", "evaluate_orders@stack"}
    assert tau(workspace) != tau(warm)


def test_params_diff_shows_the_one_change(warm, changed):
    assert rows(changed.dvc("params", "diff"))[1:] == [["params.yaml", RATE, "0.01", "0.1"]]


def test_metrics_show_gives_each_run_a_short_row(warm):
    header, *runs = rows(warm.dvc("metrics", "show"))
    scores = {"tau", "pmr", "bleu4", "cider", "coverage"}
    assert set(header) == {"Path", *scores, *(f"valid_{name}" for name in scores)}
    assert sorted(run[0].removeprefix("results/tiny/metrics/") for run in runs) == [
        "generations/bart.json",
        "orderings/stack.json",
        "plans/example.json",
        "plans/walked.json",
    ]


def test_the_validation_scores_stand_beside_the_test_scores(warm):
    scores = json.loads((warm / "results/tiny/runs/orderings/stack/scores.json").read_text())
    shown = json.loads((warm / ORDERS).read_text())
    assert shown["valid_tau"] == round(scores["valid"]["tau"], 4) != shown["tau"]


def test_metrics_diff_shows_only_the_changed_run(warm, changed):
    found = rows(changed.dvc("metrics", "diff"))[1:]
    assert {row[0] for row in found} == {ORDERS}
    assert [ORDERS, "tau", str(tau(warm)), str(tau(changed))] in [row[:4] for row in found]


def test_exp_show_puts_the_parameter_beside_its_score(warm, changed):
    table = rows(changed.dvc("exp", "show", "--only-changed", "--drop", "^(data|results/.*runs)"))
    row = next(row for row in table if "[fast]" in row)
    assert {"0.1", str(tau(changed))} <= set(row)
    assert len(row) < 15


def test_plots_show_draws_each_learning_curve(changed):
    plots = json.loads(changed.dvc("plots", "show", "--json").text)["data"]
    live = [name for name in plots if "logs/" in name]
    assert any(name.endswith("logs/orderers/stack/valid_tau.tsv") for name in live)
    plots = {name: plots[name] for name in plots.keys() - live}
    assert sorted(plots) == [
        "results/tiny/curves/generations/bart.csv",
        "results/tiny/curves/orderings/stack.csv",
    ]
    for (plot,) in plots.values():
        assert [float(point["epoch"]) for point in plot["content"]["data"]["values"]] == [1, 2]


def test_a_table_that_an_anchor_shares_gets_a_warning(workspace):
    workspace.run("cp", TINY, "params.yaml")
    text = workspace.stage("check_params").text
    assert "generators.bart.training and orderers.stack.training are one table" in text


def test_a_table_that_is_nearly_one_of_ordos_gets_a_warning(workspace):
    workspace.append("params.yaml", "system: {}\nmine: {}\n")
    text = workspace.stage("check_params").text
    assert text == "params.yaml: Ordo ignores the table system; did you mean systems?\n"
