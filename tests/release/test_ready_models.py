"""The ready models of 33d72d6 give the answers that they gave then, and so do its workspaces."""

import json
import shutil

import pytest

from tests.conftest import DEMO
from tests.pipeline.workspaces import Workspace
from tests.release.ready_calls import QUESTIONS
from tests.release.stored import HERE, assert_same, stored, unpack

pytestmark = pytest.mark.xdist_group("ready")

RELEASED_NAME = "{}@1"
"""What a ready model of 33d72d6 is called today."""


@pytest.mark.parametrize(
    "name",
    ["english", "writer", pytest.param("multilingual", marks=pytest.mark.slow("downloads 1.1 GB"))],
)
def test_a_released_model_gives_what_it_did(ready, name):
    answers = json.loads((HERE / "r33d72d6/ready.json").read_text())
    assert_same(QUESTIONS[name](ready(RELEASED_NAME.format(name))), answers[name])


@pytest.fixture
def upgraded(ordo, online_forks, tmp_path):
    """Upgrade the workspace that `ordo init --model NAME` wrote at the release."""

    def upgrade(name):
        workspace = Workspace(unpack("33d72d6", tmp_path) / "starts" / name, online_forks)
        workspace.run("git", "init", "--quiet")
        ordo("init", workspace.root)
        return workspace

    return upgrade


@pytest.mark.pipeline
def test_a_workspace_that_started_from_english_goes_on_with_that_model(ready, upgraded):
    ready(RELEASED_NAME.format("english"))
    workspace = upgraded("english")
    before = stored(start := workspace / "results/own/runs/orderings/start")
    assert workspace.repro().executed >= {"evaluate_orders@start", "evaluate_orders@crossread"}
    assert_same(stored(start), before)


@pytest.mark.pipeline
def test_a_workspace_that_started_from_writer_keeps_its_params_and_stages(upgraded, tmp_path):
    workspace = upgraded("writer")
    # The stored file has too few sets to hold any out.
    shutil.copy(DEMO / "concepts/train.jsonl", tmp_path / "own/concepts")
    assert "plan@learned" in workspace.repro("plan@learned").executed
    stages = set(workspace.dvc("stage", "list", "--name-only").text.split())
    assert stages >= {"evaluate_sentences@writer", "evaluate_sentences@start"}
