"""The steps between formats. tests/release runs them on what the releases really stored."""

import json
from copy import deepcopy

import pyarrow as pa
import pytest

from ordo.artifacts import migrations
from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.migrations import migrate_params
from ordo.artifacts.tables import declare, read_table, write_table
from ordo.errors import OrdoError


@pytest.fixture
def migrated(tmp_path):
    def migrated(**tables):
        values = deepcopy({"format": 1, **tables})
        migrate_params(values, tmp_path)
        assert values.pop("format") == 2
        return values

    return migrated


def test_a_card_goes_through_each_step_in_turn(monkeypatch, write):
    old = write("a.json", '{"format": 1, "n": 1}')
    monkeypatch.setitem(migrations.STEPS, ("a.json", 1), lambda card, _: {"n": card["n"] + 1})
    monkeypatch.setitem(migrations.STEPS, ("a.json", 2), lambda card, _: {"n": card["n"] * 10})
    assert read_card(old) == {"n": 20}
    write_card(old, n=5)
    assert (json.loads(old.read_text())["format"], read_card(old)) == (3, {"n": 5})


def test_a_table_goes_through_its_step(monkeypatch, tmp_path):
    write_table(tmp_path / "a.parquet", declare("a", 1, old=pa.int32()), {"old": [1]})
    monkeypatch.setitem(migrations.STEPS, ("a", 1), lambda table, _: table.rename_columns(["new"]))
    table = read_table(tmp_path / "a.parquet", declare("a", 2, new=pa.int32()))
    assert table.to_pydict() == {"new": [1]}


@pytest.mark.parametrize("found", [0, 3, "2", None])
def test_a_format_that_ordo_does_not_know_is_refused(write, found):
    with pytest.raises(OrdoError, match="but this Ordo reads 2; upgrade Ordo"):
        read_card(write("decoding.json", json.dumps({"format": found})))


@pytest.mark.parametrize(("variable", "kept"), [("OPENAI_API_KEY", None), ("MY_KEY", "MY_KEY")])
def test_an_old_generator_names_openais_key_for_no_host(write, variable, kept):
    settings = {"endpoint": {"url": "http://127.0.0.1/v1", "key_variable": variable}}
    card = read_card(write("generator.json", json.dumps({"format": 1, "settings": settings})))
    assert card["settings"]["endpoint"].get("key_variable") == kept


def test_a_bare_ready_name_keeps_the_version_that_it_meant(migrated):
    values = migrated(
        orderers={"a": {"start_from": "english"}, "b": {"start_from": "english@2"}},
        critics={"c": {"start_from": "writer-large"}},
        report={"others": {"ready": {"model": "english", "corpus": "nips"}}},
    )
    assert [x["start_from"] for x in values["orderers"].values()] == ["english@1", "english@2"]
    assert values["critics"]["c"]["start_from"] == "writer-large@1"
    assert values["systems"]["orderings"]["ready"]["model"] == "english@2"


def test_a_folder_with_a_ready_name_stays_a_folder(migrated, tmp_path):
    (tmp_path / "english").mkdir()
    other = {"model": "english", "corpus": "nips"}
    values = migrated(orderers={"a": {"start_from": "english"}}, report={"others": {"x": other}})
    assert values["orderers"]["a"]["start_from"] == "english"
    assert values["systems"]["orderings"]["x"] == {"path": "english", "corpus": "nips"}


def test_other_systems_become_systems_under_names_that_are_free(migrated):
    others = {
        "stack": {"path": "a.txt", "corpus": "nips", "indices": True},
        "bart": {"path": "b.txt", "corpus": "none", "sets": "commongen", "indices": False},
    }
    values = migrated(orderings={"stack": {}}, report={"projection": "umap", "others": others})
    assert values["report"] == {"projection": "umap"}
    assert values["systems"] == {
        "orderings": {"stack-2": {"path": "a.txt", "corpus": "nips", "indices_into": "gold"}},
        "generations": {"bart": {"path": "b.txt", "sets": "commongen"}},
    }


def test_an_ordering_on_another_corpus_becomes_a_transfer_of_its_like(migrated):
    best = {"orderer": "roc", "decoder": "best"}
    orderings = {
        "roc": best | {"corpus": "none"},
        "nips": best | {"corpus": "nips"},
        "quick": {"orderer": "roc", "corpus": "nips"},
        "quick-aan": {"orderer": "roc", "corpus": "aan"},
    }
    assert migrated(orderings=orderings) == {
        "orderings": {"roc": best, "roc-2": {"orderer": "roc"}},
        "systems": {
            "transfers": {
                "nips": {"ordering": "roc", "corpus": "nips"},
                "quick": {"ordering": "roc-2", "corpus": "nips"},
                "quick-aan": {"ordering": "roc-2", "corpus": "aan"},
            }
        },
    }


@pytest.mark.parametrize("junk", [None, 3, "text", [1], {"a": None}, {"others": {"a": 3}}])
def test_params_of_the_wrong_shape_are_left_for_their_check(migrated, junk):
    tables = dict.fromkeys(["orderers", "orderings", "report"], junk)
    assert migrated(**tables) == tables
