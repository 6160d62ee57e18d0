"""A stage's revision rises whenever its output changes, or an upgrade would keep stale results."""

import json
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement

from ordo.params.yaml import read_yaml
from tests.pipeline.workspaces import ROOT
from tests.release.fingerprints import RECORDED, moved_files, take_fingerprints
from tests.release.stored import NARROW_VECTORS

pytestmark = [pytest.mark.pipeline, pytest.mark.xdist_group("release")]

REVISIONS = read_yaml(ROOT / "revisions.yaml")
LIBRARIES = {
    *("torch", "transformers", "tokenizers", "peft", "numpy", "scipy", "spacy", "lemminflect"),
    *("sacrebleu", "rouge-score", "jinja2", "leather", "tabulate"),
}
"""Another version of one of these may move an output, through no change of Ordo's."""


@pytest.fixture(scope="module")
def today(request, tmp_path_factory):
    if not NARROW_VECTORS:
        pytest.skip("the fingerprints are of an x86 processor")
    for pin in map(Requirement, (ROOT / "constraints.txt").read_text().splitlines()):
        applies = pin.name in LIBRARIES and (pin.marker is None or pin.marker.evaluate())
        if applies and version(pin.name) not in pin.specifier:
            pytest.skip(f"the fingerprints are of {pin}, as in constraints.txt")
    environment = request.getfixturevalue("narrow_forks")
    return take_fingerprints(environment, tmp_path_factory.mktemp("fingerprints"))


def test_each_stage_with_an_output_has_a_revision():
    assert REVISIONS.keys() == read_yaml(ROOT / "dvc.yaml")["stages"].keys() - {"check_params"}


@pytest.mark.parametrize("stage", REVISIONS)
def test_a_stage_makes_what_was_recorded_for_its_revision(today, stage):
    recorded = json.loads(RECORDED.read_text())[stage]
    cure = "run `python -m tests.pipeline.renew revisions`"
    assert recorded["revision"] == REVISIONS[stage], cure
    assert moved_files(today[stage], recorded["files"]) == [], cure
