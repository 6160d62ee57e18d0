"""What the source shows without being run."""

import re

import pytest

from ordo.files.yaml import read_yaml
from tests.pipeline.code_deps import ROOT, imports, stage_code, with_code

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


def test_dvc_yaml_lists_the_code_that_each_stage_imports():
    text = (ROOT / "dvc.yaml").read_text()
    assert text == with_code(text), "run `make deps`"


def test_a_list_that_lacks_an_import_is_noticed():
    text = (ROOT / "dvc.yaml").read_text()
    short = text.replace("pipeline/ordo/sentences/encoders.py,", "", 1)
    assert short != with_code(short)


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_declares_the_file_of_its_name(name):
    stage = STAGES[name].get("do", STAGES[name])
    assert re.match(rf"python -m stages\.{name} ", stage["cmd"])
    assert {f"stages/{name}.py", "stages"} & set(stage["deps"])


def test_imports_point_one_way():
    files = [*PACKAGE.rglob("*.py"), *(ROOT / "stages").glob("*.py")]
    pairs = [(file, used) for file in files for used in imports(file)]
    assert len(pairs) > len(files)
    wrong = [
        f"{file.relative_to(ROOT)} imports {used.relative_to(ROOT)}"
        for file, used in pairs
        if "__init__" not in (part(file), part(used))
        and part(used) != part(file)
        and layer(part(used)) >= layer(part(file))
    ]
    assert wrong == []


def test_only_check_params_and_the_report_follow_both_tracks_or_the_cli_or_the_report():
    for name, stage in STAGES.items():
        if name not in ("check_params", "report"):
            code = [ROOT / path for path in stage["do"]["deps"] if path.startswith("pipeline")]
            parts = set(map(part, code))
            assert not parts & {"cli", "report", "params"}, name
            assert not parts >= {"sentences", "concepts"}, name


@pytest.mark.parametrize("name", ["embed", "train_orderer", "train_generator", "generate"])
def test_the_code_for_a_gpu_starts_without_dvc_dgl_or_polars(name):
    for path in stage_code(name):
        source = (ROOT / path).read_text()
        assert not re.search(r"^(import|from) (dvc|dgl|polars)\b", source, re.MULTILINE), path
