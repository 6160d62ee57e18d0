"""The wheel, installed outside the checkout and run by the real interpreter."""

import shutil
import sys

import pytest

from tests.pipeline.forks import plain_environment
from tests.pipeline.workspaces import ROOT, Workspace

TARGET = "embed@sentence"


@pytest.fixture(scope="module")
def installed(warm, tmp_path_factory):
    """A workspace from `ordo init`, where the installed wheel has run the tiny preset's start."""
    home = tmp_path_factory.mktemp("installed")
    site, environment = home / "site", plain_environment(home)
    outside = Workspace(home, environment | {"PYTHONPATH": str(site)})
    outside.run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", home, ROOT)
    options = "--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check"
    outside.run("python", "-m", "pip", "install", *options, "--target", site, *home.glob("*.whl"))
    outside.run(site / "bin/ordo", "init", "workspace")
    workspace = outside.at(home / "workspace")
    demo = (workspace / "params.yaml").read_text()
    shutil.copytree(warm / "own", workspace / "own")
    workspace.run(site / "bin/ordo", "use", warm / "params.yaml")
    return workspace, site, demo, workspace.repro(TARGET)


def test_the_wheel_holds_a_whole_workspace_for_the_demo(installed):
    workspace, site, demo, _ = installed
    assert "preset: demo" in demo
    for name in ("pipeline/ordo", "stages"):
        assert (workspace / name).resolve().is_relative_to(site.resolve())

    def shipped(folder):
        found = folder.files("dvc.yaml", "data/demo", "stages/", "pipeline/ordo/report")
        return {name: digest for name, digest in found.items() if "__pycache__" not in name}

    assert shipped(workspace) == shipped(workspace.at(ROOT))


def test_the_installed_wheel_makes_the_checkouts_bytes(warm, installed):
    workspace, _, _, outcome = installed
    assert TARGET in outcome.executed
    assert "pipeline/dvc.yaml:link" not in outcome.executed
    assert workspace.files("data/embeddings/sentence") == warm.files("data/embeddings/sentence")


@pytest.fixture
def forked(warm, installed, tmp_path):
    """A copy of that installation and its workspace, run by the fork server."""
    workspace, site, _, _ = installed
    shutil.copytree(site, tmp_path / "site")
    copy = workspace.copy(tmp_path / "workspace")
    relinked = Workspace(copy.root, copy.environment | {"PYTHONPATH": str(tmp_path / "site")})
    relinked.run(tmp_path / "site/bin/ordo", "init", ".")
    assert (copy / "pipeline/ordo").resolve() == (tmp_path / "site/ordo").resolve()
    return warm.at(copy.root)


def test_an_upgrade_reruns_only_the_stages_whose_code_changed(forked):
    for changed in ("cli/main.py", "report/summary.py", "sentences/embeddings/encoders.py"):
        forked.append(f"pipeline/ordo/{changed}", "# The next release.\n")
    assert forked.repro(TARGET).work == {TARGET}


def test_an_upgrade_that_changes_the_stages_asks_for_a_new_dvc_yaml(forked):
    forked.append("stages/walk.py", "# The next release.\n")
    shipped = forked / "pipeline/ordo/template/dvc.yaml"
    shipped.write_text(shipped.read_text().replace("stages.walk ", "stages.walk --more "))
    assert forked.repro(TARGET, fails=True).errors == [
        "dvc.yaml is from another version of Ordo; run `ordo init .` to renew it"
    ]


@pytest.mark.parametrize("mode", ["--temp", "--queue"])
def test_an_experiment_runs_in_a_copy_of_a_workspace_made_for_outside_data(warm, tmp_path, mode):
    outside = warm.at(tmp_path)
    shutil.copy(warm / "own/documents/train.tsv", tmp_path / "a${x}.tsv")
    workspace = outside.at(tmp_path / "deep/down/in/the/workspace")
    outside.run("python", "-m", "ordo.cli.main", "init", workspace.root, "--documents", "a${x}.tsv")
    workspace.set(
        "models={}",
        "embeddings={}",
        "orderers={chance: {corpus: documents, method: random, encoders: {sentence: none, global: "
        "none}, embeddings: {sentence: none, past: none, future: none, global: none}}}",
        "orderings={chance: {orderer: chance}}",
    )
    workspace.commit()
    workspace.dvc("exp", "run", mode, "--name", "tried", "-S", "+corpora.documents.test=3")
    if mode == "--queue":
        workspace.dvc("exp", "run", "--run-all")
    workspace.dvc("exp", "apply", "tried")
    assert "3 test documents" in (workspace / "results/own/summary.txt").read_text()


def test_an_installed_workspace_shares_the_checkouts_cache(warm, forked):
    shutil.rmtree(forked / ".dvc/cache")
    shutil.copytree(warm / ".dvc/cache", forked / ".dvc/cache")
    assert forked.repro("embed@global").work == set()
    assert forked.files("data/embeddings/global") == warm.files("data/embeddings/global")


def test_without_dgl_the_auto_backend_trains_the_same_weights_with_torch(warm, workspace):
    stage, weights = "train_orderer@stack", "data/orderers/stack/weights.safetensors"
    workspace.set("orderers.stack.network.backend=auto")
    (workspace / weights).unlink()
    workspace.stage(stage, NOT_INSTALLED="dgl")
    assert workspace.files(weights) == warm.files(weights)

    workspace.set("orderers.stack.network.backend=dgl")
    (error,) = workspace.stage(stage, fails=True, NOT_INSTALLED="dgl").errors
    assert "DGL is not installed" in error
