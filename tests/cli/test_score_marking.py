"""`ordo score orders` on a class's answers."""

import json
from itertools import product

import polars as pl
import pytest

KEY = "1. D B A C\n2. C A B\n3. B A C\n"


@pytest.fixture
def mark(ordo, write):
    def mark(answers, key=KEY, name="class.txt"):
        out, err = ordo("score", "orders", write(name, answers), write("key.txt", key), "--json")
        return {row["id"]: row["right"] for row in json.loads(out)["totals"]}, err

    return mark


@pytest.mark.parametrize(
    ("name", "top", "form"),
    [
        ("a.txt", "", "{}: {} {} {}\n"),
        ("a.txt", "", "{} - {}; {}; {}\n"),
        ("a.txt", "Exported: by Ms Roe\n,,,\n", "{}: {}, {}, {}, well done\n"),
        ("a.txt", "", "{}: 1) {} 2) {} 3) {}\n"),
        ("a.txt", "Class 5B\n\n", "{}\n{}\n{}\n{}\n\n"),
        ("a.txt", "", "{0}\n3. {3}\n1. {1}\n2. {2}\n"),
        ("a.txt", "", "{0}: {1}\n{0}: {2}\n{0}: {3}\n"),
        ("a.csv", "", "{},{},{},{}\n"),
        ("a.csv", "Class 5B;;;\nPupil;Q1;Q3;Q2\n", "{0};{1};{3};{2}\n"),
        ("a.csv", "Timestamp,Your name,The pie,The bike,The dog\n", "1/2/2026 9:00,{},{},{},{}\n"),
        ("a.csv", "name,question,answer\n", "{0},2,{2}\n{0},1,{1}\n{0},3,{3}\n"),
        ("a.md", "| Name | 1 | 2 | 3 |\n|---|---|---|---|\n", "| {} | {} | {} | {} |\n"),
    ],
)
def test_each_pupil_has_a_total_and_a_slip_costs_one_answer(mark, name, top, form):
    pupils = [
        ("Ann", "DBAC", "CAB", "BAC"),
        ("Bo Lee", "DBA", "CAB", "BAC"),
        ("Bea", "dbac", "cax", "bca"),
    ]
    totals, err = mark(top + "".join(form.format(*pupil) for pupil in pupils), name=name)
    assert totals == {"Ann": 3, "Bo Lee": 2, "Bea": 1}
    assert err.count("so it scores 0") == 2


@pytest.mark.parametrize("header", ["", "name,1,2,3\n"])
def test_the_totals_are_those_of_counting_by_hand(mark, header):
    rows = list(filter(any, product(["DBAC", "", "?", "CAB", "BAC", "CAA"], repeat=3)))
    table = "".join(f"Pupil {n},{','.join(row)}\n" for n, row in enumerate(rows))
    right = [sum(map(str.__eq__, row, ("DBAC", "CAB", "BAC"))) for row in rows]
    assert list(mark(header + table, name="class.csv")[0].values()) == right


def test_an_answer_that_is_left_out_scores_0_and_an_absent_pupil_is_named(mark):
    totals, err = mark("Ann: 1. DBAC 3. BAC\nBo: DBAC\nCy:\n")
    assert totals == {"Ann": 2, "Bo": 1}
    assert "class.txt:1: no answer to" in err
    assert "class.txt:3: no answers" in err


def test_numbers_are_labels_and_number_the_questions_too(mark):
    assert mark("Ann: 312 213\nBo: 1. 312 2. 231", "1. 3 1 2\n2. 2 1 3")[0] == {"Ann": 2, "Bo": 1}


def test_a_sheets_numbers_may_start_again(mark):
    answers = "Ann\n1. CAB\n2. BA\n1. BCA\nBo: 2. BA 1. BCA\n"
    assert mark(answers, "1. CAB\n2. BA\n1. BCA\n")[0] == {"Ann": 3, "Bo": 2}


def test_a_question_may_have_one_right_choice(mark):
    assert mark("Ann: B CAB\nBo: 1. A 2. CAB\n", "Key\n1. B 2. CAB\n")[0] == {"Ann": 2, "Bo": 1}


def test_a_bank_with_answers_is_a_key_to_its_orders_and_its_options(mark):
    items = "P: Ada sat.\nQ: She ate.\nR: She left.\n"
    bank = f"1. Arrange them.\n{items}(a) PQR (b) RQP\nAnswer: a\n\n"
    bank += f"2. Which sentence does not belong?\n{items}Answer: R\n"
    assert mark("Ann: 1. a 2. R\nBo: 1. PQR 2. Q\nCy: 1. b 2. P", bank)[0] == {
        "Ann": 2,
        "Bo": 1,
        "Cy": 0,
    }


def test_the_totals_go_to_a_spreadsheet(ordo, write, tmp_path):
    files = write("class.txt", "Ann: DABC CAB CAA\n"), write("key.txt", KEY)
    ordo("score", "orders", *files, "--totals", tmp_path / "marks.csv")
    [row] = pl.read_csv(tmp_path / "marks.csv").rows()
    assert row == ("Ann", 1, 3, 2 + 3 + 0, 10, pytest.approx((2 / 3 + 1 + 0) / 3))
    assert "overwrite" in ordo("score", "orders", *files, "--totals", files[1], status=1).err


@pytest.mark.parametrize(
    ("answers", "key", "message"),
    [
        ("DBAC\nBAC\n", KEY, "lacks the answer to"),
        ("Ann: PQR\n", "CAB\n", "class.txt has no answers in the labels of"),
        ("Ann: CAA\n", "CAB\n", "class.txt:1: expected each of A B C once"),
        ("Ann: CAB\n", "1. CAB\n2. CAA\n", "key.txt:2: expected an order"),
    ],
)
def test_answers_that_cannot_be_matched_to_the_key_are_refused(ordo, write, answers, key, message):
    files = write("class.txt", answers), write("key.txt", key)
    assert message in ordo("score", "orders", *files, status=1).err
