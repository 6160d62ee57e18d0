"""`dvc exp run -S` edits params.yaml with `apply_overrides`, which anchors can lead astray."""

import pytest
from dvc.utils.hydra import apply_overrides

from ordo.params.layout import separate_tables, shared_tables
from ordo.params.presets import assign, read_preset, render_preset
from ordo.params.yaml import parse_yaml, read_yaml
from ordo.workspace.template import presets

TEXT = """\
# The first.
a: &a
  pooling: mean
  training: &training {rate: 1.0e-6, layers: [1]}  # Slow.
b: {<<: *a, pooling: first}
c: {<<: *a}
d: {training: *training}
e: *a
"""


def overridden(tmp_path, text, change):
    (path := tmp_path / "params.yaml").write_text(text)
    apply_overrides(path, [change])
    return read_yaml(path)


def meant(text, change):
    values = parse_yaml(text, "test")
    assign(values, change)
    return values


@pytest.mark.parametrize(
    "change",
    ["a.pooling=max", "c.pooling=max", "e.pooling=max", *(f"{x}.training.rate=2" for x in "abcde")],
)
def test_a_set_parameter_changes_in_its_own_place_alone(tmp_path, change):
    assert overridden(tmp_path, separate_tables(TEXT), change) == meant(TEXT, change)


def test_dvc_loses_a_change_to_a_shared_table(tmp_path):
    assert overridden(tmp_path, TEXT, "b.training.rate=2") == parse_yaml(TEXT, "test")


def test_separating_tables_keeps_the_comments():
    separate = separate_tables(TEXT)
    assert "# The first." in separate
    assert "# Slow." in separate


def test_dvc_sets_one_seed_of_what_use_writes(tmp_path):
    text = render_preset(presets()["paper"], ["stack-2"], corpora=["nips"], seeds=2)
    change = "orderers.nips-stack-seed1.training.epochs=2"
    assert overridden(tmp_path, text, change) == meant(text, change)


def test_shared_tables_are_named():
    assert shared_tables(TEXT) == [*((f"{x}.training", "a.training") for x in "bcd"), ("e", "a")]


@pytest.mark.parametrize("name", presets())
def test_a_preset_is_written_with_its_values_and_no_shared_table(name):
    text = render_preset(presets()[name])
    assert shared_tables(text) == []
    assert parse_yaml(text, name) == read_preset(presets()[name])
