"""Each stage runs again where there is nothing but what dvc.yaml declares for it.

That is in another folder, and under another hash seed. Its outputs must have the same bytes.
"""

import shutil
from pathlib import Path

import pytest

from ordo.params.yaml import format_yaml, read_yaml
from tests.pipeline.forks import forked_python
from tests.pipeline.workspaces import ROOT, Workspace

NAMES = [
    name
    for name in read_yaml(ROOT / "dvc.yaml")["stages"]
    if not name.startswith(("check_params", "system_"))
]
"""check_params writes nothing, and tiny.yaml has no other systems."""

FOR_A_GPU = ("embed", "train_orderer", "train_generator", "generate")
"""These must run on a machine that has no DVC, DGL or Polars."""


@pytest.fixture(scope="module")
def environment():
    with forked_python(hash_seed=2) as environment:
        yield environment


@pytest.fixture(scope="module")
def locked(warm):
    """The stages as DVC resolved them."""
    return read_yaml(warm / "dvc.lock")["stages"]


def isolate(warm, stage, root, environment, without=None):
    paths = {dependency["path"] for dependency in stage["deps"]}
    for listing in [Path(path) for path in paths if path.endswith(".sha256")]:
        paths |= {f"{listing.parent}/{name}" for name in (warm / listing).read_text().split()[1::2]}
    for path in paths - {without}:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (warm / path).is_dir() else shutil.copy2)(warm / path, root / path)
    params = {}
    for key, value in stage["params"]["params.yaml"].items():
        table, _, name = key.partition(".")
        if key != without:
            params[table] = {name: value}
    if "params.yaml" not in paths:
        (root / "params.yaml").write_text(format_yaml(params))
    return Workspace(root, environment)


@pytest.mark.parametrize("name", NAMES)
def test_a_stage_makes_the_same_bytes_from_just_what_it_declares(
    warm, locked, environment, tmp_path, name
):
    stages = {key: stage for key, stage in locked.items() if key.split("@")[0] == name}
    assert stages
    for key, stage in stages.items():
        alone = isolate(warm, stage, tmp_path / key, environment)
        absent = "dvc dgl polars" if name in FOR_A_GPU else ""
        alone.run(*stage["cmd"].split(), NOT_INSTALLED=absent)
        outputs = [output["path"] for output in stage["outs"]]
        assert alone.files(*outputs) == warm.files(*outputs)


@pytest.mark.parametrize(
    ("without", "complaint"),
    [
        ("orderings.stack", "params.yaml has no orderings.stack"),
        ("data/pairs/stack", "data/pairs/stack/counts.json: No such file"),
    ],
    ids=["parameter", "file"],
)
def test_a_stage_fails_there_if_a_declaration_is_missing(
    warm, locked, environment, tmp_path, without, complaint
):
    stage = locked["evaluate_orders@stack"]
    alone = isolate(warm, stage, tmp_path, environment, without)
    assert complaint in alone.run(*stage["cmd"].split(), fails=True).text
