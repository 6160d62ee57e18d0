import pytest

from ordo.concepts.sets.parsing import Row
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
            '{"concept_set": "dog_N#run_V", "scene": ["A dog runs, fast."], }\n\n'
            '{"concept_set": "ice_cream#melt", "scene": ["Ice cream melts."]}',
        ),
        (
            "hub.txt",
            '{"Concepts": ["Dog", "run"], "target": "A dog runs, fast."}\n'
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
        ("a.jsonl", '{"words": "dog"}', r'a.jsonl:1: needs "concepts"'),
        ("a.jsonl", '{"concepts": "dog", "scene": [1]}', "a.jsonl:1: the references should"),
        ("a.jsonl", '\n{"concepts": []}', "a.jsonl:2: no concepts"),
        ("a.csv", "concepts,reference\ndog run,A dog runs, fast.\n", "a.csv:2: more cells"),
        ("a.csv", "dog,run,A dog runs on the grass.\n", "a.csv:1: cannot tell"),
        ("a.txt", " ".join(map(str, range(33))), "a.txt:1: 33 concepts"),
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
