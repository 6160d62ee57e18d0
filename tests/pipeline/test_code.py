"""What the source shows without being run."""

import re

import pytest

from ordo.files.yaml import read_yaml
from tests.pipeline.workspaces import ALWAYS, PROJECT, ROOT, stage_code

PACKAGE = ROOT / "pipeline" / "ordo"
STAGES = read_yaml(ROOT / "dvc.yaml")["stages"]

LAYERS = [
    {"errors"},
    {"settings", "bootstrap"},
    {"files", "permutations"},
    {"training"},
    {"sentences", "concepts"},
    {"params"},
    {"report"},
    {"cli", "stages"},
]
"""A part may import only itself and the layers above it in this list."""


def part(file):
    return (
        file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if PACKAGE in file.parents
        else "stages"
    )


def layer(name):
    return next(number for number, names in enumerate(LAYERS) if name in names)


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_runs_the_file_of_its_name_and_declares_its_code(name):
    stage = STAGES[name].get("do", STAGES[name])
    assert re.match(rf"python -m stages\.{name}( |$)", stage["cmd"])
    assert set(stage["deps"]) >= (
        {"pipeline/ordo", "stages"} if name in ALWAYS else {f"data/code/{name}"}
    )


def test_imports_point_one_way():
    files = PROJECT.files
    pairs = [(files[name], files[used]) for name in files for used in PROJECT.imports[name]]
    assert len(pairs) > len(files)
    wrong = [
        f"{file.relative_to(ROOT)} imports {used.relative_to(ROOT)}"
        for file, used in pairs
        if "__init__" not in (part(file), part(used))
        and part(used) != part(file)
        and layer(part(used)) >= layer(part(file))
    ]
    assert wrong == []


@pytest.mark.parametrize("name", sorted(STAGES.keys() - ALWAYS))
def test_a_stage_follows_one_track_at_most_and_neither_the_cli_nor_the_report(name):
    parts = {part(ROOT / path) for path in stage_code(name)}
    assert not parts & {"cli", "report", "params"}
    assert not parts >= {"sentences", "concepts"}


@pytest.mark.parametrize("name", ["embed", "train_orderer", "train_generator", "generate"])
def test_the_code_for_a_gpu_starts_without_dvc_dgl_or_polars(name):
    for path in stage_code(name):
        source = (ROOT / path).read_text()
        assert not re.search(r"^(import|from) (dvc|dgl|polars)\b", source, re.MULTILINE), path
