import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

OUTPUTS = ["report.html", "tables.md", "tables.tex", "metrics.json", "summary.txt"]


def test_another_process_in_another_folder_writes_the_same_bytes_without_torch(study, draft):
    (draft.root / "params.yaml").write_text(json.dumps(draft.values))
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-X", "importtime", "-m", "stages.report", "results/study"]
    done = subprocess.run(command, cwd=draft.root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    for name in OUTPUTS:
        assert (draft.results / name).read_bytes() == (study.results / name).read_bytes()
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "jinja2" in imported
    assert not imported & {"torch", "transformers", "spacy", "umap"}


def test_no_output_holds_the_folder_of_a_users_file(draft):
    draft.values["sources"]["nips"]["path"] = "/home/ada/corpora/abstracts"
    draft.report()
    for name in OUTPUTS:
        assert "The source nips is abstracts" in draft.read(name)
        assert "/home/ada" not in draft.read(name)
        assert str(draft.root) not in draft.read(name)


@pytest.mark.parametrize(
    ("emptied", "present", "absent"),
    [
        (["orderings"], "Concept ordering on commongen", "Sentence ordering"),
        (["plans", "generators", "generations"], "Sentence ordering on nips", "Concept ordering"),
        (["orderings", "generations"], "Plan, then realise", "BLEU-3"),
        (["orderings", "plans", "generators", "generations"], "name no run", "<table"),
    ],
)
def test_the_page_shows_only_what_the_params_name(draft, emptied, present, absent):
    draft.values |= {table: {} for table in emptied}
    draft.report()
    assert present in draft.read("report.html")
    assert absent not in draft.read("report.html")
    assert all((draft.results / name).is_file() for name in OUTPUTS)


def test_a_workspace_that_never_had_a_run_gets_a_report(draft):
    draft.values |= {"preset": "new", "orderings": {}, "plans": {}}
    draft.values |= {"generators": {}, "generations": {}}
    draft.report()
    assert draft.read("summary.txt") == "The params name no run.\n"
    assert json.loads(draft.read("metrics.json"))["orderings"] == {}


def test_a_run_that_left_the_params_leaves_the_results(draft):
    draft.report()
    (marker := draft.results / "runs" / "none").touch()
    del draft.values["orderings"]["plain"]
    draft.report()
    assert not list(draft.results.rglob("plain*"))
    assert (draft.results / "runs/orderings/stack/scores.json").is_file()
    assert marker.exists()


def test_metrics_json_holds_each_score_with_how_it_was_made(study):
    metrics = json.loads(study.read("metrics.json"))
    stored = json.loads(study.read("runs/orderings/stack/scores.json"))
    stack = metrics["orderings"]["stack"]
    assert (stack["test"], stack["intervals"]) == (stored["test"], stored["intervals"])
    assert (stack["dataset"], stack["signature"]["decoder"]) == ("nips", "topological")
    assert "stand-in: lab/small stands in for COMET." in stack["notes"]
    assert metrics["generations"]["hosted"]["test"]["meteor"] is None
    assert [each["runs"] for each in metrics["seeds"]] == [
        ["stack", "stack-seed1"],
        ["random", "random-seed1"],
    ]
    assert len(metrics["paired_tests"]) == 3


def test_dvc_gets_rounded_headlines_and_the_curves_of_trained_runs(study):
    test = study.run("orderings.plain").scores["test"]
    shown = json.loads(study.read("metrics/orderings/plain.json"))
    valid = study.run("orderings.plain").scores["valid"]
    assert shown == {
        "tau": round(test["tau"], 4),
        "pmr": round(test["pmr"], 2),
        "valid_tau": round(valid["tau"], 4),
        "valid_pmr": round(valid["pmr"], 2),
    }
    header, *rows = study.read("curves/orderings/plain.csv").splitlines()
    assert (header, len(rows)) == ("epoch,training loss,validation", 4)
    assert not (study.results / "curves/orderings/chance.csv").exists()


def test_the_summary_has_the_scores_an_ordered_document_and_a_sentence(study):
    text = study.read("summary.txt")
    assert "Sentence orders on nips, 41 test documents" in text
    assert f"{study.run('orderings.plain').scores['test']['tau']:.3f}" in text
    assert "from-example (oracle)" in text
    assert "Step 1 of study 0." in text
    assert "The test sentence of from-learned that scores highest" in text
