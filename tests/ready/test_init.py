"""Each form of `ordo init --model`, with real models, from the user's file to an answer."""

import json
import re
import shutil
from itertools import islice

import pytest

from tests.conftest import DEMO
from tests.pipeline.workspaces import Workspace
from tests.ready.test_answers import SHIPPED, STORY

pytestmark = [pytest.mark.slow("tunes a pretrained model"), pytest.mark.xdist_group("ready")]

ORDO = "python", "-m", "ordo.cli.main"
ENCODER, ENCODER_DECODER = "sentence-transformers/all-MiniLM-L6-v2", "google-t5/t5-small"
WRITERS = [name for name in SHIPPED if name.startswith("writer")]


@pytest.fixture
def outside(online_forks, tmp_path):
    """A folder with the user's files."""
    for name, count in (("documents/train.tsv", 40), ("concepts/train.jsonl", 50)):
        with (DEMO / name).open() as lines:
            (tmp_path / name.replace("/train", "")).write_text("".join(islice(lines, count)))
    yield Workspace(tmp_path, online_forks)
    shutil.rmtree(tmp_path)  # Gigabytes, and pytest keeps the folders of its last runs.


def folder_of(name):
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "*.txt", "*.model", "model.safetensors"]
    return snapshot_download(name, allow_patterns=wanted, ignore_patterns="*/*")


def tune(outside, name, data, model, run):
    """Make the workspace, run it and export the run. Returns the scores of its runs."""
    kind = data.partition(".")[0]
    outside.run(*ORDO, "init", name, f"--{kind}", data, *["--model", model] * bool(model))
    workspace = outside.at(outside / name)
    workspace.repro()
    assert run in workspace.run(*ORDO, "show").text
    workspace.run(*ORDO, "export", run, outside / f"{name}-model", "--slim")
    metrics = json.loads((workspace / "results/own/metrics.json").read_text())
    return metrics["orderings" if kind == "documents" else "generations"]


def order(ordo, model):
    printed = ordo("order", "-", "--model", model, "--json", stdin="\n".join(STORY[::-1])).out
    return json.loads(printed)["sentences"]


def generate(ordo, model):
    return ordo("generate", "ball", "kick", "boy", "--model", model).out


@pytest.mark.parametrize("model", [name for name in SHIPPED if name not in WRITERS])
def test_a_ready_orderer_is_tuned_and_is_no_worse_for_it(outside, ordo, model):
    run = "reread" if model == "english-large" else "crossread"
    scores = tune(outside, "own", "documents.tsv", model, run)
    # A pair reader's weights are chosen by their loss, which may cost a little tau.
    slack = 0.1 if run == "reread" else 0
    assert scores[run]["valid"]["tau"] + slack >= scores["start"]["valid"]["tau"] > 0.4
    assert order(ordo, outside / "own-model") == STORY


@pytest.mark.parametrize("find", [str, folder_of], ids=["name", "folder"])
def test_an_encoder_gets_a_head_whose_export_can_be_tuned_in_turn(outside, ordo, find):
    first = tune(outside, "own", "documents.tsv", find(ENCODER), "crossread")
    assert first["crossread"]["valid"]["tau"] > 0
    second = tune(outside, "next", "documents.tsv", "own-model", "crossread")
    assert second["start"]["test"] == pytest.approx(first["crossread"]["test"])
    assert sorted(order(ordo, outside / "next-model")) == sorted(STORY)


@pytest.mark.parametrize("model", WRITERS)
def test_a_ready_writer_is_tuned_and_still_writes_well(outside, ordo, model):
    scores = tune(outside, "own", "concepts.jsonl", model, model)
    assert {name: each["test"]["coverage"] for name, each in scores.items()} == {
        model: 100,
        "start": 100,
    }
    assert re.search(r"boys?\b.* kick.* ball", generate(ordo, outside / "own-model"), re.IGNORECASE)


@pytest.mark.parametrize(
    "find", [str, folder_of, lambda _: None], ids=["name", "folder", "default"]
)
def test_an_encoder_decoder_is_tuned(outside, ordo, find):
    scores = tune(outside, "own", "concepts.jsonl", find(ENCODER_DECODER), "t5-small")
    assert scores["t5-small"]["test"]["coverage"] == 100
    written = generate(ordo, outside / "own-model").lower()
    assert all(concept in written for concept in ("ball", "kick", "boy"))
