import json

import pytest

from ordo.concepts.sets.parsing import Row
from ordo.concepts.sets.prepare import group_rows, prepare_dataset
from ordo.concepts.sets.settings import ConceptSetSettings
from ordo.errors import OrdoError


def prepared(folder, records, **settings):
    lines = (json.dumps({"concepts": concepts, "scene": scene}) for concepts, scene in records)
    (folder / "sets.jsonl").write_text("\n".join(lines))
    given = {"source": "s", "train": "sets.jsonl"} | settings
    return prepare_dataset(ConceptSetSettings.parse(given, "test"), folder)


def linked(count):
    """Pairs of sets that share a sentence, but for its case and its full stop."""
    for n in range(count):
        yield f"a{n} b{n}", [f"b{n} sees a{n} and c{n}"]
        yield f"a{n} c{n}", [f"B{n} sees a{n} and c{n}."]


def places(dataset):
    return {tuple(x.concepts): split for split, sets in dataset.splits.items() for x in sets}


def test_rows_join_on_the_same_concepts_in_the_same_order():
    rows = [Row(["a", "b"], ["b a"]), Row(["b", "a"], ["a b"]), Row(["a", "b"], ["a", "a b"])]
    first, second = group_rows(rows)
    assert (first.rows, first.orders) == ([0, 2, 3], [["b", "a"], ["a"], ["a", "b"]])
    assert second.rows == [1]


def test_sets_that_share_a_sentence_stay_in_one_split(tmp_path):
    split = places(prepared(tmp_path, linked(60), valid=20, test=0.2))
    assert list(split.values()).count("valid") == 20
    assert all(split[f"a{n}", f"b{n}"] == split[f"a{n}", f"c{n}"] for n in range(60))


def test_a_set_keeps_its_split_as_the_file_grows(tmp_path):
    before, after = (places(prepared(tmp_path, linked(count))) for count in (60, 90))
    assert before.items() <= after.items()


def test_validation_can_be_a_share_of_the_test_file(tmp_path):
    (tmp_path / "dev.tsv").write_text("".join(f"x{n} y\tA y by x{n}.\n" for n in range(300)))
    splits = prepared(tmp_path, linked(9), test="dev.tsv", valid={"of_test": 0.3333}).splits
    assert len(splits["train"]) == 18
    assert len(splits["valid"]) == pytest.approx(100, abs=20)
    rows = {each.rows[0]: each.concepts for each in splits["valid"] + splits["test"]}
    assert rows == {n: [f"x{n}", "y"] for n in range(300)}
    assert len(splits["valid"] + splits["test"]) == 300


def test_sets_that_are_left_out_are_counted(tmp_path):
    (tmp_path / "test.jsonl").write_text('{"concepts": "b0 a0", "scene": "a0 b0"}')
    dataset = prepared(tmp_path, [*linked(30), ("x y", [])], test="test.jsonl", valid=4)
    assert dataset.dropped == {"train: no reference": 1, "train: also in valid or test": 1}


def test_a_file_without_references_cannot_be_trained_on(tmp_path):
    with pytest.raises(OrdoError, match="no reference sentences"):
        prepared(tmp_path, [("dog run", [])])
