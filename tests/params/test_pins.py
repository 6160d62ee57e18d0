"""The pins on the models that optional keys name."""

import pytest

from ordo.params.pins import add_pins, missing_pins, without_pins
from ordo.ready.find import ready_models


@pytest.fixture
def pinned(tmp_path):
    def pinned(name, judge=None):
        table, key = ("generations", "language_model") if judge else ("orderers", "start_from")
        values = {table: {"a": {key: name}}, "models": {"judge": judge}}
        add_pins(values, tmp_path)
        assert list(missing_pins(values, tmp_path)) == []
        return values[table]["a"][key]

    return pinned


def test_a_bare_ready_name_gets_its_newest_version_and_other_names_stay(pinned):
    assert pinned("english") == ready_models()["english"].name != "english@1"
    for name in ("english@1", "lab/model", "lab/model@1a2b3c4d5e6f", "unpulled@sha256-1a2b"):
        assert pinned(name) == name


def test_a_folders_pin_follows_what_ordo_reads_of_it(pinned, write):
    write("mine/orderer/weights.safetensors", "1")
    first = pinned("mine")
    assert without_pins({"start_from": first}) == {"start_from": "mine"} != {"start_from": first}
    write("mine/README.md", "A card.")
    write("mine/.git/HEAD", "main")
    assert pinned(first) == first
    write("mine/orderer/weights.safetensors", "2")
    assert pinned(first) == pinned("mine") != first


def test_a_language_models_pin_follows_its_entry_or_its_folder(pinned, write):
    hub = {"path": "data/none", "hub": "lab/a", "revision": "1"}
    assert pinned("judge", hub) == pinned("judge", hub | {"credit": "A lab"})
    pins = {pinned("judge", hub | change) for change in ({}, {"hub": "lab/b"}, {"revision": "2"})}
    for config in ("1", "2"):
        write("own/config.json", config)
        pins.add(pinned("judge", {"path": "own"}))
    assert len(pins) == 5
