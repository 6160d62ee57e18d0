import polars as pl
import pytest

from ordo.concepts.sets.parsing import Row, parse_arguments
from ordo.concepts.sets.prepare import group_rows
from ordo.concepts.sets.readers import read_concept_file
from ordo.errors import OrdoError

ROWS = [
    Row(["dog", "run"], ["A dog runs, fast."]),
    Row(["ice cream", "melt"], ["Ice cream melts."]),
]


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "official.jsonl",
            '{"concept_set": "dog#run", "scene": ["A dog runs, fast."], }\n\n'
            '{"concept_set": "ice_cream#melt", "scene": ["Ice cream melts."]}',
        ),
        (
            "hub.txt",
            '{"Concepts": ["Dog", "Run"], "target": "A dog runs, fast."}\n'
            '{"concepts": ["ice cream", "melt", "melt"], "target": "Ice cream melts."}\n',
        ),
        (
            "plain.csv",
            'concepts,reference\ndog run,"A dog runs, fast."\n"ice cream, melt",Ice cream melts.\n',
        ),
        (
            "excel.csv",
            "My sets;;\r\nID;Concept Set;Sentence\r\n1;DOG#RUN;A dog runs, fast.\r\n;;\r\n"
            "2;ice cream#melt;Ice cream melts.\r\n",
        ),
        (
            "columns.tsv",
            "concept1\tconcept2\tconcept3\treference 1\treference 2\n"
            "dog\trun\t\tA dog runs, fast.\nice cream\tmelt\t\t\tIce cream melts.\n",
        ),
        (
            "pandas.csv",
            ",concepts,target\n0,\"['dog', 'run']\",\"A dog runs, fast.\"\n"
            "1,['ice cream' 'melt'],Ice cream melts.\n",
        ),
        ("excel.txt", "dog run\tA\u00a0dog runs, fast.\nice cream, melt\tIce cream melts.\n"),
        ("ids.tsv", "1\tdog run\tA dog runs, fast.\n2\tice cream, melt\tIce cream melts.\n"),
        ("bare.tsv", "dog run\tA dog runs, fast.\nice cream, melt\tIce cream melts.\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_gives_the_same_rows(tmp_path, name, text, encoding):
    assert read_concept_file(saved(tmp_path, name, text, encoding)) == ROWS


def test_line_files_go_together(tmp_path):
    concepts = saved(tmp_path, "src.txt", "dog run\nice_cream melt")
    references = saved(tmp_path, "tgt.txt", "A dog runs, fast.\r\nIce cream melts.\r\n\r\n")
    assert read_concept_file(concepts, references) == ROWS


@pytest.mark.parametrize("name", ["sets.txt", "sets.csv"])
def test_a_file_of_sets_alone_has_no_references(tmp_path, name):
    rows = read_concept_file(saved(tmp_path, name, "dog run\n\nice cream, melt\n"))
    assert rows == [Row(row.concepts, []) for row in ROWS]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"things": "dog"}', r'a.jsonl:1: needs "concepts"'),
        ("a.jsonl", '{"concepts": "dog", "scene": [1]}', "a.jsonl:1: the references should"),
        ("a.jsonl", '\n{"concepts": []}', "a.jsonl:2: no concepts"),
        ("a.csv", "concepts,reference\ndog run,A dog runs, fast.\n", "a.csv:2: 3 cells under"),
        ("a.csv", "dog,run,A dog runs on the grass.\n", "a.csv:1: cannot tell"),
        ("a.txt", " ".join(map(str, range(33))), "a.txt:1: 33 concepts"),
        ("a.txt", "dog run,A dog runs on the grass.\n", "a.txt:1: cannot tell"),
        ("a.txt", "x" * 101, "a.txt:1: a concept has over 100"),
        ("a.txt", "\n", "has no concept set"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(tmp_path, name, text, message):
    with pytest.raises(OrdoError, match=message):
        read_concept_file(saved(tmp_path, name, text))


def test_line_files_of_different_lengths_are_refused(tmp_path):
    with pytest.raises(OrdoError, match=r"has 2 lines and .* has 1"):
        read_concept_file(saved(tmp_path, "a", "dog\ncat\n"), saved(tmp_path, "b", "A dog.\n"))


def test_a_set_that_resembles_a_header_is_kept(tmp_path):
    rows = read_concept_file(saved(tmp_path, "sets.txt", "keywords, search\n"))
    assert rows == [Row(["keywords", "search"], [])]


@pytest.mark.parametrize("name", ["concept-set", "conceptSet", "Concept Set", "input_text", "x"])
@pytest.mark.parametrize("container", ["csv", "jsonl", "json", "parquet"])
def test_every_container_takes_every_spelling_of_a_key(tmp_path, container, name):
    sets, sentences = ["dog#run", "ice_cream#melt"], [row.references[0] for row in ROWS]
    frame = pl.DataFrame({"n": [1, 2], name: sets, "y" if name == "x" else "Target": sentences})
    getattr(frame, f"write_{container.replace('jsonl', 'ndjson')}")(tmp_path / f"a.{container}")
    assert read_concept_file(tmp_path / f"a.{container}") == ROWS
    assert read_concept_file((tmp_path / f"a.{container}").rename(tmp_path / "unnamed")) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        '["dog", "run"]\n["ice cream", "melt"]',
        "['dog', 'run']\n['ice cream' 'melt']",
        "{'dog', 'run'}\n('ice cream', 'melt')",
        "1. dog run\n2. 'ice cream', 'melt'",
        ",0,1\n0,dog,run\n1,ice cream,melt",
        "[dog, run]\n[ice cream, melt]",
        '[["dog", "run"], ["ice cream", "melt"]]',
        'keywords\n"dog,run"\n"ice cream,melt"',
    ],
)
def test_a_set_may_be_written_as_a_list(write, text):
    assert read_concept_file(write("a.csv" if text[0] == "," else "a.txt", text)) == [
        Row(row.concepts, []) for row in ROWS
    ]


def test_names_keep_their_capitals_and_concepts_their_tags(write):
    (row,) = read_concept_file(write("a.txt", "Priya#ice_cream_N#plant_V#Plant#UNESCO"))
    assert row.concepts == ["Priya", "ice cream_N", "plant_V", "UNESCO"]
    assert group_rows([row])[0].concepts == ["Priya", "ice cream", "plant", "UNESCO"]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "{}\n{}"),
        ("a.csv", "id,Sentence,who\n1,{},me\n2,{},me"),
        ("a.jsonl", '{{"text": "{}"}}\n{{"text": "{}"}}'),
    ],
)
def test_plain_sentences_give_their_own_sets(write, name, form):
    sentences = ["Priya planted the trees.", "It is."]
    rows = read_concept_file(write(name, form.format(*sentences)), derive=True)
    assert [sorted(row.concepts) for row in rows] == [["Priya", "plant", "tree"], []]
    assert [row.references[0] for row in rows] == sentences


def test_the_caller_can_name_the_columns_and_the_header(write):
    file = write("a.csv", "text,a,b\nNot this one.,dog run,Dogs run\n")
    assert read_concept_file(file, columns=["a", "b"]) == [Row(["dog", "run"], ["Dogs run"])]
    assert len(read_concept_file(write("a.csv", "keywords,search\n"), header=False)) == 1


@pytest.mark.parametrize("mark", [" = ", "=", " -> ", " => ", ": ", " ||| ", " - ", " | "])
@pytest.mark.parametrize("derive", [False, True])
def test_a_line_may_have_a_set_and_its_sentence(write, mark, derive):
    file = write("a.txt", f"dog run{mark}A dog runs, fast.\nice_cream, melt{mark}Ice cream melts.")
    assert read_concept_file(file, derive=derive) == ROWS


@pytest.mark.parametrize("line", ["dog run A dog runs in the park.", "dog run = dogs run"])
def test_the_words_of_a_sentence_are_not_taken_for_concepts(write, line):
    with pytest.raises(OrdoError, match="cannot tell concepts from sentences"):
        read_concept_file(write("a.txt", line))


@pytest.mark.parametrize(
    "arguments",
    [
        ["C#", "1,000", "ice cream"],
        ["C#,", "1,000,", "ice", "cream"],
        ["C#, 1,000, ice cream"],
        ["C# 1,000 ice_cream"],
        ["C#;1,000;ice cream"],
    ],
)
def test_a_mark_inside_a_concept_separates_nothing(arguments):
    assert parse_arguments(arguments) == ["C#", "1,000", "ice cream"]
