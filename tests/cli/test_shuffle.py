"""`ordo shuffle`, and `ordo order` on exercises, with an orderer that sorts by the alphabet."""

import json
from itertools import permutations

import pytest

from ordo.cli.orderers import LazyOrderer
from ordo.sentences.orderings.decode import Ordering

PIE = ["Ada picked plums.", "Ben stoned them.", "Cleo baked a pie.", "Dan ate it."]
BIKE = ["Eve wanted a bike.", "Finn lent her his.", "Gus mended it."]


class Alphabetical:
    """It remembers what it was shown, and thinks that a sentence with a zebra does not belong."""

    def __init__(self):
        self.documents = []

    def order_batch(self, documents, first, last):
        return [self.alternatives(each, 1, first, last)[0] for each in documents]

    def alternatives(self, sentences, count, first, last):
        orders = permutations(range(len(sentences)))
        allowed = [x for x in orders if first in (None, x[0]) and last in (None, x[-1])]
        return self._ranked(sentences, allowed)[:count]

    def choose(self, sentences, orders):
        return self._ranked(sentences, orders)[0]

    def belonging(self, sentences):
        return [0.2 if "zebra" in sentence else 0.8 for sentence in sentences]

    def _ranked(self, sentences, orders):
        chances = [[float(a < b) for b in sentences] for a in sentences]
        found = [Ordering([sentences[i] for i in x], list(x), 1.0, chances) for x in orders]
        found.sort(key=lambda ordering: ordering.sentences)
        self.documents.append(found[0].sentences)
        return found


@pytest.fixture
def orderer(monkeypatch):
    monkeypatch.setattr(LazyOrderer, "orderer", Alphabetical())
    return LazyOrderer.orderer


def records(text):
    return list(map(json.loads, text.splitlines()))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(["The pie", *PIE, "", "The bike", *BIKE])),
        ("a.md", f"# The pie\n\n{' '.join(PIE)}\n\n# The bike\n\n{' '.join(BIKE)}\n"),
        ("a.csv", f"title,text\nThe pie,{' '.join(PIE)}\nThe bike,{' '.join(BIKE)}\n"),
    ],
)
def test_a_sheet_has_titles_and_numbers_and_is_read_back(
    ordo, orderer, write, tmp_path, name, text
):
    texts, key = write(name, text), tmp_path / "key.txt"
    sheet = write("sheet.txt", ordo("shuffle", texts, "--key", key).out)
    first, second = (block.splitlines() for block in sheet.read_text().split("\n\n"))
    assert first[:2] == ["The pie", "Exercise 1. Put the sentences in order."]
    assert second[:2] == ["The bike", "Exercise 2. Put the sentences in order."]
    assert [line[:3] for line in key.read_text().splitlines()] == ["1. ", "2. "]

    def perfect(predicted, gold):
        return json.loads(ordo("score", "orders", predicted, gold, "--json").out)["pmr"]

    assert perfect(sheet, texts) == 0
    for flags, gold in [([], texts), (["--labels"], key), (["--json"], key), (["--json"], texts)]:
        assert perfect(write("solved", ordo("order", sheet, *flags).out), gold) == 100


@pytest.mark.parametrize(("name", "mark"), [("a.md", "# "), ("a.txt", "")])
def test_the_files_own_title_heads_the_sheet(ordo, write, name, mark):
    text = write(name, f"{mark}Our stories\n\n{mark}The pie\n\n{' '.join(PIE)}\n")
    assert ordo("shuffle", text).out.startswith("Our stories\nThe pie\nExercise 1.")


@pytest.mark.parametrize(("key", "message"), [("a.txt", "overwrite"), ("key.csv", "name a .txt")])
def test_a_key_replaces_no_input_and_is_what_its_name_says(ordo, write, tmp_path, key, message):
    text = write("a.txt", "\n".join(PIE))
    assert message in ordo("shuffle", text, "--key", tmp_path / key, status=1).err


@pytest.mark.parametrize(
    ("options", "flags", "labels"),
    [
        ("", [], "R P Q"),
        ("", ["--first", 1], "Q R P"),
        ("(a) QPR (b) PRQ\nAnswer: a\n", [], "P R Q"),
        ("(a) QPR (b) PRQ\n", ["--among", "QRP,PQR"], "P Q R"),
        ("(a) QPR (b) PRQ\n", ["--count", 2], "R P Q"),
    ],
)
def test_given_sentences_are_read_at_their_ends(ordo, orderer, write, options, flags, labels):
    items = dict(zip("RPQ", BIKE, strict=True))
    listed = "".join(f"{label}: {items[label]}\n" for label in "PQR")
    question = write("a.txt", f"S1: Zoe woke.\n{listed}S6: All was well.\n{options}")
    [record] = records(ordo("order", question, "--json", "--explain", *flags).out)
    assert record["labels"] == labels.split()
    assert record["sentences"] == [items[label] for label in labels.split()]
    assert len(record["probabilities"]) == 3
    [document] = orderer.documents
    assert " ".join(document) == " ".join(["Zoe woke.", *record["sentences"], "All was well."])


def test_each_question_of_a_bank_gets_its_own_kind_of_answer(ordo, orderer, write):
    first = f"Q1. Arrange them.\nA. {PIE[1]}\nB. {PIE[0]}\n(1) AB (2) BA\n\n"
    second = f"Q2. Which sentence does not belong?\nA. {PIE[0]}\nB. A zebra ran.\nC. {PIE[1]}\n"
    bank = write("bank.txt", f"{first}{second}(1) B (2) C\n")
    out, err = ordo("order", bank, "--labels")
    assert out == "B A\nB\n"
    assert 'bank.txt:6: B does not belong: "A zebra ran."' in err
    answers = records(ordo("order", bank, "--json").out)
    assert [(x["id"], x["option"]) for x in answers] == [("1", "(2) BA"), ("2", "(1) B")]
    assert (answers[1]["odd_one"], answers[1]["confidence"]) == (
        1,
        pytest.approx(4 / 4.25, abs=1e-4),
    )
    assert ordo("order", bank).out.endswith(f"{second}(1) B (2) C\n")


def test_a_line_that_fits_nothing_stops_a_bank_unless_it_is_skipped(ordo, orderer, write):
    question = f"A. {PIE[1]}\nB. {PIE[0]}\n(1) AB (2) BA\n\n"
    bank = write("bank.txt", f"Q1.\n{question}My cat is asleep.\n\nQ2.\n{question}")
    assert "bank.txt:6: `My cat is asleep.`" in ordo("order", bank, "--labels", status=1).err
    assert ordo("order", bank, "--labels", "--skip-bad").out == "B A\nB A\n"
