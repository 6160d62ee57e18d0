import json

import pytest


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.tsv").write_text("A.\tB.\tC.\nAlone.\nD.\tE.\n")
    return tmp_path / "gold.tsv"


EXPECTED = {"tau": 2 / 3, "pmr": 50, "first": 100, "last": 50, "abs": 60, "lcs": 80, "dwin1": 100}


def test_two_files_in_different_forms_are_compared(ordo, gold, tmp_path):
    (tmp_path / "mine.txt").write_text("A.\nC.\nB.\n\nAlone.\n\nD.\nE.\n")
    out, err = ordo("score", "orders", tmp_path / "mine.txt", gold, "--json")
    assert json.loads(out) == pytest.approx(EXPECTED)
    assert "one sentence, which are not scored: 1" in err
    assert ordo("score", "orders", tmp_path / "mine.txt", gold).out.split()[:2] == ["tau", "0.6667"]


def test_indices_score_the_same(ordo, gold, tmp_path):
    (tmp_path / "mine.txt").write_text("0 2 1\r\n0, 1\r\n\r\n", encoding="utf-8-sig")
    out, _ = ordo("score", "orders", tmp_path / "mine.txt", gold, "--indices", "--json")
    assert json.loads(out) == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("A.\tB.\tC.\n", [], "has 1 documents of two or more sentences"),
        ("A.\tB.\tC.\nD.\tF.\n", [], "gold.tsv:3 differ in 'F.'"),
        ("A.\tB.\tB.\tC.\nD.\tE.\n", [], "differ in 'B.'"),
        ("1 2 3\n0 1\n", ["--indices"], "mine.tsv:1: expected each of 0 to 2 once"),
    ],
)
def test_files_that_do_not_match_are_refused(ordo, gold, tmp_path, text, flags, message):
    (tmp_path / "mine.tsv").write_text(text)
    assert message in ordo("score", "orders", tmp_path / "mine.tsv", gold, *flags, status=1).err


def test_the_flags_for_reading_describe_the_gold_file(ordo, write):
    gold = write("gold.csv", "a,b,c,key\nC c.,A a.,B b.,2 0 1\n")
    predicted = write("mine.tsv", "A a.\tB b.\tC c.\n")
    assert "--answer" in ordo("score", "orders", predicted, gold, status=1).err
    flags = ["--columns", "a,b,c", "--header", "--json", "--answer"]
    for answer, tau in {"positions": 1, "order": -1 / 3}.items():
        out, _ = ordo("score", "orders", predicted, gold, *flags, answer)
        assert json.loads(out)["tau"] == pytest.approx(tau)
    assert "answer" in ordo("score", "orders", predicted, gold, *flags, "x", status=1).err
