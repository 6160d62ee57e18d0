import pytest

from ordo.errors import OrdoError
from ordo.sentences.corpora.build import prepare_mix
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import read_documents, write_documents

LONG = "This one sentence is long enough to tell a copy from a coincidence"


def rows(kind, count):
    return "".join(f"The {kind} {n} began.\tThen it ended.\n" for n in range(count))


@pytest.fixture
def mix(write, tmp_path):
    write("tales.tsv", rows("tale", 10))
    write("tests.tsv", f"{LONG}.\tSo it is.\n")
    write("notes.tsv", rows("note", 6) + f"{LONG.lower()} .\tAnother version.\n")

    def mix(**notes):
        parts = {"tales": {"train": "tales.tsv", "valid": 2, "test": "tests.tsv", "weight": 2.0}}
        parts["notes"] = {"train": "notes.tsv", **notes}
        return prepare_mix(CorpusSettings.parse({"source": "s", "parts": parts}, "test"), tmp_path)

    return mix


def test_parts_lie_in_the_order_of_their_names_with_their_weights(mix, tmp_path):
    corpus, counts = mix(valid=1, test=1)
    assert (list(counts), counts["tales"]) == (
        ["notes", "tales"],
        {"train": 8, "valid": 2, "test": 1},
    )
    write_documents(tmp_path, "train", corpus.splits["train"])
    weights = [each.weight for each in read_documents(tmp_path, "train")]
    assert weights == [1] * counts["notes"]["train"] + [2] * 8


def test_outside_data_is_only_trained_on_and_holds_no_version_of_a_test_document(mix):
    corpus, counts = mix(outside=True)
    assert [len(each) for each in corpus.splits.values()] == [6 + 8, 2, 1]
    assert list(counts) == ["tales"]
    assert corpus.dropped == {"notes: train: overlaps what another part holds out": 1}
    assert corpus.notes == ["outside data: Also trained on 6 documents of notes."]


def test_a_key_beside_the_parts_is_refused():
    with pytest.raises(OrdoError, match="train: belongs in each of the parts"):
        CorpusSettings.parse({"source": "s", "train": "a.tsv", "parts": {"a": {}}}, "test")


def test_a_document_that_one_part_validates_on_and_another_tests_is_told(mix):
    corpus, _ = mix(valid="tests.tsv", test=1)
    assert "Documents that are in one part's valid and another's test: 1." in corpus.notes
    assert not any("another's test" in note for note in mix(valid=1, test=1)[0].notes)


def test_an_outside_part_names_the_file_that_it_does_not_read(mix, log):
    mix(outside=True, test="tests.tsv")
    assert "tests.tsv is not read, as an outside part has no test split" in log.text
