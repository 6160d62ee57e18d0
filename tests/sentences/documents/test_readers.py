import csv
import gzip
import io
import json
import os
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.cli.documents import read_documents
from ordo.errors import OrdoError
from ordo.reading.records import MAX_JSON
from ordo.reading.spans import splice
from ordo.reading.text import File
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import MAX_SENTENCES, ReadingSettings

DOCUMENTS = [
    ["Zoë met Dr. Ames at noon.", 'She said "hello, doctor" twice.', "He paid €3.50; she left."],
    ["It rained all through the night.", "By morning, the lane was a river."],
]
PROSE = [" ".join(document) for document in DOCUMENTS]
NUMBERED = [["ID", "Title", "Sentence 1", "SENTENCE_2", "sentence3"]]
NUMBERED += [[index, "A day out", *document] for index, document in enumerate(DOCUMENTS)]
LONG = [[f"d{d}", p, s] for d, document in enumerate(DOCUMENTS) for p, s in enumerate(document)]


def table(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def json_lines(records):
    return lines(json.dumps(record, ensure_ascii=False) for record in records)


def read(text, name="stdin", **options):
    content = text.encode() if isinstance(text, str) else text
    return read_document_file(File(Path(name), content), ReadingSettings(**options))


TSV = lines("\t".join(document) for document in DOCUMENTS)
FORMS = {
    "plain.tsv": TSV,
    "quoted.tsv": table(DOCUMENTS, "\t"),
    "ids.tsv": lines(f"doc-{i}\t" + "\t".join(d) for i, d in enumerate(DOCUMENTS)),
    "id-and-prose.tsv": lines(f"{i}\t{text}" for i, text in enumerate(PROSE)),
    "short-header.tsv": "s1\ts2\n" + TSV,
    "marked.tsv": lines(" <eos> ".join(document) for document in DOCUMENTS),
    "tabs.txt": TSV,
    "bare.csv": table(DOCUMENTS),
    "all-quoted.csv": table(DOCUMENTS, quoting=csv.QUOTE_ALL),
    "numbered.csv": table(NUMBERED),
    "semicolons.csv": table(NUMBERED, ";"),
    "declared.csv": "sep=;\n" + table(NUMBERED, ";"),
    "own-names.csv": table([["key", "title", "intro", "middle", "end"], *NUMBERED[1:]]),
    "prose.csv": table([["id", "Abstract"], *enumerate(PROSE)]),
    "one-column.csv": table([["text"], *([text] for text in PROSE)], ";"),
    "json-cell.csv": table([["id", "sentences"], *enumerate(map(json.dumps, DOCUMENTS))]),
    "pandas-cell.csv": table([["", "sentences"], *enumerate(map(repr, DOCUMENTS))]),
    "long.csv": table([["doc_id", "position", "sentence"], *LONG]),
    "lists.jsonl": json_lines({"id": 7, "Sentences": document} for document in DOCUMENTS),
    "bare.jsonl": json_lines(DOCUMENTS),
    "prose.jsonl": json_lines({"text": text} for text in PROSE),
    "numbered.jsonl": json_lines(dict(zip(NUMBERED[0], r, strict=False)) for r in NUMBERED[1:]),
    "long.jsonl": json_lines({"doc_id": d, "sentence": s} for d, _, s in LONG),
    "array.json": json.dumps([{"sentences": document} for document in DOCUMENTS], indent=1),
    "array.jsonl": json.dumps(DOCUMENTS),
    "under-key.json": json.dumps({"v": 1, "result": {"data": [{"text": x} for x in PROSE]}}),
    "by-id.json": json.dumps({f"d{n}": {"text": x} for n, x in enumerate(PROSE)}, indent=1),
    "lists-by-id.json": json.dumps(dict(enumerate(DOCUMENTS))),
    "objects.jsonl": json_lines(
        {"sentences": [{"id": f"s{n}", "text": x} for n, x in enumerate(each)]}
        for each in DOCUMENTS
    ),
    "titled.txt": "\n".join(f"Part {n}\n\n{text}\n" for n, text in enumerate(PROSE)),
    "titled-lines.txt": "\n".join(lines(["A Day", *each]) for each in DOCUMENTS),
    "underlined.txt": "\n".join(f"A Day\n=====\n{textwrap.fill(x, 28)}\n" for x in PROSE),
    "article.md": f"# A day\n\n{PROSE[0]}\n\n```\nb.\na.\n```\n\n> {PROSE[1]}\n",
    "lines.txt": "\n".join(map(lines, DOCUMENTS)),
    "paragraphs.txt": lines(PROSE),
    "spaced.txt": "\n\n".join(PROSE),
    "wrapped.txt": "\n\n".join(textwrap.fill(text, 28) for text in PROSE),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_documents_however_it_is_saved(name, tmp_path):
    windows = FORMS[name].replace("\n", "\r\n")
    for content in (
        windows.encode("utf-8-sig"),
        windows.encode("utf-16"),
        windows.encode("cp1252"),
    ):
        (tmp_path / name).write_bytes(content)
        assert read_documents(tmp_path / name).documents == DOCUMENTS
    assert read(gzip.compress(FORMS[name].encode()), f"{name}.gz".upper()).documents == DOCUMENTS


@pytest.mark.parametrize("name", sorted(FORMS.keys() - {"one-column.csv"}))
def test_the_form_of_piped_text_is_told_from_its_content(name):
    assert read(FORMS[name]).documents == DOCUMENTS


WORDS = ["tea", "Zoë", "1,5", "so, so", "a; b", '"hi"', "it's", "9", "[x]", "a|b", "\\", "雨", "id"]
SENTENCES = st.lists(st.sampled_from(WORDS), max_size=4).map(lambda x: f"We saw {' '.join(x)} go.")
WRITERS = {
    "a.tsv": lambda documents: table(documents, "\t"),
    "b.csv": lambda documents: table(documents, quoting=csv.QUOTE_ALL),
    "c.csv": lambda documents: table([["s1", "s2", "s3", "s4"], *documents], ";"),
    "d.csv": lambda documents: table([["", 0, 1, 2, 3], *([7, *each] for each in documents)]),
    "e.csv": lambda documents: table([["id", "sentences"], *enumerate(map(repr, documents))]),
    "f.csv": lambda x: table([["doc", "sentence"], *((n, s) for n, d in enumerate(x) for s in d)]),
    "g.jsonl": lambda documents: json_lines({"sentences": each} for each in documents),
    "h.jsonl": lambda documents: json_lines({"text": " ".join(each)} for each in documents),
    "i.json": json.dumps,
    "j.txt": lambda documents: "\n".join(map(lines, documents)),
    "k.txt": lambda documents: lines(map(" <eos> ".join, documents)),
    "l.md": lambda x: "\n".join(lines(f"{n}. {s}" for n, s in enumerate(d, 1)) for d in x),
}


@given(
    st.lists(st.lists(SENTENCES, min_size=2, max_size=4), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_documents_written_in_any_form_come_back_unchanged(documents, encoding, ending):
    for name, write in WRITERS.items():
        file = read(write(documents).replace("\n", ending).encode(encoding), name)
        assert file.documents == documents, name
        turned = file.format([range(len(each))[::-1] for each in documents])
        assert read(turned, name).documents == [each[::-1] for each in documents], name


@pytest.mark.parametrize("name", FORMS)
def test_every_form_is_written_back_in_a_new_order(name):
    text = read(FORMS[name], name).format([[2, 0, 1], [1, 0]])
    (a, b, c), (d, e) = DOCUMENTS
    assert read(text, name).documents == [[c, a, b], [e, d]]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.tsv", ' B  b. \t"A," a.\t\n😀\n', '"A," a.\t B  b. \t\n😀\n'),
        ("a.tsv", '"B ""b""."\tA a.\n', 'A a.\t"B ""b""."\n'),
        ("a.tsv", "Stories\n\n7\tB b.\tA a.\n", "Stories\n\n7\tA a.\tB b.\n"),
        ("a.txt", "B b. \n\tA a.\n\n\n你好\n", "\tA a.\nB b. \n\n\n你好\n"),
        ("a.txt", "他走了。她来了。\n", "她来了。他走了。\n"),
        (
            "a.csv",
            'sep=;\nMy list;;;\nS2;Note;S1;id\n"A; a.";ok;B, b.;1\n;none;;2\n',
            'sep=;\nMy list;;;\nS2;Note;S1;id\nB, b.;ok;"A; a.";1\n;none;;2\n',
        ),
        (
            "a.csv",
            "doc,order,sentence,who\nx,2,A a.,Al\nx,1,B b.,Bo\n",
            "doc,order,sentence,who\nx,1,A a.,Al\nx,2,B b.,Bo\n",
        ),
        (
            "a.jsonl",
            '{"ID": 1, "Sentences": [" B\\n", "", "é"], "tags": {"a": null}}\n',
            '{"ID": 1, "Sentences": ["é", "", " B\\n"], "tags": {"a": null}}\n',
        ),
    ],
)
def test_ordering_moves_the_sentences_and_changes_nothing_else(name, before, after):
    file = read(before, name)
    assert file.format([range(len(document))[::-1] for document in file.documents]) == after


def test_an_entry_has_its_line_its_exact_text_and_its_other_fields():
    (entry,) = read("id\ttitle\ts1\ts2\n\n7\tRain\t A a. \tA a.\n").entries
    assert (entry.line, entry.fields) == (3, {"id": "7", "title": "Rain"})
    assert (entry.written, entry.sentences) == ([" A a. ", "A a."], ["A a.", "A a."])


def test_an_order_that_would_lose_a_sentence_is_refused():
    with pytest.raises(ValueError, match="permutation"):
        read(TSV).format([[0, 0, 1], [0, 1]])


@pytest.mark.parametrize(
    ("text", "name", "documents"),
    [
        ("Alone, again.\n", "a.tsv", [["Alone, again."]]),
        ("Alone, again.\n", "stdin", [["Alone, again."]]),
        ("One.\nTwo.\nA.\tB.\nThree.\n", "a.tsv", [["One."], ["Two."], ["A.", "B."], ["Three."]]),
        ("🎉\nA a.\tB b.\n", "a.tsv", [["🎉"], ["A a.", "B b."]]),
        ("1\t2\n2\t1\n", "a.tsv", [["1", "2"], ["2", "1"]]),
        ("s1\ts2\ns2\ts1\n", "a.tsv", [["s1", "s2"], ["s2", "s1"]]),
        ("S1.\tS2.\n", "a.tsv", [["S1.", "S2."]]),
        ("boil water\tadd tea\n", "stdin", [["boil water", "add tea"]]),
        ("boil water\nadd tea\nwait\n", "a.txt", [["boil water", "add tea", "wait"]]),
        ("[1] He came.\n{She} left.\n", "stdin", [["[1] He came.", "{She} left."]]),
        ("Stop. Look.\nThen cross.\n", "a.txt", [["Stop. Look.", "Then cross."]]),
        ("Go. Run.\nSit. Eat.\n\nUp. Out.\nIn. Down.\n", "a.txt", None),
    ],
)
def test_documents_that_look_like_something_else_are_left_alone(text, name, documents):
    blocks = [block.splitlines() for block in text.split("\n\n")]
    assert read(text, name).documents == (documents or blocks)


def test_a_letters_paragraphs_are_prose_though_most_have_one_sentence():
    letter = "Dear Bob,\n\nIt was late. She slept.\n\nI am well.\n\nWrite soon.\n"
    assert ["It was late.", "She slept."] in read(letter, "a.txt").documents
    assert ["It was late. She slept."] in read(letter, "a.txt", form="lines").documents


def test_the_caller_can_say_whether_text_is_prose():
    text = "Stop here. Look left.\nGo on. Walk fast.\n"
    assert read(text, form="lines").documents == [text.splitlines()]
    assert read("Stop here. Go.\nWait.\n", form="prose").documents == [
        ["Stop here.", "Go."],
        ["Wait."],
    ]


def test_the_caller_can_name_the_columns():
    text = "text,b,a\nNot this.,Second.,First. Still first.\n"
    assert read(text, columns=["A", "b"]).documents == [["First. Still first.", "Second."]]
    assert read(text, columns=["a"]).documents == [["First.", "Still first."]]
    with pytest.raises(OrdoError, match="no header has the columns c"):
        read(text, columns=["c"])


@pytest.mark.parametrize(
    ("top", "count"),
    [
        ("Stories\n", 1),
        ("Story\t\t\n\t\t\n", 1),
        ("# Exported: today\n# By: me\n", 2),
        ("Exported\t2024-01-02\nOwner\tMe\n\n", 2),
    ],
)
@pytest.mark.parametrize("name", ["plain.tsv", "short-header.tsv"])
def test_title_rows_are_counted_and_not_read(top, count, name):
    file = read(top + FORMS[name], name)
    assert (file.documents, file.dropped) == (DOCUMENTS, {"title row": count})


def test_a_paragraph_that_lacks_its_last_full_stop_does_not_undo_the_titles():
    file = read(FORMS["titled.txt"].removesuffix(".\n"), "a.txt")
    assert (list(map(len, file.documents)), file.dropped) == ([3, 2], {"title row": 2})


def test_joined_files_may_repeat_their_header():
    assert read(FORMS["numbered.csv"] * 2, "a.csv").documents == DOCUMENTS * 2


def test_records_with_no_text_are_counted():
    records = [{"sentences": value} for value in ([], None, [" "], ["A."])]
    file = read(json_lines(records), "a.jsonl")
    assert (file.documents, file.dropped) == ([["A."]], {"no text": 3})
    assert file.format([[0]]) == json_lines(records)


@pytest.mark.parametrize(
    "column", [{"sentences": DOCUMENTS}, {"Text": PROSE}], ids=["list", "prose"]
)
def test_parquet_is_read_and_written_back_as_json_lines(column, tmp_path):
    pq.write_table(pa.table({"id": [1, 2], **column}), path := tmp_path / "data")
    file = read_documents(path)
    assert file.documents == DOCUMENTS
    records = map(json.loads, file.format([[0, 1, 2], [0, 1]]).splitlines())
    assert list(records) == pq.read_table(path).to_pylist()
    assert read(gzip.compress(path.read_bytes())).documents == DOCUMENTS
    with pytest.raises(OrdoError, match="Parquet data is cut short"):
        read(path.read_bytes()[:-9])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_named_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(TSV.encode(),), daemon=True).start()
    assert read_documents(pipe).documents == DOCUMENTS


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("a.tsv", "\n\t\n", " holds no documents"),
        ("a.json", "", " holds no documents"),
        ("a.csv", "id,sentence1,sentence2\n", " holds no documents"),
        ("a.csv", "id\n1\n2\n", ":2: cannot tell which columns"),
        ("a.csv", "sentence\nA a.\nB b.\n", ":2: cannot tell which columns"),
        ("a.csv", "s1,s2\nA.,B.\nWell, yes.,No.\n", ":3: 3 cells under a header of 2"),
        ("a.csv", "A a.,B b.\nAfter that, he left.,No.\n", ":2: the ',' after 'After that'"),
        ("a.csv", "doc,sentence\n1,A a.\n,B b.\n", ":3: no document id"),
        ("a.csv", "doc,order,sentence\n1,nan,A a.\n", ":2: the sentence's position"),
        ("a.jsonl", '{"text": "A."}\n{"text": \n', ":2: not JSON"),
        ("a.jsonl", '{"id": 1, "words": []}\n', r":1: cannot tell .* \(id, words\)"),
        ("a.jsonl", '{"sentences": ["A.", 2]}\n', ":1: a sentence should be text, not 2"),
        ("a.jsonl", '{"sentences": {"a": 1}}\n', ":1: expected text or a list"),
        ("a.json", '[\n["A."],\n["B."\n', r":\d: not JSON"),
        ("a.json", '[["\\ud83d"]]', ":1: a .u escape is half a character"),
        ("a.json", '{"annotations": [[{"text": "a"}]]}', ": its annotations are not"),
        ("a.txt", "```tsv\na\tb\n```\n", ":1: a Markdown code fence"),
        (
            "a.txt",
            "Title   : Tides\nAbstract   :\n  We count.\n",
            " looks like an NSF award; pass --form nsf",
        ),
        ("a.md", "# A\n\nA a.\0 B b.", ":3: a NUL byte"),
        ("a.xlsx", "PK\x03\x04", " is an office file"),
        pytest.param("a.txt", "It rained. " * 20_000, ":1: a paragraph of over", id="paragraph"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_its_line_and_cause(write, name, text, fault):
    with pytest.raises(OrdoError, match=rf"{name}{fault}.*\Z"):
        read_documents(write(name, text))


@pytest.mark.parametrize("join", ["\t".join, "\n".join, " ".join, " <eos> ".join, json.dumps])
def test_the_limit_on_sentences_holds_in_every_form(join):
    sentences = [f"Step {index} is done." for index in range(MAX_SENTENCES + 1)]
    assert read(join(sentences[:-1])).documents == [sentences[:-1]]
    with pytest.raises(OrdoError, match="stdin:1: a document of 501 sentences, over the limit"):
        read(join(sentences))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.tsv", 'A "a".\t' * 501 + "\n" + "A a.\tB b.\n" * 200_000),
        ("a.jsonl", json_lines([["A a."] * 501] + [["A a."]] * 200_000)),
        ("a.csv", "doc,sentence\n" + '1,"A a."\n' * 300_000),
        ("a.txt", "A a.\n" * 400_000),
    ],
    ids=lambda value: value[:7],
)
def test_a_document_over_the_limit_is_refused_before_the_rest_is_read(name, start):
    with pytest.raises(OrdoError, match=rf"{name}:\d: .*500"):
        read(start + "x" * 1_000_001, name)


def test_one_json_value_and_parquet_have_limits_on_their_size(monkeypatch, tmp_path):
    with pytest.raises(OrdoError, match="holds over 50 MB; save it as JSON lines"):
        read(b"[" + b" " * MAX_JSON, "a.json")
    monkeypatch.setattr("ordo.reading.columnar.MAX_BYTES", 1_000_000)
    for column in (["A a. " * 1000] * 300, [["A"] * 200_000]):
        pq.write_table(pa.table({"text": column}), tmp_path / "a")
        with pytest.raises(OrdoError, match="unpacks to over 1 MB"):
            read_documents(tmp_path / "a", ReadingSettings(columns=["text", "text"]))


def test_the_settings_and_readers_import_no_heavy_library():
    script = (
        "import sys, ordo.sentences.corpora.prepare, ordo.sources.reach\n"
        "print(*{'torch', 'spacy', 'polars', 'transformers', 'huggingface_hub'} & {*sys.modules})"
    )
    source = Path(__file__).parents[3] / "pipeline"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=source).strip() == b""


@pytest.mark.parametrize("name", FORMS)
def test_several_orders_and_an_inserted_sentence_come_back_in_the_form(name):
    file = read(FORMS[name], name)
    (a, b, c), (d, e) = DOCUMENTS
    first, second = file.entries
    texts = [[first.render([0, 1, 2]), first.render([2, 1, 0], 1)], [second.render([0, 1])]]
    assert read(file.with_documents(texts), name).documents == [[a, b, c], [c, b, a], [d, e]]
    if name == "numbered.jsonl":
        with pytest.raises(OrdoError, match="no column is free"):
            second.inserting("It was new.", 1)
        return
    texts = [[first.render([0, 1, 2])], [second.inserting("It was new.", 1)]]
    assert read(file.with_documents(texts), name).documents == [[a, b, c], [d, "It was new.", e]]


@pytest.mark.parametrize("name", FORMS)
def test_each_sentence_is_found_in_its_file(name):
    file = read(FORMS[name].replace("\n", "\r\n"), name)
    for entry in file.entries:
        for index, sentence in enumerate(entry.sentences):
            source = file.file.exact[slice(*entry.holder.span(index))]
            spelled = (
                sentence,
                json.dumps(sentence)[1:-1],
                json.dumps(sentence, ensure_ascii=False)[1:-1],
            )
            assert " ".join(source.replace('""', '"').split()) in (
                *spelled,
                spelled[1].replace('\\"', '"'),
            )


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_file_comes_back_byte_for_byte_and_splicing_gives_what_printing_does(name, mark, ending):
    text = mark + (FORMS[name] + "\n\n").replace("\n", ending)
    file = read(text, name)
    assert file.format([[0, 1, 2], [0, 1]]) == text
    first, second = file.entries
    changes = first.changes([2, 0, 1]) | second.changes([1, 0])
    assert splice(text, changes) == file.format([[2, 0, 1], [1, 0]])


def test_sentence_objects_move_whole_and_their_answer_stays_true():
    objects = [{"id": "x", "text": "B b."}, {"id": "y", "text": "A a."}]
    file = read(json.dumps({"sentences": objects, "answer": ["y", "x"]}))
    assert file.documents == [["A a.", "B b."]]
    assert json.loads(file.format([[1, 0]])) == {"sentences": objects[::-1], "answer": ["y", "x"]}
    assert json.loads(file.format([[0, 1]]))["answer"] == ["x", "y"]


@pytest.mark.parametrize(
    ("name", "text", "turned"),
    [
        ("a.txt", "B b.\n\nA a.\n", "A a.\n\nB b.\n"),
        ("a.csv", "id,sentence\n1,B b.\n2,A a.\n", "id,sentence\n2,A a.\n1,B b.\n"),
    ],
)
def test_documents_of_one_sentence_name_the_flag_that_joins_them(write, log, name, text, turned):
    read_documents(write(name, text))
    assert "--form one-document" in log.text
    assert read(text, name, form="one-document").format([[1, 0]]) == turned


@pytest.mark.parametrize("form", ["{}", '{{"text": "{}"}}', "# Title\n\n{}"])
def test_the_caller_can_add_abbreviations(form):
    file = read(form.format("We saw Oak Twp. Hall. It shut."), abbreviations=["Twp"])
    assert file.documents == [["We saw Oak Twp. Hall.", "It shut."]]
