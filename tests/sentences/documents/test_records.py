"""A record changes only in its sentences, and in what belongs to each of them."""

import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.reading.text import File
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import ReadingSettings

A, B, C = STORY = ["Ada lit the stove.", "She fried an egg.", "She ate it at once."]


def read(content, name, **flags):
    """Read as `ordo order` does, which guesses no answer."""
    content = content.encode() if isinstance(content, str) else content
    return read_document_file(File(Path(name), content), ReadingSettings(**flags), guess=False)


def turned(content, name):
    file = read(content, name)
    return file.format([range(len(entry.written))[::-1] for entry in file.entries])


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.csv", '\ufeff"id","text"\r\n"007","{} {}"\r\n\r\n'),
        ("a.csv", 'id , text , n\n 1, "{}\r\n{}", "a ""b"""'),
        ("a.csv", "s1;s2;s3;note\n{};{}\n;;;\ns1;s2;s3;note\n"),
        ("a.jsonl", '{{"n":1e400,"m": 1.10,"e":"\\u00e9\\/",  "text":"{} {}", "n2": -0}}\r\n\r\n'),
        ("a.jsonl", '{{"id": 1, "id": 2, "sentences": [ "{}",\t"{}" ], }}'),
        ("a.json", '\ufeff{{\n\t"v": 1.0,\n\t"data": [\n\t\t{{"text": "{} {}"}}\n\t]\n}}\n\n'),
        ("a.csv", "id,sentences\n1,\"['{}'\n '{}']\"\n"),
    ],
)
def test_every_other_character_stays(name, form):
    assert turned(form.format(B, A), name) == form.format(A, B)


def test_a_sentence_keeps_its_escapes_and_its_quotes():
    assert turned('["B \\u00e9.", "A é."]', "a.jsonl") == '["A é.", "B \\u00e9."]'
    assert turned('{"text": "B \\u00e9. A a."}', "a.jsonl") == '{"text": "A a. B \\u00e9."}'
    assert turned('s1,s2\n"B, b.",A a.\n', "a.csv") == 's1,s2\nA a.,"B, b."\n'


def test_parquets_numbers_come_back_as_strict_json():
    table = pa.table({"text": [f"{A} {B}"], "x": [float("nan")], "y": [[float("inf")]]})
    pq.write_table(table, data := io.BytesIO())
    record = json.loads(turned(data.getvalue(), "a.parquet"), parse_constant=pytest.fail)
    assert record == {"text": f"{B} {A}", "x": None, "y": [float("inf")]}


def test_a_paragraph_break_stays_and_parts_a_sentence_with_no_full_stop_from_the_next():
    record = json.loads(turned(json.dumps({"text": f"{A} {B}\n\nIt was good"}), "a.jsonl"))
    assert record["text"] == f"It was good\n\n{B} {A}"


@given(st.permutations(range(4)), st.sampled_from(["rank", "labels", "scores", "positions"]))
def test_lists_with_an_item_for_each_sentence_move_with_it(order, name):
    def record(indices):
        return {
            "sentences": [f"Step {index} is done." for index in indices],
            name: [[3, 1, 2, 0][index] for index in indices],
            "meta": {"sources": [{"url": index} for index in indices], "tags": ["a", "b"]},
        }

    file = read(json.dumps(record(range(4))), "a.jsonl")
    assert file.documents == [record(range(4))["sentences"]]
    assert file.format([order]) == json.dumps(record(order))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.jsonl", '{"sentences": ["B.", "", "A."], "n": [1.0, 2, 1e400], "m": [1, 2]}',
                    '{"sentences": ["A.", "", "B."], "n": [1e400, 2, 1.0], "m": [2, 1]}'),
        ("a.csv", "sentences,n,who\n\"['B.', 'A.']\",[0.5 1.],\"[None, 'x']\"\n",
                  "sentences,n,who\n\"['A.', 'B.']\",[1. 0.5],\"['x', None]\"\n"),
        ("a.csv", "sentences,n\nB.|A.,2|1\n", "sentences,n\nA.|B.,1|2\n"),
        ("a.csv", "s1,s1_by,s2,s2_by,score1,score2,note1\nB.,Bo,A.,Al,2,1,x\n",
                  "s1,s1_by,s2,s2_by,score1,score2,note1\nA.,Al,B.,Bo,1,2,x\n"),
        ("a.jsonl", '{"sentences":[{"text":"B.","order":2},{"text":"A.","order":1}],"n":[2,1]}',
                    '{"sentences":[{"text":"B.","order":1},{"text":"A.","order":2}],"n":[2,1]}'),
    ],
)  # fmt: skip
def test_what_belongs_to_a_sentence_moves_with_it_in_any_spelling(name, before, after):
    assert turned(before, name) == after


def test_a_list_whose_length_fits_by_chance_stays():
    records = [{"sentences": STORY[:size], "tags": ["x", "y"]} for size in (2, 3, 3)]
    records.append({"text": f"{A} {B}", "tags": ["x", "y"]})
    records.append({"sentences": [B, A], "gold": [A, B]})
    lines = turned("".join(json.dumps(record) + "\n" for record in records), "a.jsonl")
    for record, line in zip(records, lines.splitlines(), strict=True):
        assert list(json.loads(line).values())[1] == list(record.values())[1]


def test_an_inserted_sentence_has_a_null_in_the_other_lists():
    [entry] = read(json.dumps({"sentences": [A, C], "n": [1, 3]}), "a.jsonl").entries
    assert json.loads(entry.inserting(B, 1)) == {"sentences": STORY, "n": [1, None, 3]}


def test_an_inserted_sentence_is_quoted_if_it_must_be():
    [entry] = read(f"id,text\n1,{A} {C}\n", "a.csv").entries
    assert entry.inserting('Oh, "no".', 1) == f'1,"{A} Oh, ""no"". {C}"\n'


def test_only_a_name_that_says_so_or_the_flag_makes_an_answer():
    def gold(name, **flags):
        record = {"sentences": [C, A, B], name: [1, 2, 0]}
        return read(json.dumps(record), "a.jsonl", **flags).documents[0]

    assert gold("labels") == gold("order") == gold("answer", answer="none") == [C, A, B]
    assert gold("answer") == gold("gold_order") == gold("labels", answer="order") == STORY
