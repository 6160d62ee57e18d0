"""The ready models of 33d72d6 give the answers that they gave then, and so do its workspaces."""

import json
import os
import shutil

import pytest

from tests.conftest import DEMO
from tests.pipeline.workspaces import ROOT, Workspace
from tests.release.stored import HERE, assert_same, stored, unpack

pytestmark = pytest.mark.xdist_group("release")


@pytest.fixture
def online(narrow_forks):
    """The environment for old figures, with Hugging Face in reach if it is for this process."""
    path = os.pathsep.join([narrow_forks["PYTHONPATH"], str(ROOT)])
    return narrow_forks | {
        "HF_HUB_OFFLINE": os.environ.get("HF_HUB_OFFLINE", "0"),
        "PYTHONPATH": path,
    }


def run_online(workspace, *command):
    outcome = workspace.run("python", "-m", *command, fails=None)
    # CI must not pass without the models that users get.
    if outcome.status and "could not download" in outcome.text and not os.environ.get("CI"):
        pytest.skip("the pretrained models cannot be downloaded")
    assert outcome.status == 0, outcome.text
    return outcome


@pytest.mark.parametrize(
    "name",
    ["english", "writer", pytest.param("multilingual", marks=pytest.mark.slow("downloads 1.1 GB"))],
)
def test_a_released_model_gives_what_it_did(online, name, tmp_path):
    run_online(Workspace(tmp_path, online), "tests.release.ready_calls", name, "today.json")
    answers = json.loads((HERE / "r33d72d6/ready.json").read_text())
    assert_same(json.loads((tmp_path / "today.json").read_text()), answers[name])


@pytest.fixture
def upgraded(ordo, online, tmp_path):
    """Upgrade the workspace that `ordo init --model NAME` wrote at the release."""

    def upgrade(name):
        workspace = Workspace(unpack("33d72d6", tmp_path) / "starts" / name, online)
        workspace.run("git", "init", "--quiet")
        assert next(workspace.root.glob("data/own/*/*")).is_symlink()
        ordo("init", workspace.root)
        assert not [path for path in workspace.root.glob("data/own/*/*") if path.is_symlink()]
        assert list(workspace.root.glob("data/own/*/*.dvc"))
        return workspace

    return upgrade


@pytest.mark.pipeline
def test_a_workspace_that_started_from_english_goes_on_with_that_model(upgraded):
    workspace = upgraded("english")
    before = stored(start := workspace / "results/own/runs/orderings/start")
    outcome = run_online(workspace, "dvc", "repro", "evaluate_orders@start")
    assert "train_orderer@start" in outcome.executed
    assert_same(stored(start), before)


@pytest.mark.pipeline
def test_a_workspace_that_started_from_writer_keeps_its_params_and_stages(upgraded):
    workspace = upgraded("writer")
    # The stored file has too few sets to hold any out.
    shutil.copy(DEMO / "concepts/train.jsonl", workspace / "data/own/concepts")
    assert "plan@learned" in workspace.repro("plan@learned").executed
    stages = set(workspace.dvc("stage", "list", "--name-only").text.split())
    assert stages >= {"evaluate_sentences@writer", "evaluate_sentences@start"}
