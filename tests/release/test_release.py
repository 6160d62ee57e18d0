"""What 4f382df promised: its commands, and whatever its users stored, give the same answers."""

import json
import shutil
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ordo.params.yaml import read_yaml
from tests.pipeline.workspaces import ROOT, Workspace, forked_python
from tests.release.calls import COMMANDS, PRESETS, STDIN, call_api

pytestmark = pytest.mark.xdist_group("release")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The workspace as the release left it. Never change it."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("workspace.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def answers(released):
    return json.loads((released / "answers.json").read_text())


@pytest.fixture(scope="module")
def environment():
    with forked_python(hash_seed=1) as environment:
        yield environment


@pytest.fixture
def upgraded(released, environment, ordo, tmp_path, monkeypatch):
    workspace = Workspace(released, environment).copy(tmp_path / "workspace")
    workspace.run("git", "init", "--quiet")
    monkeypatch.chdir(workspace.root)
    ordo("init", ".")
    return workspace


def assert_same(new, old):
    """But for rounding, and for keys that have been added since."""
    if isinstance(old, dict):
        for key in old:
            assert_same(new[key], old[key])
    elif isinstance(old, list):
        for ours, theirs in zip(new, old, strict=True):
            assert_same(ours, theirs)
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old)


def turn_axes(nodes):
    """Each axis of the release's maps points whichever way its machine happened to give."""
    for state in {node["state"] for node in nodes}:
        points = [node["components"] for node in nodes if node["state"] == state]
        signs = [-1 if max(axis, key=abs) < 0 else 1 for axis in zip(*points, strict=True)]
        for point in points:
            point[:] = [sign * value for sign, value in zip(signs, point, strict=True)]


def stored(folder):
    """Each Parquet table, and each run's scores."""
    tables = {file: pq.read_table(file).to_pylist() for file in folder.rglob("*.parquet")}
    for file in folder.rglob("nodes.parquet"):
        turn_axes(tables[file])
    scores = {file: json.loads(file.read_text())["test"] for file in folder.rglob("scores.json")}
    return {file.relative_to(folder): value for file, value in (tables | scores).items()}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_prints_what_it_did(ordo, released, answers, monkeypatch, command):
    monkeypatch.chdir(released)
    printed = ordo(*command.split(), stdin=STDIN.get(command.split()[0], "")).out
    if "--json" in command:
        new, old = (list(map(json.loads, x.splitlines())) for x in (printed, answers[command]))
        assert_same(new, old)
    else:
        assert printed == answers[command]


def test_the_api_gives_what_it_did(released, answers, monkeypatch):
    monkeypatch.chdir(released)
    assert_same(call_api(), answers["api"])


@pytest.mark.pipeline
def test_each_stage_makes_the_same_from_the_artifacts_of_the_release(upgraded, released):
    stages = read_yaml(released / "dvc.lock")["stages"]
    # From the last, so that whatever a stage reads is still the release's own.
    for name, stage in reversed(stages.items()):
        if "@" in name:
            (out,) = (each["path"] for each in stage["outs"])
            shutil.rmtree(upgraded / out)
            upgraded.run(*stage["cmd"].split())
            assert_same(stored(upgraded / out), stored(released / out))


@pytest.mark.pipeline
def test_the_workspace_runs_again_after_ordo_init(upgraded, released, ordo):
    assert "crossread" in ordo("show").out
    assert upgraded.repro().executed >= read_yaml(released / "dvc.lock")["stages"].keys()
    assert stored(upgraded / "results").keys() == stored(released / "results").keys()
    # What is trained anew differs with the processor's rounding, and with dropout's draws.
    for folder in ("results/tiny/runs/plans", "results/tiny/runs/orderings/random"):
        assert_same(stored(upgraded / folder), stored(released / folder))
    command, code = ("python", "-m", "ordo.cli.main"), {"PYTHONPATH": str(ROOT / "pipeline")}
    assert "tiny is valid" in upgraded.run(*command, "doctor", fails=None, **code).text
    upgraded.run(*command, "export", "crossread", "again", **code)
    assert ordo("order", "own/documents/test.tsv", "--model", "again").out.count("\n") == 4
    ordo("clean")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_released_preset_still_gives_its_stages(upgraded, released, ordo, preset):
    entries = read_yaml(released / f"presets/{preset}.yaml")
    for chosen in (released / f"presets/{preset}.yaml", preset):
        ordo("use", chosen, "--force")
        stages = set(upgraded.dvc("stage", "list", "--name-only").text.split())
        assert stages >= {f"evaluate_orders@{name}" for name in entries["orderings"]}
        assert stages >= {f"evaluate_sentences@{name}" for name in entries["generations"]}


def test_init_takes_both_kinds_of_data_and_keeps_its_run_names(ordo, released, tmp_path):
    documents, concepts = released / "own/documents", released / "own/concepts/train.jsonl"
    ordo("init", tmp_path, "--documents", documents, "--concepts", concepts)
    params = read_yaml(tmp_path / "params.yaml")
    assert "crossread" in params["orderings"]
    assert "bart-base" in params["generations"]
