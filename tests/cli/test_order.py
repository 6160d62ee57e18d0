"""What `order`, `insert` and `coherence` write, with a stand-in that reverses the sentences."""

import json
from types import SimpleNamespace

import pytest

from ordo.cli.orderers import LazyOrderer
from ordo.sentences.orderings.decode import Ordering

RECORD = {"sentences": ["She ate it.", "Mary baked a pie."], "labels": [1, 0], "rank": [2, 1]}


class Reverse:
    def order_batch(self, documents, *_):
        return [Ordering(x[::-1], list(range(len(x)))[::-1], 1.0, []) for x in documents]

    def insert(self, sentence, sentences):
        return Ordering([*sentences, sentence], list(range(len(sentences) + 1)), 1.0, [])


@pytest.fixture(autouse=True)
def _stand_in(monkeypatch, write):
    monkeypatch.setattr(LazyOrderer, "parts", SimpleNamespace(files=[write("weights", "1")]))
    monkeypatch.setattr(LazyOrderer, "orderer", Reverse())


def test_lists_of_numbers_move_with_their_sentences_and_are_no_answer(ordo):
    ordered = json.loads(ordo("order", "-", stdin=json.dumps(RECORD)).out)
    assert ordered == {name: items[::-1] for name, items in RECORD.items()}
    inserted = json.loads(ordo("insert", "It was good.", "-", stdin=json.dumps(RECORD)).out)
    assert inserted["sentences"] == [*RECORD["sentences"], "It was good."]


def test_a_page_with_no_prose_comes_back_as_it_is(ordo, write):
    out, err = ordo("order", write("a.md", page := "$$ Y = 2x. X = 1. $$\n"))
    assert (out, "no plain prose" in err) == (page, True)


@pytest.mark.parametrize("command", [["order"], ["insert", "New."], ["coherence", "--json"]])
@pytest.mark.parametrize("name", ["o.csv", "o.parquet"])
def test_an_output_named_for_another_form_is_refused_before_any_model_is_used(
    ordo, write, monkeypatch, tmp_path, command, name
):
    monkeypatch.setattr(LazyOrderer, "orderer", None)
    path = write("a.jsonl", json.dumps(RECORD))
    assert name in ordo(*command, path, "--output", tmp_path / name, status=1).err
    assert not (tmp_path / name).exists()


def test_the_output_may_be_named_for_the_form_that_is_printed(ordo, write, tmp_path):
    ordo("order", write("a.csv", "\ufeffs1,s2\r\nB.,A.\r\n"), "--output", tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_bytes().decode() == "\ufeffs1,s2\r\nA.,B.\r\n"
    ordo("order", tmp_path / "a.csv", "--json", "--output", tmp_path / "o.jsonl")
    assert json.loads((tmp_path / "o.jsonl").read_text())["order"] == [1, 0]
