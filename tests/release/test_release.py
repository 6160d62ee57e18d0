"""Whatever a release's users stored still opens, and gives the same answers.

make.py says how a release's folder is made. Of 4f382df, there are only the exports.
"""

import json
from functools import cache

import pyarrow.parquet as pq
import pytest

from ordo import Generator
from ordo.artifacts.cards import read_card
from ordo.params.checks import read_params
from ordo.params.slots import RUN_TABLES
from ordo.params.yaml import read_yaml
from tests.pipeline.workspaces import ROOT, Workspace
from tests.release.fingerprints import run_aside, stage_runs
from tests.release.stored import ENVIRONMENT, assert_same, stored, unpack

pytestmark = pytest.mark.xdist_group("release")

EXPORTS = {
    "4f382df": ["stack", "crossread", "btsort", "random", "bart"],
    "33d72d6": ["crossread", "reranked", "stack", "slim", "bart", "judged", "masked"],
    "5683cbc": ["crossread", "moved", "reread", "stack", "slim", "bart"],
}

each_release = pytest.mark.parametrize("release", ["33d72d6", "5683cbc"])


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    return cache(lambda release: unpack(release, tmp_path_factory.mktemp(release)))


@pytest.fixture
def released(release, unpacked, narrow_forks):
    """The workspace as the release left it. Never change it."""
    (unpacked(release) / ENVIRONMENT["ORDO_MIRROR"]).mkdir(parents=True, exist_ok=True)
    return Workspace(unpacked(release), narrow_forks | ENVIRONMENT)


@pytest.fixture
def upgraded(released, tmp_path):
    workspace = released.copy(tmp_path / "workspace")
    workspace.run("rm", "-rf", "starts")  # Workspaces of their own.
    workspace.run("git", "init", "--quiet")
    for link in ("pipeline/ordo", "stages"):
        (workspace / link).parent.mkdir(exist_ok=True)
        (workspace / link).symlink_to(ROOT / link)
    workspace.ordo("init", ".")
    return workspace


def assert_answers_as_its_run_did(workspace, export, scratch):
    run = read_card(export / "provenance.json")["run"]
    table = "orderings" if (export / "orderer").exists() else "generations"
    cases = pq.read_table(workspace / f"results/tiny/runs/{table}/{run}/cases.parquet").to_pylist()
    if table == "orderings":
        command = ["order"]
        rows = [{"sentences": case["gold"]} for case in cases]
        expected = [{key: case[key] for key in ("order", "confidence")} for case in cases]
    else:
        command = ["generate", "--input"]
        rows = [{"concepts": case["concepts"]} for case in cases]
        expected = [{"sentence": case["sentence"]} for case in cases]
    (scratch / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    printed = workspace.ordo(*command, scratch / "in.jsonl", "--model", export, "--json").text
    answers = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    assert_same(answers, expected)


@pytest.mark.parametrize(("release", "name"), [(x, y) for x in EXPORTS for y in EXPORTS[x]])
def test_an_export_answers_as_its_run_did(released, name, tmp_path):
    assert_answers_as_its_run_did(released, released / "exports" / name, tmp_path)


def test_an_exported_endpoint_opens_once_its_url_and_key_are_confirmed(unpacked):
    export = unpacked("33d72d6") / "exports/chat"
    url = read_card(export / "generator/generator.json")["settings"]["endpoint"]["url"]
    assert isinstance(Generator.load(export, endpoint=url, key_variable="TEST_KEY"), Generator)


@each_release
def test_a_stored_params_file_opens_with_all_its_runs(released):
    for file in [released / "params.yaml", *(released / "presets").iterdir()]:
        values = read_yaml(file)
        runs = {
            (kind, name) for kind in ("orderings", "plans", "generations") for name in values[kind]
        }
        today = {(RUN_TABLES[key.table], key.name) for key in read_params(file).keys(*RUN_TABLES)}
        assert today >= runs > set()


@each_release
def test_after_ordo_init_a_workspace_shows_and_exports_its_results(upgraded, tmp_path):
    for gone in ("stages", "pipeline", "data/code", "data/inputs", "data/checked"):
        assert not (upgraded / gone).exists()
    assert "crossread" in upgraded.ordo("show").text
    for run in ("stack", "bart"):
        upgraded.ordo("export", run, tmp_path / run)
        assert_answers_as_its_run_did(upgraded, tmp_path / run, tmp_path)
    upgraded.set("generations.bart.beams=3")
    assert "out of date" in upgraded.ordo("export", "bart", "again", fails=True).errors[0]


@pytest.mark.pipeline
@pytest.mark.parametrize("release", ["33d72d6"])
def test_each_stage_makes_the_same_from_the_artifacts_of_the_release(upgraded, released):
    """test_revisions.py does this for the next release."""
    locked = read_yaml(released / "dvc.lock")["stages"]
    runs = [run for run in stage_runs(upgraded) if "@".join(run[:2]) in locked]
    assert len(runs) == 30
    for _, _, command, outputs in runs:
        before = [stored(output) for output in outputs]
        for new, old in zip(run_aside(upgraded, command, outputs, stored), before, strict=True):
            assert_same(new, {name: old[name] for name in old if "transfers" not in name.parts})


@pytest.mark.pipeline
@pytest.mark.parametrize("release", ["5683cbc"])
def test_a_workspace_runs_again_and_its_other_systems_keep_their_scores(upgraded, released):
    upgraded.repro()
    assert "Data and pipelines are up to date" in upgraded.dvc("status").text
    old, new = (
        json.loads((x / "results/tiny/metrics.json").read_text()) for x in (released, upgraded)
    )
    for other in old["others"]:
        assert_same(new[other["table"]][other["name"]]["test"], other["test"])
    assert new["orderings"]["perfect"]["test"]["tau"] == 1
    assert new["orderings"].keys() >= old["orderings"].keys()
    assert new["orderings"]["moved"]["dataset"] == "more"
