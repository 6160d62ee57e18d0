"""The wheel, installed outside the checkout: its workspaces, and an upgrade of it."""

import shutil
import sys

import pytest

from ordo.params.yaml import read_yaml
from tests.pipeline.forks import plain_environment
from tests.pipeline.workspaces import ROOT, Workspace

TARGET = "embed@sentence"


@pytest.fixture(scope="module")
def installed(warm, tmp_path_factory):
    """The wheel's folder, and a workspace of the demo that the real interpreter made with it."""
    home = tmp_path_factory.mktemp("installed")
    site = home / "site"
    outside = Workspace(home, plain_environment(home) | {"PYTHONPATH": str(site)})
    outside.run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", home, ROOT)
    options = "--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check"
    outside.run("python", "-m", "pip", "install", *options, "--target", site, *home.glob("*.whl"))
    outside.run(site / "bin/ordo", "init", "workspace")
    return site, outside.at(home / "workspace")


def test_the_wheel_makes_a_whole_workspace_with_no_code_and_no_link(warm, installed):
    _, workspace = installed
    assert "preset: demo" in (workspace / "params.yaml").read_text()
    assert workspace.files("data/demo") == workspace.at(ROOT).files("data/demo")
    assert workspace.files("dvc.yaml", "revisions.yaml") == warm.files("dvc.yaml", "revisions.yaml")
    assert not [x for x in workspace.root.rglob("*") if x.is_symlink() or x.suffix == ".py"]


def test_the_installed_wheel_makes_the_checkouts_bytes(warm, installed, tmp_path):
    workspace = Workspace(warm.root, installed[1].environment).copy(tmp_path / "workspace")
    workspace.clean()
    assert "6 of 6 shards" in workspace.repro("--force", "--single-item", TARGET).text
    assert workspace.files("data/embeddings") == warm.files("data/embeddings")


def test_an_upgrade_reruns_only_the_stages_whose_revision_rose(installed, workspace, tmp_path):
    site = shutil.copytree(installed[0], tmp_path / "site", ignore=shutil.ignore_patterns("*@*"))
    for file in site.rglob("*.py"):
        file.write_text(file.read_text() + "# The next release.\n")
    shipped = site / "ordo/template/revisions.yaml"
    revision = read_yaml(shipped)["walk"]
    shipped.write_text(shipped.read_text().replace(f"walk: {revision}", f"walk: {revision + 1}"))
    upgraded = Workspace(workspace.root, workspace.environment | {"PYTHONPATH": str(site)})
    assert upgraded.outdated() == set()

    (error,) = upgraded.repro("--force", "--single-item", "walk@tiny", fails=True).errors
    assert error.startswith(f"revisions.yaml asks for revision {revision} of walk, and this Ordo")
    upgraded.ordo("init", ".")
    assert upgraded.repro().executed == {"walk@tiny"}


def test_without_dgl_the_auto_backend_trains_the_same_weights_with_torch(warm, workspace):
    stage, weights = "train_orderer@stack", "data/orderers/stack/weights.safetensors"
    workspace.set("orderers.stack.network.backend=auto")
    (workspace / weights).unlink()
    workspace.stage(stage, NOT_INSTALLED="dgl")
    assert workspace.files(weights) == warm.files(weights)

    workspace.set("orderers.stack.network.backend=dgl")
    (error,) = workspace.stage(stage, fails=True, NOT_INSTALLED="dgl").errors
    assert "DGL is not installed" in error
