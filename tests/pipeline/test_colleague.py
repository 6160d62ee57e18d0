"""A workspace for a user's own file: a colleague's clone of it, and experiments in copies of it."""

import shutil

import pytest

from tests.conftest import DEMO
from tests.pipeline.workspaces import Workspace

pytestmark = [pytest.mark.pipeline, pytest.mark.xdist_group("colleague")]

DATA = "data/own/documents/a{x}.tsv"
CHANCE = (
    "{corpus: documents, method: random, encoders: {sentence: none, global: none}, "
    "embeddings: {sentence: none, past: none, future: none, global: none}}"
)


@pytest.fixture(scope="module")
def owner(forks, tmp_path_factory):
    """It has run, committed and pushed, and the file that it was made from is gone."""
    outside = Workspace(tmp_path_factory.mktemp("owner"), forks)
    shutil.copy(DEMO / "documents/valid.tsv", outside / "a${x}.tsv")
    outside.ordo("init", "workspace", "--documents", "a${x}.tsv")
    (outside / "a${x}.tsv").unlink()
    workspace = outside.at(outside / "workspace")
    workspace.set("models={}", "embeddings={}", f"orderers={{chance: {CHANCE}}}")
    workspace.set("orderings={chance: {orderer: chance}}")
    workspace.dvc("remote", "add", "--default", "team", outside / "remote")
    workspace.repro()
    workspace.commit()
    workspace.dvc("push", "--run-cache")
    return workspace


@pytest.fixture
def colleague(owner, tmp_path):
    """As Git for Windows would clone it."""
    return owner.clone(tmp_path / "clone", "-c", "core.autocrlf=true", "-c", "core.symlinks=false")


def test_git_holds_neither_the_users_data_nor_the_demos(owner):
    files = owner.run("git", "ls-files").text.split()
    assert f"{DATA}.dvc" in files
    assert not [file for file in files if file == DATA or file.startswith("data/demo")]


@pytest.mark.parametrize("commands", [["repro --pull"], ["pull", "repro"]], ids=" and ".join)
def test_a_colleague_gets_everything_and_computes_nothing(owner, colleague, commands):
    for command in commands:
        assert colleague.dvc(*command.split()).executed == set()
    assert colleague.files("data", "results") == owner.files("data", "results")
    assert "Data and pipelines are up to date" in colleague.dvc("status").text


def test_a_colleague_can_change_a_parameter_before_anything_is_pulled(colleague):
    assert colleague.dvc("exp", "run", "--dry", "--allow-missing").executed == set()
    colleague.set("orderings.chance.decoder=best")
    assert colleague.repro("--pull").work == {"evaluate_orders@chance"}
    colleague.set("orderers.chance.training.seed=1")
    assert colleague.repro("--dry").work == {"train_orderer@chance", "score_pairs@chance"}


def test_a_dry_experiment_lists_its_commands_in_a_clone_with_nothing_pulled(colleague):
    """DVC makes a dry run in a copy with no data. Without --force, it would hash the inputs."""
    dry = colleague.dvc("exp", "run", "--dry", "--force", "-S", "+orderers.chance.training.seed=1")
    assert {"download@documents", "train_orderer@chance"} <= dry.work


def test_the_data_can_be_edited_in_place_and_put_back(owner, tmp_path):
    workspace = owner.copy(tmp_path / "workspace")
    first = (workspace / DATA).read_text()
    for text in (first + "It rained.\tSo we stayed in.\n", first):
        (workspace / DATA).write_text(text)
        assert "download@documents" in workspace.outdated()
        workspace.repro("download@documents")
        assert (workspace / DATA).stat().st_nlink == 1
        assert (workspace / "data/sources/documents/a{x}.tsv").read_text() == text


@pytest.mark.parametrize("mode", ["--temp", "--queue"])
def test_an_experiment_runs_in_a_copy_of_the_workspace(owner, tmp_path, mode):
    workspace = owner.copy(tmp_path / "workspace")
    workspace.dvc("exp", "run", mode, "--name", "tried", "-S", "+corpora.documents.test=3")
    if mode == "--queue":
        workspace.dvc("exp", "run", "--run-all")
    workspace.dvc("exp", "apply", "tried")
    assert "3 test documents" in (workspace / "results/own/summary.txt").read_text()
