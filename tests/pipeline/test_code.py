"""What the source shows without being run."""

import re
from collections import Counter

import pytest

from ordo.params.yaml import read_yaml
from tests.pipeline.code import PACKAGE, ROOT, imported_files, with_code_lists

STAGES = read_yaml(ROOT / "dvc.yaml")["stages"]

ENTRY_STAGES = [name for name, stage in STAGES.items() if "foreach" in stage]


def part(file):
    return (
        file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if PACKAGE in file.parents
        else "stages"
    )


@pytest.mark.parametrize("name", ENTRY_STAGES)
def test_a_stage_runs_the_file_of_its_name_and_tracks_its_entry_and_its_revision(name):
    stage, table = STAGES[name]["do"], STAGES[name]["foreach"].strip("${}")
    assert stage["cmd"].startswith(f"python -m stages.{name} ${{key}}")
    assert stage["params"] == [f"{table}.${{key}}", {"revisions.yaml": [name]}]


def test_each_stage_lists_the_code_that_it_imports():
    text = (ROOT / "dvc.yaml").read_text()
    assert text == with_code_lists(text), "run `python -m tests.pipeline.renew code`"


def test_a_list_has_what_is_imported_in_a_function_or_named_in_a_table():
    files = imported_files("stages.train_orderer")
    networks = PACKAGE / "sentences/orderers/networks"
    assert {networks / "btsort.py", networks / "stack/rgcn_dgl.py"} <= files


def test_no_folder_but_the_commands_has_over_14_modules():
    counts = Counter(file.parent.relative_to(PACKAGE).as_posix() for file in PACKAGE.rglob("*.py"))
    assert {name for name, count in counts.items() if count > 14} <= {"cli"}


@pytest.mark.parametrize("name", ["embed", "train_orderer", "train_generator", "generate"])
def test_a_fix_to_a_reader_retrains_nothing(name):
    assert "reading" not in set(map(part, imported_files(f"stages.{name}")))


@pytest.mark.parametrize("name", ENTRY_STAGES)
def test_a_stage_follows_one_track_at_most_and_neither_the_cli_nor_the_report(name):
    parts = set(map(part, imported_files(f"stages.{name}")))
    assert not parts & {"cli", "report", "params"}
    assert not parts >= {"sentences", "concepts"}


@pytest.mark.parametrize("name", ["embed", "train_orderer", "train_generator", "generate"])
def test_the_code_for_a_gpu_starts_without_dvc_dgl_or_polars(name):
    for path in imported_files(f"stages.{name}", leave_out=()):
        source = path.read_text()
        assert not re.search(r"^(import|from) (dvc|dgl|polars)\b", source, re.MULTILINE), path
