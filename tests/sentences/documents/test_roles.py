"""Headers, answers, endings and list markers, as files from other tools have them."""

import json

import pytest

from ordo.errors import OrdoError
from ordo.sentences.corpora.stored import Document, write_documents
from tests.sentences.documents.test_readers import read

A, B, C = STORY = ["Ada lit the stove.", "She fried an egg.", "She ate it at once."]
ROW, SHUFFLED = ",".join(STORY), f"{C},{A},{B}"


@pytest.mark.parametrize(
    "text",
    [
        f",0,1,2\n0,{ROW}\n",
        f"0,1,2\n{ROW}\n",
        f"Unnamed: 0,1st,2nd,3rd\n7,{ROW}\n",
        f"job,what to do,done?\nHow to Fry an Egg,{' '.join(STORY)},1\n",
        f"what to do,done?\n{' '.join(STORY)},1\n",
        f"Main,,Rest\nfirst,then,last\n{ROW}\n",
        f"Which job is it?,What are the steps of it?,ok\nEggs,{' '.join(STORY)},1\n",
        f",0\n0,{' '.join(STORY)}\n",
        f"Anfang,Mitte (kurz),Schluß\n{ROW}\n",
        f'name,steps\nEgg,"{STORY}"\n',
    ],
)
def test_a_header_of_unknown_names_is_found_and_told(log, text):
    assert read(text, "a.csv").documents == [STORY]
    assert "--no-header" in log.text


def test_a_first_row_that_may_be_a_document_needs_the_flag():
    text = f"Wake up,Get dressed,Go out\n{ROW}\n"
    with pytest.raises(OrdoError, match=r"a\.csv:1: .* may or may not be a header; pass --header"):
        read(text, "a.csv")
    assert read(text, "a.csv", header=True).documents == [STORY]
    assert read(text, "a.csv", header=False).documents[0] == ["Wake up", "Get dressed", "Go out"]


def test_a_document_that_looks_like_a_header_drops_none_above_it():
    assert read(f"{ROW}\nText,Call\n{ROW}\n", "a.csv").documents == [STORY, ["Text", "Call"], STORY]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"s0,s1,s2,answer_0,answer_1,answer_2\n{SHUFFLED},1,2,0\n"),
        ("a.csv", f"s1,s2,s3,s4,Label 1,Label 2,Label 3,Label 4\n{SHUFFLED},,2.0,3.0,1.0,\n"),
        ("a.csv", f"s1,s2,s3,rank1,rank2,rank3\n{SHUFFLED},3,1,2\n"),
        ("a.csv", f's1,s2,s3,correct order\n{SHUFFLED},"[1, 2, 0]"\n'),
        ("a.csv", f"s1,s2,s3,answer\n{SHUFFLED},2-3-1\n"),
        ("a.csv", f"s1,s2,s3,answer\n{SHUFFLED},BCA\n"),
        ("a.jsonl", json.dumps({"sentences": [C, A, B], "goldOrder": [1, 2, 0]})),
        ("a.jsonl", json.dumps({"sentences": [C, A, B], "gold": STORY})),
        ("a.jsonl", json.dumps({"text": f"{C} {A} {B}", "positions": [2, 0, 1]})),
    ],
)
def test_an_answer_gives_the_gold_order_and_is_written_back_true(log, name, text):
    file = read(text, name)
    assert (file.documents, file.entries[0].written) == ([STORY], [C, A, B])
    assert "--answer" in log.text
    assert read(file.format([[2, 1, 0]]), name).documents == [[B, A, C]]


def test_ordos_own_corpus_is_read_in_its_gold_order(tmp_path):
    stored = Document.shuffle(STORY)
    assert stored.sentences != STORY
    write_documents(tmp_path, "test", [stored])
    assert read((tmp_path / "test.parquet").read_bytes()).documents == [STORY]


@pytest.mark.parametrize("text", [f"s1,s2,s3,shuffle\n{SHUFFLED},1 2 0", f"{SHUFFLED},1,2,0"])
def test_indices_under_no_known_name_need_the_flag(text):
    with pytest.raises(OrdoError, match="may give the sentences' true order; pass --answer"):
        read(text, "a.csv")
    found = [read(text, "a.csv", answer=x).documents[0] for x in ("order", "positions", "none")]
    assert found == [STORY, [B, C, A], [C, A, B]]


@pytest.mark.parametrize(
    "others",
    [
        {"order": [1, 2, 0], "confidence": 0.5},
        {"labels": [0, 0, 1]},
        {"label": 1},
        {"n": [1, 2, 3]},
    ],
)
def test_other_numbers_are_no_answer(others):
    assert read(json.dumps({"sentences": STORY} | others)).documents == [STORY]


def test_a_broken_answer_is_named():
    with pytest.raises(OrdoError, match=r"a\.csv:3: the answer should give each of 3"):
        read(f"s1,s2,s3,answer\n{ROW},0 1 2\n{ROW},0 1 1\n", "a.csv")
    with pytest.raises(OrdoError, match=r"a\.csv:2: the answer should"):
        read(f"s1,s2,s3,answer\n{ROW},2 4 5\n", "a.csv")


@pytest.mark.parametrize(
    "names",
    [
        "InputSentence1,InputSentence2,RandomFifthSentenceQuiz1,RandomFifthSentenceQuiz2,AnswerRightEnding",
        "sentence_1,sentence_2,ending_1,ending_2,label",
    ],
)
def test_the_right_one_of_two_endings_ends_the_story(names):
    file = read(f"{names}\n{ROW},It hatched.,1\n{A},{B},It hatched.,{C},2\n", "a.csv")
    assert file.documents == [STORY, STORY]
    assert file.format([[0, 1, 2], [2, 1, 0]]).endswith(f"{C},{B},It hatched.,{A},2\n")
    with pytest.raises(OrdoError, match="no field says which ending is right"):
        read(f"{names.rpartition(',')[0]}\n{ROW},It hatched.\n", "a.csv")


@pytest.mark.parametrize(
    "form",
    [
        "1. {}\n2. {}\n3. {}\n",
        "1) {}\n\n2) {}\n\n3) {}\n",
        "## Eggs\n- {}\n- {}\n- {}\n",
        "Step 1: {}\nStep 2: {}\nStep 3: {}\n",
        "**1.** {}\n**2.** {}\n**3.** {}\n",
        "1.\t{}\n2.\t{}\n3.\t{}\n",
        '{{"text": "Method: 1. {} 2. {} 3. {}"}}\n',
        "a) {}\tb) {}\tc) {}\n",
        "1. {} 2. {} 3. {}\n",
        '{{"text": "1. {} 2. {} 3. {}"}}\n',
        '{{"text": "Method:\\n1. {}\\n2. {}\\n3. {}"}}\n',
        '["(1) {}", "(2) {}", "(3) {}"]\n',
    ],
)
def test_list_markers_are_set_aside_and_stay_in_their_places(form):
    file = read(form.format(C, A, B))
    assert file.documents == [[C, A, B]]
    assert file.format([[1, 2, 0]]) == form.format(A, B, C)


def test_a_step_is_whole_however_many_sentences_and_lines_it_has():
    file = read(f"2. {B} {C}\n   - Salt it.\n1. {A}\n\n1. {A}\n2. {B}\n", "a.md")
    assert file.documents == [[f"{B} {C}\n   - Salt it.", A], [A, B]]
    assert file.format([[1, 0], [0, 1]]).startswith(f"1. {A}\n2. {B} {C}\n   - Salt it.\n\n")


@pytest.mark.parametrize("row", ["J. Roe came.\tK. Day left.", "3. Mai war warm.\t9. Mai nicht."])
def test_initials_and_dates_are_no_markers(row):
    assert read(row).documents == [row.split("\t")]


@pytest.mark.parametrize(
    "cell",
    [
        str(STORY).replace("', ", "'\n "),
        "|".join(STORY),
        tuple(STORY),
        f"array({STORY}, dtype=object)",
    ],
)
def test_a_cell_may_hold_a_list_as_numpy_prints_it(cell):
    assert read(f'id,sentences\n7,"{cell}"\n', "a.csv").documents == [STORY]


@pytest.mark.parametrize(
    ("text", "expected"),
    [(f"paid,StoryID,s1,s2\n1,x7,{A},{B}", "x7"), (f"x7\t{A}\t{B}", "x7"), (f"{A}\t{B}", None)],
)
def test_an_entry_knows_its_id(text, expected):
    assert read(text).entries[0].id == expected
