"""A change reruns the stages that it affects, and no others."""

import json
import re
from importlib.metadata import version

import pytest

import ordo
from ordo.params.presets import render_preset
from ordo.params.yaml import format_yaml, read_yaml
from tests.pipeline.workspaces import ROOT, TINY

SENTENCES = r"check|download@doc|fetch|prepare_doc|embed|train_orderer|score|evaluate_orders"


def orderer_stages(name):
    return {f"train_orderer@{name}", f"score_pairs@{name}", f"evaluate_orders@{name}"}


def reported(workspace):
    return json.loads((workspace / "results/tiny/metrics.json").read_text())["orderings"]


def test_the_tiny_preset_runs_every_stage_of_ordos_own_methods(warm):
    ran = {name.split("@")[0] for name in read_yaml(warm / "dvc.lock")["stages"]}
    stages = read_yaml(warm / "dvc.yaml")["stages"]
    assert ran == {name for name in stages if not name.startswith("system_")}


def test_how_stages_run_invalidates_nothing(workspace):
    outcome = workspace.repro(
        OMP_NUM_THREADS="2",
        ORDO_LOG="debug",
        ORDO_CHECKPOINT_SECONDS="1",
        ORDO_LAUNCHER="torchrun --nproc-per-node 2",
    )
    assert "Data and pipelines are up to date" in outcome.text
    assert outcome.executed == set()


@pytest.mark.parametrize(
    "changes",
    [
        {
            "orderings.stack.decoder=best": {"evaluate_orders@stack"},
            "walks.tiny.per_concept=30": {"walk@tiny", "plan@walked", "evaluate_plans@walked"},
        },
        {
            "embeddings.global.pooling=first": {"embed@global", *orderer_stages("stack")},
            "generations.bart.beams=3": {"generate@bart", "evaluate_sentences@bart"},
        },
    ],
    ids=["the decoder and the walks", "one encoder and the beams"],
)
def test_changes_rerun_just_what_they_affect(workspace, changes):
    workspace.set(*changes)
    assert workspace.repro().work == set().union(*changes.values())


def test_labels_and_metrics_train_and_generate_nothing(workspace):
    workspace.set(
        "embeddings.sentence.stand_in_for=DeBERTa",
        "generators.bart.stand_in_for=BART-large",
        "generations.bart.coco=[spice]",
    )
    outcome = workspace.repro()
    labelled = {"embed@sentence", "train_generator@bart", "generate@bart"}
    assert outcome.work == {*labelled, "evaluate_sentences@bart"}
    assert re.findall(r"(\d+) of \d+ shards", outcome.text) == ["0", "0"]
    assert "training on" not in outcome.text
    summary = (workspace / "results/tiny/summary.txt").read_text()
    assert "for DeBERTa" in summary
    assert "for BART-large" in summary


def test_editing_test_data_trains_nothing(workspace):
    workspace.append("own/documents/test.tsv", "It rained.\tSo we stayed in.\n")
    first, *rest = (workspace / "own/concepts/test.jsonl").read_text().splitlines(keepends=True)
    (workspace / "own/concepts/test.jsonl").write_text("".join([*rest, first]))
    assert {stage.split("@")[0] for stage in workspace.repro().work} == {
        *("download", "prepare_documents", "embed", "score_pairs", "evaluate_orders"),
        *("prepare_concepts", "walk", "plan", "evaluate_plans", "generate", "evaluate_sentences"),
    }


def test_editing_validation_data_trains_again(workspace):
    workspace.lock_only(SENTENCES)
    workspace.append("own/documents/valid.tsv", "It rained.\tSo we stayed in.\n")
    assert "train_orderer@stack" in workspace.repro("train_orderer@stack").work


def test_reordering_entries_reorders_the_report(workspace):
    values = read_yaml(workspace / "params.yaml")
    values["plans"] = dict(reversed(values["plans"].items()))
    (workspace / "params.yaml").write_text(format_yaml(values))
    assert workspace.repro().executed == {"report"}
    metrics = json.loads((workspace / "results/tiny/metrics.json").read_text())
    assert list(metrics["plans"]) == ["walked", "example"]


def test_parts_that_were_not_made_from_each_other_are_refused(workspace):
    def order(**options):
        command = ["python", "-m", "ordo.cli.main", "order", "own/documents/test.tsv"]
        return workspace.run(*command, **options)

    params = (workspace / "params.yaml").read_text()
    workspace.lock_only(SENTENCES)
    workspace.set("embeddings.sentence.pooling=first")
    answer = order().text
    workspace.repro("embed@sentence")
    (error,) = order(fails=True).errors
    assert re.match(r"data/embeddings/sentence\S* has changed since \w+@stack ran", error)
    (workspace / "params.yaml").write_text(params)
    workspace.repro("embed@sentence")
    assert order().text == answer
    workspace.append("data/orderers/stack/weights.safetensors", " ")
    assert "data/orderers/stack has changed" in order(fails=True).errors[0]


def test_a_preset_is_checked_before_a_shell_sees_it(workspace):
    workspace.set("preset=a;touch ran;b")
    assert "preset: a name takes only" in workspace.repro(fails=True).errors[0]
    assert not (workspace / "ran").exists()


def test_a_new_decoder_loads_no_model(workspace):
    workspace.stage("evaluate_orders@stack@run", NOT_INSTALLED="torch")


def test_a_new_seed_keeps_the_old_run_and_a_removed_run_leaves_the_report(workspace):
    params = render_preset(TINY, only=["sentences"])
    (workspace / "params.yaml").write_text(params)
    workspace.lock_only(SENTENCES)
    before = workspace.files("results/tiny/runs/orderings")
    stack = read_yaml(workspace / "params.yaml")["orderers"]["stack"]
    workspace.set(
        f"orderers.again={json.dumps(stack)}",
        "orderers.again.training.seed=1",
        "orderings.again={orderer: again}",
    )
    assert workspace.repro().work == orderer_stages("again")
    assert reported(workspace).keys() == {"stack", "again"}

    (workspace / "params.yaml").write_text(params)
    assert workspace.repro().work == set()
    assert reported(workspace).keys() == {"stack"}
    assert workspace.files("results/tiny/runs/orderings") == before


def test_going_back_to_an_earlier_value_and_preset_executes_nothing(workspace):
    target, kept = "evaluate_orders@stack", ("data/orderers", "data/pairs", "results/tiny")
    params, before = (workspace / "params.yaml").read_text(), workspace.files(*kept)
    workspace.lock_only(SENTENCES)
    workspace.set("preset=other", "orderers.stack.network.hidden=4")
    assert workspace.repro(target).work == orderer_stages("stack")
    assert workspace.files(*kept) != before

    (workspace / "params.yaml").write_text(params)
    assert workspace.repro(target).executed == set()
    assert workspace.files(*kept) == before


def test_appended_documents_are_embedded_in_the_last_shard_and_new_ones(workspace):
    before = workspace.files("data/embeddings/sentence")
    lines = (ROOT / "data/demo/documents/train.tsv").read_text().splitlines(keepends=True)
    workspace.append("own/documents/train.tsv", "".join(lines[-5:]))
    workspace.lock_only("check|download@doc|fetch|prepare_doc|embed@sentence")
    outcome = workspace.repro("embed@sentence")
    assert outcome.work == {"download@documents", "prepare_documents@tiny", "embed@sentence"}
    assert "2 of 7 shards to compute" in outcome.text
    changed = dict(workspace.files("data/embeddings/sentence").items() - before.items())
    shards = {"train-00003.parquet", "train-00004.parquet"}
    assert {name.split("/")[-1] for name in changed} == {*shards, "training.sha256"}


def test_a_shard_takes_its_space_once_in_the_store_the_cache_and_the_workspace(warm):
    def inodes(folder, pattern):
        return {file.stat().st_ino for file in (warm / folder).rglob(pattern)}

    shards = inodes("data/embeddings", "*.parquet")
    assert shards <= inodes(".dvc/cache", "*")
    assert len(shards) == 12
    assert shards <= inodes(".dvc/scratch/shards", "*")


def test_clean_empties_the_store_and_loses_no_result_or_paid_reply(workspace):
    before = workspace.files("data", "results")
    (reply := workspace / ".dvc/scratch/replies/reply").parent.mkdir(exist_ok=True)
    reply.touch()
    assert re.search(r"Removed \d\d files", workspace.clean().text)
    assert list((workspace / ".dvc/scratch").iterdir()) == [reply.parent]
    assert workspace.files("data", "results") == before


def test_a_bad_parameter_stops_the_pipeline_before_any_work(workspace):
    (workspace / "dvc.lock").unlink()
    workspace.set("sources.graph.path=own/concepts", "generations.bart.beam=3")
    outcome = workspace.repro(fails=True)
    assert outcome.executed == {"check_params"}
    assert outcome.errors == [
        "params.yaml: generations.bart.beam: unknown key; did you mean beams?"
    ]


def test_whichever_stage_runs_first_checks_all_the_params(workspace):
    workspace.set("walks.tiny.per_concept=30", "orderers.stack.start_from=gone")
    outcome = workspace.repro("walk@tiny", fails=True)
    assert outcome.executed == {"walk@tiny"}
    assert outcome.errors == ["params.yaml: orderers.stack.start_from: gone does not exist"]


def test_each_output_has_a_record_of_its_versions_that_no_stage_depends_on(warm):
    stages = read_yaml(warm / "dvc.lock")["stages"]
    for name in stages.keys() - {"check_params"}:
        path = f"data/versions/{name.replace('@', '/')}.json"
        assert path in [output["path"] for output in stages[name]["outs"]]
        record = json.loads((warm / path).read_text())
        assert record["ordo"] == ordo.__version__
        assert [record[x] for x in ("torch", "transformers")] == [
            version("torch"),
            version("transformers"),
        ]
        assert record["device"].startswith("cpu")
        assert not [x for x in stages[name]["deps"] if x["path"].startswith("data/versions")]
