import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.errors import OrdoError
from ordo.sentences.documents.exercises.worksheets import format_sheet, make_exercise
from tests.sentences.documents.test_readers import read

A, B, C = STORY = ["Ada lit the stove.", "She fried an egg.", "She ate it at once."]


@pytest.mark.parametrize(
    ("form", "labels"),
    [
        ("P: {}\nQ: {}\nR: {}\n", "P Q R"),
        ("[A] {}\n[B] {}\n[C] {}\n", "A B C"),
        ("(i) {}\n(ii) {}\n(iii) {}\n", "i ii iii"),
        ("S1: {}\nS2: {}\nS3: {}\n", "1 2 3"),
        ("Put these in order.\n(a) {}\n(b) {}\n(c) {}\n", "a b c"),
        ("Put these in order.\n\nA. {}\n\nB. {}\n\nC. {}\n", "A B C"),
        ("7. Arrange them.\nA. {}\nB. {}\nC. {}\n", "A B C"),
        ("S1: It was dawn.\nP: {}\nQ: {}\nR: {}\nS6: She left.\n", "P Q R"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "stdin"])
def test_labels_and_instructions_stay_and_no_model_sees_them(form, labels, name):
    file = read(form.format(C, A, B), name)
    assert (file.documents, file.entries[0].labels) == ([[C, A, B]], labels.split())
    assert file.format([[1, 2, 0]]) == form.format(A, B, C)


@pytest.mark.parametrize(
    "options",
    [
        "(1) BCA\n(2) CAB\n",
        "\n(1) BCA (2) CAB\n",
        "\n1. B C A\n\n2. C A B\n",
        "Which is right?\n(a) B, C, A\n(b) C, A, B\n(c) None of these\n",
        "\nWhich is right?\n\nA. B-C-A\nB. C-A-B\n",
        "Options: 1) BCA 2) CAB\n",
        "BCA\nCAB\n",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_options_under_a_question_are_found_and_stay_true(options, name):
    file = read(f"Arrange them.\nA. {C}\nB. {A}\nC. {B}\n{options}", name)
    assert file.documents == [[C, A, B]]
    assert [x.order for x in file.entries[0].options if x.order] == [[1, 2, 0], [2, 0, 1]]
    assert file.format([[1, 2, 0]]) == f"Arrange them.\nB. {A}\nC. {B}\nA. {C}\n{options}"


def test_an_answer_line_gives_the_true_order_and_stays_true():
    file = read(f"7. Arrange them.\nA. {C}\nB. {A}\nC. {B}\nAnswer: BCA\n")
    assert (file.entries[0].sentences, file.documents) == ([C, A, B], [STORY])
    assert file.format([[1, 2, 0]]) == f"7. Arrange them.\nB. {A}\nC. {B}\nA. {C}\nAnswer: BCA\n"


def test_numbered_options_under_numbered_sentences_are_no_sentences():
    question = f"1. {C}\n2. {A}\n3. {B}\n(1) 231\n(2) 312\n"
    assert read(f"{question}\n{question}").documents == [[C, A, B]] * 2


def test_initials_that_count_up_are_no_labels():
    names = ["A. Lincoln spoke last.", "B. Wade opened the meeting."]
    assert read("\n".join(names)).documents == [names]
    assert read("\n".join([*names, "(1) AB (2) BA"])).entries[0].labels == ["A", "B"]
    assert read("A. Boil water.\nB. Add eggs.").documents == [["Boil water.", "Add eggs."]]


@pytest.mark.parametrize(
    ("before", "after"),
    [("9. X.\n10. Y.", "11. Y."), ("(i) X.\n(ii) Y.", "(iii) Y."), ("- X.\n- Y.", "- Y.")],
)
def test_a_list_grows_by_its_next_marker(before, after):
    text = read(f"Steps:\n{before}\n").entries[0].inserting("New.", 1)
    assert text == f"Steps:\n{before.replace('Y.', 'New.')}\n{after}\n"


def test_an_order_is_given_in_the_inputs_labels_or_else_by_counting():
    [labelled], [bare] = read(f"P: {A}\nQ: {B}\nR: {C}").entries, read("\n".join(STORY)).entries
    assert [labelled.order_of(x) for x in ("RPQ", "r p q", "R-P-Q")] == [[2, 0, 1]] * 3
    assert [bare.order_of(x) for x in ("312", "2 0 1", "CAB")] == [[2, 0, 1]] * 3
    with pytest.raises(OrdoError, match="`RPP` should give each of P Q R once"):
        labelled.order_of("RPP")


TRICKY = [
    "Her answer: no.",
    "Put the sentences in order.",
    "and so on",
    "3. Go.",
    "A. Roe left.",
]


@given(st.lists(st.sampled_from(STORY + TRICKY), min_size=1, max_size=30), st.integers())
def test_an_exercise_is_never_in_order_and_its_key_restores_it(sentences, seed):
    if (made := make_exercise(sentences, seed)) is None:
        assert len(set(sentences)) == 1
        return
    [entry] = read(format_sheet([made])).entries
    assert entry.sentences != sentences
    assert [entry.sentences[index] for index in entry.order_of(" ".join(made.key))] == sentences


@pytest.mark.parametrize(
    "aside",
    [
        "> Directions: arrange the sentences.",
        "<details><summary>Hint</summary>Cook first.</details>",
        "| Q |\n|---|\n| 1 |",
    ],
)
def test_a_bank_in_markdown_may_have_other_blocks_which_stay(aside):
    question = "**Q{}.** Arrange the sentences.\n\nA. {}\nB. {}\nC. {}\n\n"

    def bank(*items):
        return f"# Bank\n\n{aside}\n\n" + question.format(1, *items) + question.format(2, *items)

    file = read(bank(C, A, B), "a.md")
    assert file.format([[1, 2, 0]] * 2) == bank(A, B, C)


def test_an_article_with_code_and_a_lettered_list_is_no_bank():
    page = f"{A} {B}\n\n```\nx\n```\n\n1. Steps:\n\nA. It was one.\nB. It was two.\n"
    assert read(page, "a.md").documents == [[A, B]]


def test_an_instruction_of_two_sentences_is_no_document():
    sheet = f"Read the sentences. Number them 1-3.\n\n___ {C}\n___ {A}\n___ {B}\n"
    assert read(sheet, "a.txt").documents == [[C, A, B]]


def test_a_gloss_under_the_items_is_no_given_sentence():
    [entry] = read(f"(A) {C}\n(B) {A}\n(C) {B}\n\n* stove: a cooker\n\n(1) BCA (2) CAB\n").entries
    assert (entry.exercise.after, len(entry.options)) == ([], 2)


def test_a_column_of_instructions_holds_no_sentence():
    bank = f"id,question,A,B,C,answer\n1,Arrange the sentences.,{C},{A},{B},BCA\n"
    assert read(bank, "a.csv").documents == [STORY]
