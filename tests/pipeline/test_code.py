"""What dvc.yaml tells DVC about the stages' code. `make lint` holds the imports to their layers."""

from collections import Counter
from pathlib import Path

import pytest

from ordo.params.yaml import read_yaml
from tests.pipeline.code import PACKAGE, ROOT, with_code_lists

STAGES = read_yaml(ROOT / "dvc.yaml")["stages"]
ENTRY_STAGES = [name for name, stage in STAGES.items() if "foreach" in stage]


def watches(stage, file):
    """Whether an edit to a file of the package reruns a stage in a clone."""
    assert (PACKAGE / file).exists()
    return any(Path("pipeline/ordo", file).is_relative_to(path) for path in dependencies(stage))


def dependencies(stage):
    return STAGES[stage]["do"]["deps"]


def parts(stage):
    """The folders of the package in which a stage watches something."""
    return {path.split("/")[2] for path in dependencies(stage) if path.startswith("pipeline/")}


@pytest.mark.parametrize("name", ENTRY_STAGES)
def test_a_stage_runs_the_file_of_its_name_and_tracks_its_entry_and_its_revision(name):
    stage = STAGES[name]["do"]
    table = STAGES[name]["foreach"].strip("${}")
    assert stage["cmd"].startswith(f"python -m stages.{name} ${{key}}")
    assert stage["params"] == [f"{table}.${{key}}", {"revisions.yaml": [name]}]


def test_each_stage_lists_the_code_that_it_imports():
    text = (ROOT / "dvc.yaml").read_text()
    assert text == with_code_lists(text), "run `python -m tests.pipeline.renew code`"


def test_training_watches_the_networks_that_are_imported_only_when_they_are_used():
    assert watches("train_orderer", "sentences/orderers/networks/btsort.py")
    assert watches("train_orderer", "sentences/orderers/networks/stack/rgcn_dgl.py")


@pytest.mark.parametrize("name", ["embed", "train_orderer", "train_generator", "generate"])
def test_a_fix_to_a_reader_retrains_nothing(name):
    assert "reading" not in parts(name)


@pytest.mark.parametrize("name", ENTRY_STAGES)
def test_a_stage_follows_one_track_at_most_and_neither_the_cli_nor_the_report(name):
    assert not parts(name) & {"cli", "report", "params"}
    assert not parts(name) >= {"sentences", "concepts"}


def test_no_folder_but_the_commands_has_over_14_modules():
    counts = Counter(file.parent.relative_to(PACKAGE).as_posix() for file in PACKAGE.rglob("*.py"))
    assert {name for name, count in counts.items() if count > 14} <= {"cli"}
