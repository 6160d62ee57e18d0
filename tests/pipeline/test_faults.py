"""A fault loses little work, says what it is, and leaves no output that passes for whole."""

import os
import re
from pathlib import Path

import pytest

OUTPUTS = {
    "embed@sentence": "data/embeddings/sentence",
    "train_orderer@stack": "data/orderers/stack",
    "train_generator@bart": "data/generators/bart",
    "generate@bart": "data/generations/bart",
}
EVERY_STEP = {"ORDO_CHECKPOINT_SECONDS": "0"}


@pytest.mark.parametrize(
    ("stage", "moment", "resumed"),
    [
        ("embed@sentence", "*/shards/*#4", "3 of 6 shards to compute"),
        ("train_orderer@stack", "*/checkpoints/*#6", "resuming after step 5"),
        ("train_generator@bart", "*/checkpoints/*#5", "resuming after step 4"),
        ("generate@bart", "*/shards/*#4", "2 of 5 shards to compute"),
    ],
    ids=list(OUTPUTS),
)
def test_after_a_kill_repro_resumes_and_gives_the_unbroken_runs_bytes(
    warm, workspace, stage, moment, resumed
):
    workspace.clean()
    workspace.run("rm", "-rf", ".dvc/cache/runs", "dvc.lock")
    workspace.repro("--single-item", stage, fails=True, KILL_BEFORE_SAVING=moment, **EVERY_STEP)
    assert not (workspace / OUTPUTS[stage]).exists()

    assert resumed in workspace.repro("--single-item", stage).text
    assert workspace.files(OUTPUTS[stage]) == warm.files(OUTPUTS[stage])
    assert not list(workspace.root.glob(".dvc/scratch/checkpoints/*.pt"))


@pytest.mark.parametrize(
    ("edited", "resumes"),
    [
        ("pipeline/ordo/concepts/generations/beam_search/beams.py", True),
        ("params.yaml", False),
        ("data/embeddings/global/embedding.json", False),
        ("pipeline/ordo/training/loop.py", False),
    ],
    ids=["other track", "params", "inputs", "code"],
)
def test_a_checkpoint_serves_only_the_run_that_made_it(workspace, edited, resumes):
    stage = "train_orderer@stack"
    workspace.add_code()
    workspace.stage(stage, fails=True, KILL_BEFORE_SAVING="*/checkpoints/*#3", **EVERY_STEP)
    if edited == "params.yaml":
        workspace.set("orderers.stack.training.seed=1")
    else:
        workspace.append(edited, "\n")
    assert ("resuming" in workspace.stage(stage).text) == resumes


@pytest.mark.parametrize(
    ("stage", "change", "model", "code"),
    [
        (
            "embed@sentence",
            "embeddings.sentence.pooling=first",
            "data/models/bart",
            "sentences/embeddings/node_inputs.py",
        ),
        (
            "generate@bart",
            "generations.bart.beams=1",
            "data/generators/bart",
            "concepts/generations/beam_search/beams.py",
        ),
    ],
    ids=["embed", "generate"],
)
def test_a_shard_serves_only_its_own_params_model_and_code(workspace, stage, change, model, code):
    def computed():
        found = re.search(r"(\d+) of (\d+) shards", workspace.stage(stage).text)
        return int(found[1]) / int(found[2])

    workspace.add_code()
    assert computed() == 0
    workspace.set(change)
    assert computed() == 1
    workspace.append(f"{model}/config.json", "\n")
    assert computed() == 1
    workspace.append(f"pipeline/ordo/{code}", "\n")
    assert computed() == 1


def assert_failed_plainly(workspace, outcome, message, output):
    assert len(outcome.errors) == 1, outcome.text
    assert re.search(message, outcome.errors[0])
    assert "Traceback" not in outcome.text
    assert not (workspace / output).exists()
    assert workspace.unfinished() == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("training.learning_rate=1.0e+30", "the training loss is nan at step 2; lower the learn"),
        (f"network.hidden={10**14}", "out of memory; lower"),
    ],
    ids=["NaN", "memory"],
)
def test_a_failure_in_training_is_one_line_and_leaves_no_model(workspace, change, message):
    workspace.set(f"orderers.stack.{change}")
    workspace.lock_only("train_orderer")
    outcome = workspace.repro("--single-item", "train_orderer@stack", fails=True)
    assert_failed_plainly(workspace, outcome, message, "data/orderers/stack")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("file", ["*/checkpoints/*.pt.*", "*/curve.json.*"])
def test_a_full_disk_is_one_line_and_leaves_no_model(workspace, file):
    workspace.set("orderers.stack.training.seed=1")
    workspace.lock_only("train_orderer")
    outcome = workspace.repro(
        "--single-item", "train_orderer@stack", fails=True, FULL_DISK_AT=file, **EVERY_STEP
    )
    assert_failed_plainly(workspace, outcome, "the disk is full", "data/orderers/stack")


@pytest.mark.parametrize(
    ("file", "stage"),
    [
        ("data/corpora/tiny/train.parquet", "embed@sentence"),
        ("data/models/bart/model.safetensors", "embed@sentence"),
        ("data/embeddings/global/train-00002.parquet", "train_orderer@stack"),
        ("data/orderers/stack/weights.safetensors", "score_pairs@stack"),
        ("data/generators/bart/tokenizer.json", "generate@bart"),
    ],
)
def test_a_truncated_artifact_is_named_by_the_stage_that_reads_it(workspace, file, stage):
    output = OUTPUTS.get(stage, "data/pairs/stack")
    workspace.run("rm", "-rf", output)
    truncate(workspace / file)
    outcome = workspace.stage(stage, fails=True)
    assert_failed_plainly(workspace, outcome, str(Path(file).parent), output)


def cut_everywhere(workspace, mode):
    """In the first workspace, a shard's three copies are hard links. One accident cuts them all."""
    whole = (workspace / "data/embeddings/global/train-00002.parquet").read_bytes()
    files = [file for file in workspace.root.rglob("*") if file.is_file()]
    copies = [file for file in files if file.read_bytes() == whole]
    assert len(copies) == 3
    for file in copies:
        truncate(file)
        file.chmod(mode)
    workspace.lock_only("embed@global")


def test_repro_mends_a_truncated_artifact_and_its_copy_in_the_cache(warm, workspace):
    cut_everywhere(workspace, 0o644)
    assert "1 of 6 shards to compute" in workspace.repro("--single-item", "embed@global").text
    assert workspace.files("data/embeddings") == warm.files("data/embeddings")


def test_the_documented_cure_mends_a_truncated_file_that_dvc_trusts(warm, workspace):
    cut_everywhere(workspace, 0o444)
    workspace.repro("--single-item", "embed@global")
    (error,) = workspace.stage("train_orderer@stack", fails=True).errors
    assert "train-00002.parquet is cut short or damaged" in error

    workspace.run("chmod", "-R", "u+w", ".dvc/cache/files")
    workspace.repro("--force", "--single-item", "embed@global")
    assert workspace.files("data/embeddings") == warm.files("data/embeddings")


def truncate(file):
    file.chmod(0o644)
    os.truncate(file, file.stat().st_size // 2)
