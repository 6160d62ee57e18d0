import gzip

import pytest

from ordo.errors import OrdoError
from ordo.reading.text import MAX_LINE, Piped, extension, read_json_lines, read_lines

LINES = [(1, "Zoë paid €3 for “tea”."), (2, ""), (3, "It was cold.")]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_and_line_ending_gives_the_same_lines(write, encoding, ending):
    content = ending.join(line for _, line in LINES).encode(encoding)
    assert list(read_lines(write("a.txt", content))) == LINES
    assert list(read_lines(write("unnamed", gzip.compress(content)))) == LINES
    assert list(read_lines(Piped(content))) == LINES


def test_only_line_endings_end_a_line():
    text = "a\u2028b\x0cc\x85d 你好 👩\u200d🔬"
    assert list(read_lines(Piped(text.encode()))) == [(1, text)]


def test_files_of_two_encodings_joined_are_read_with_one_warning(write, log):
    content = "é\n".encode() + "è\nà\n".encode("cp1252") + "ü\n".encode("utf-8-sig")
    assert [line for _, line in read_lines(write("a.txt", content))] == ["é", "è", "à", "ü"]
    (warning,) = log.messages
    assert warning.endswith("a.txt:2: not UTF-8, so read as Windows-1252")


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        pytest.param(b"fine\nbin\0ary\n", "stdin:2: a NUL byte", id="binary"),
        pytest.param("Привет, мир.".encode("cp1251"), "unknown text encoding", id="cyrillic"),
        pytest.param("今天天气很好。".encode("gbk"), "unknown text encoding", id="chinese"),
        pytest.param(gzip.compress(b"line\n" * 99)[:-9], "gzip data is cut short", id="gzip"),
        pytest.param(b"a\n" + b"x" * (MAX_LINE + 1), "stdin:2: over 1,000,000", id="long"),
        pytest.param(b"```tsv\na\tb\n```\n", "stdin:1: a Markdown code fence", id="fence"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, fault):
    with pytest.raises(OrdoError, match=fault):
        list(read_lines(Piped(content)))


def test_a_line_at_the_limit_is_read():
    assert [len(line) for _, line in read_lines(Piped(b"x" * MAX_LINE + b"\ny"))] == [MAX_LINE, 1]


def test_json_lines_may_have_capitals_blank_lines_and_commongens_last_comma():
    content = b'{"Scene": "A, }"}\n\n{"scene": "\\ud83d\\ude00", }\n'
    assert list(read_json_lines(Piped(content))) == [(1, {"scene": "A, }"}), (3, {"scene": "😀"})]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (b'{"a": ', "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"a": "\\ud83d"}', "half a character"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
    ],
)
def test_a_bad_json_line_is_named(line, fault):
    with pytest.raises(OrdoError, match=f"stdin:2: .*{fault}"):
        list(read_json_lines(Piped(b"{}\n" + line)))


def test_the_extension_is_seen_through_gzip_and_capitals():
    names = ["a.TSV", "a.b.csv.GZ", "a.gz"]
    assert [extension(Piped(b"", name)) for name in names] == [".tsv", ".csv", ""]
