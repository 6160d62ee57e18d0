"""The stages' own functions, from raw files to an exported model, with no DVC."""

import json
import shutil
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from ordo.artifacts.cards import read_card
from ordo.artifacts.digests import path_digest
from ordo.cli.generate import generate
from ordo.concepts.evaluation.stored import read_cases
from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.stored import read_rankings
from ordo.concepts.generations.writer import LocalWriter
from ordo.concepts.generator import Generator
from ordo.concepts.plans.stored import read_orders
from ordo.concepts.words.alignment import mentioned
from ordo.errors import OrdoError
from tests.concepts.tiny import DEMO

PLAN = {"sets": "demo", "walks": "none", "generation": "none"}
GENERATION = {"sets": "demo", "generator": "tiny", "beams": 2, "max_tokens": 6, "shard_sets": 2}
SPLITS = {"train": "train.jsonl", "valid": 2, "test": "few.jsonl", "submission": "blind.txt"}
PARAMS = {
    "concept_sets": {"demo": {"source": "concepts", **SPLITS}},
    "graphs": {"demo": {"source": "graph"}},
    "walks": {"demo": {"graph": "demo", "sets": "demo", "per_concept": 20}},
    "plans": {
        "example": PLAN | {"strategy": "example"},
        "learned": PLAN | {"strategy": "learned", "walks": "demo"},
        "drafted": PLAN | {"strategy": "generated", "generation": "first"},
    },
    "generators": {
        "tiny": {
            "sets": "demo",
            "plan": "example",
            "model": "bart",
            "shortlist": True,
            "examples": {"limit": 32, "unordered": 0.5, "tidy": True},
            "training": {"epochs": 2, "batch_size": 16, "learning_rate": 0.01},
        }
    },
    "generations": {
        "first": GENERATION | {"plan": "learned", "search": {"drafts": 2}, "guarantee": True},
        "second": GENERATION | {"plan": "drafted"},
        "oracle": GENERATION | {"plan": "example"},
    },
}
STEPS = [
    ("prepare_concepts", "demo"),
    ("prepare_conceptnet", "demo"),
    ("walk", "demo"),
    ("plan", "example"),
    ("plan", "learned"),
    ("train_generator", "tiny"),
    ("generate", "first"),
    ("plan", "drafted"),
    ("generate", "second"),
    ("generate", "oracle"),
    ("evaluate_plans", "example", Path("results/example")),
    *(("evaluate_sentences", name, Path("results", name)) for name in PARAMS["generations"]),
]


def run(workspace, *steps):
    with chdir(workspace):
        for stage, *arguments in steps:
            getattr(import_module(f"stages.{stage}"), stage)(*arguments)


def built(folder, model):
    shutil.copytree(DEMO, folder / "data/sources")
    shutil.copytree(model, folder / "data/models/bart")
    sets = folder / "data/sources/concepts"
    (sets / "few.jsonl").write_text("\n".join((sets / "test.jsonl").read_text().split("\n")[:3]))
    (sets / "blind.txt").write_text("dog run\ncat sit\ndog run\n")
    (folder / "params.yaml").write_text(json.dumps(PARAMS))
    run(folder, *STEPS)
    return folder


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, tiny_generator):
    return built(tmp_path_factory.mktemp("workspace"), tiny_generator("bart")[0])


def exported(workspace, name, folder):
    GeneratorParts.of_run(name, lambda *key: workspace.joinpath("data", *key)).export(folder)
    return folder


def test_two_cold_runs_give_the_same_bytes(workspace, tmp_path, tiny_generator):
    again = built(tmp_path, tiny_generator("bart")[0])
    for part in ("data", "results"):
        assert path_digest(again / part) == path_digest(workspace / part)


def test_the_scores_say_how_often_the_constraints_were_needed(workspace):
    scores = read_card(workspace / "results/first/scores.json")["test"]
    assert (scores["coverage"], scores["constrained"]) == (100, 100)
    assert scores["free_coverage"] < 100


def test_the_references_orders_are_labelled_an_oracle_and_not_exported(workspace, tmp_path):
    plan, sentences = (
        read_card(workspace / f"results/{x}/scores.json") for x in ("example", "oracle")
    )
    assert plan["test"]["tau"] == sentences["test"]["plan_tau"] == 1
    assert plan["oracle"] is sentences["oracle"] is True
    with pytest.raises(OrdoError, match="from the references"):
        exported(workspace, "oracle", tmp_path)


def test_a_generated_plan_is_the_order_in_another_runs_sentences(workspace):
    cases = read_cases(workspace / "results/first")
    orders = [[mentioned(case.concepts, case.sentence)] for case in cases]
    assert read_orders(workspace / "data/plans/drafted", "test") == orders


def test_a_submission_has_a_line_for_each_input_line(workspace):
    lines = (workspace / "results/first/submission.txt").read_text().splitlines()
    found = [sorted(mentioned(["dog", "run", "cat", "sit"], line)) for line in lines]
    assert found == [["dog", "run"], ["cat", "sit"], ["dog", "run"]]


def test_examples_are_written_for_hosted_fine_tuning(workspace):
    lines = (workspace / "data/generators/tiny/examples.jsonl").read_text().splitlines()
    records = list(map(json.loads, lines))
    assert len(records) == 32
    assert all(x["prompt"].endswith(" ->") and x["completion"].endswith("\n") for x in records)


def test_a_broken_generation_resumes_from_its_finished_shards(workspace, tmp_path, monkeypatch):
    copy = shutil.copytree(workspace, tmp_path / "copy")
    shutil.rmtree(copy / ".dvc")
    shutil.rmtree(copy / "data/generations/oracle")
    write, shards = LocalWriter.write, []

    def failing_once(self, orders):
        shards.append(orders)
        if len(shards) == 3:
            raise KeyboardInterrupt
        return write(self, orders)

    monkeypatch.setattr(LocalWriter, "write", failing_once)
    with pytest.raises(KeyboardInterrupt):
        run(copy, ("generate", "oracle"))
    assert not (copy / "data/generations/oracle").exists()
    run(copy, ("generate", "oracle"))
    assert len(shards) == 4 + 1
    assert path_digest(copy / "data") == path_digest(workspace / "data")


@pytest.mark.parametrize("name", ["first", "second"])
def test_an_exported_model_writes_the_pipelines_sentences_from_any_order(workspace, tmp_path, name):
    generator = Generator.load(exported(workspace, name, tmp_path))
    sets = [case.concepts[::-1] for case in read_cases(workspace / "results" / name)]
    outputs = read_rankings(workspace / "data/generations" / name, "test")
    assert [x.sentence for x in generator.generate_batch(sets)] == [x.sentence for x in outputs]
    assert not [*tmp_path.rglob("examples*.jsonl"), *tmp_path.rglob("train.parquet")]


def test_the_command_keeps_an_order_and_gives_several_sentences(workspace, tmp_path):
    app = typer.Typer()
    app.command()(generate)
    options = ["--model", str(exported(workspace, "first", tmp_path)), "--keep-order", "--json"]
    result = CliRunner().invoke(app, ["--input", "-", "-n", "2", *options], "Ice cream, dog\ncat\n")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["concepts"], first["coverage"]) == (["ice cream", "dog"], 100)
    assert first["alternatives"][0]["sentence"] != first["sentence"]
    assert second["concepts"] == ["cat"]


def test_a_folder_that_is_no_export_is_refused(tmp_path):
    with pytest.raises(OrdoError, match="not an exported generator"):
        Generator.load(tmp_path)
