"""What each release promised: its commands, and whatever its users stored, give the same answers.

make.py says how a release's folder is made.
"""

import json
import shlex
import shutil
from functools import cache
from importlib import import_module

import pytest
from ruamel.yaml import YAML

from tests.pipeline.workspaces import Workspace
from tests.release.server import ENVIRONMENT, chat_server
from tests.release.stored import assert_same, stored, unpack

pytestmark = pytest.mark.xdist_group("release")

CALLS = {name: import_module(f"tests.release.r{name}.calls") for name in ("4f382df", "33d72d6")}
ORDO = "python", "-m", "ordo.cli.main"

each_release = pytest.mark.parametrize("release", CALLS)


def each(listed):
    return [(release, item) for release in CALLS for item in getattr(CALLS[release], listed)]


def read_yaml(path):
    return YAML(typ="safe", pure=True).load(path)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    return cache(lambda release: unpack(release, tmp_path_factory.mktemp(release)))


@pytest.fixture
def released(release, unpacked, monkeypatch):
    """The workspace as the release left it, as the current folder. Never change it."""
    monkeypatch.chdir(folder := unpacked(release))
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def answers(released):
    return json.loads((released / "answers.json").read_text())


@pytest.fixture(scope="module")
def url():
    with chat_server() as url:
        yield url


@pytest.fixture
def upgraded(released, forks, ordo, tmp_path, monkeypatch):
    workspace = Workspace(released, forks | ENVIRONMENT).copy(tmp_path / "workspace")

    shutil.rmtree(workspace / "starts", ignore_errors=True)  # Workspaces of their own.
    (workspace / ENVIRONMENT["ORDO_MIRROR"]).mkdir(exist_ok=True)
    workspace.run("git", "init", "--quiet")
    monkeypatch.chdir(workspace.root)
    ordo("init", ".")
    return workspace


@pytest.mark.parametrize(("release", "command"), each("COMMANDS"))
def test_a_command_prints_what_it_did(ordo, release, answers, url, command):
    words = shlex.split(command.replace("URL", url))
    printed = ordo(*words, stdin=CALLS[release].STDIN.get(words[0], "")).out
    if "--json" in words:
        new, old = (list(map(json.loads, x.splitlines())) for x in (printed, answers[command]))
        assert_same(new, old)
    else:
        assert printed == answers[command]


@each_release
def test_the_api_gives_what_it_did(release, answers, url):
    assert_same(CALLS[release].call_api(url), answers["api"])


@pytest.mark.pipeline
@each_release
def test_each_stage_makes_the_same_from_the_artifacts_of_the_release(release, upgraded, released):
    stages = read_yaml(released / "dvc.lock")["stages"]
    transfers = [f"evaluate_orders@{name}" for name in CALLS[release].TRANSFERS]
    # From the last, so that whatever a stage reads is still the release's own.
    for name, stage in reversed(stages.items()):
        if "@" in name and name not in transfers:
            (out,) = (each["path"] for each in stage["outs"])
            shutil.rmtree(upgraded / out)
            upgraded.run(*stage["cmd"].split())
            assert_same(stored(upgraded / out), stored(released / out))


@pytest.mark.pipeline
@each_release
def test_the_workspace_runs_again_after_ordo_init(release, upgraded, released, ordo):
    assert "crossread" in ordo("show").out
    assert upgraded.repro().executed >= read_yaml(released / "dvc.lock")["stages"].keys()
    assert stored(upgraded / "results").keys() == stored(released / "results").keys()
    # What is trained anew differs with the processor's rounding, and with dropout's draws.
    for folder in (f"results/tiny/runs/{each}" for each in CALLS[release].UNTRAINED):
        assert_same(stored(upgraded / folder), stored(released / folder))
    assert "tiny is valid" in upgraded.run(*ORDO, "doctor", fails=None).text
    for command in CALLS[release].WORKSPACE_COMMANDS:
        upgraded.run(*ORDO, *command.split())
    assert ordo("order", "own/documents/test.tsv", "--model", "again").out.count("\n") == 4


def stage_names(released, params):
    """Those that the release's own dvc.yaml makes of these params."""
    return {
        f"{name}@{entry}"
        for name, stage in read_yaml(released / "dvc.yaml")["stages"].items()
        for entry in params.get(stage.get("foreach", "").strip("${}"), [])
    }


@pytest.mark.parametrize(("release", "preset"), each("PRESETS"))
def test_a_released_preset_still_gives_its_stages(upgraded, released, ordo, preset):
    file = released / f"presets/{preset}.yaml"
    promised = stage_names(released, read_yaml(file))
    ordo("use", file, "--force")
    assert set(upgraded.dvc("stage", "list", "--name-only").text.split()) >= promised

    # Today's preset of that name may make its runs from other parts.
    ordo("use", preset, "--force")
    runs = {name for name in promised if name.startswith(("evaluate_orders", "evaluate_sent"))}
    assert stage_names(released, read_yaml(upgraded / "params.yaml")) >= runs > set()


@pytest.mark.parametrize("release", ["33d72d6"])
def test_init_takes_both_kinds_of_data_and_keeps_its_run_names(ordo, released, tmp_path):
    documents, concepts = released / "own/documents", released / "own/concepts/train.jsonl"
    ordo("init", tmp_path, "--documents", documents, "--concepts", concepts)
    params = read_yaml(tmp_path / "params.yaml")
    assert list(params["orderings"]) == ["crossread", "start"]
    assert "bart-base" in params["generations"]
