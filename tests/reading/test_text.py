import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.errors import OrdoError
from ordo.reading.text import MAX_LINE, File, extension, lines_of, read_lines

LINES = [(1, "Zoë paid €3 for “tea”."), (2, ""), (3, "It was cold.")]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def lines(content):
    return list(File(Path("stdin"), content).lines())


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_and_line_ending_gives_the_same_lines(write, encoding, ending):
    content = ending.join(line for _, line in LINES).encode(encoding)
    assert list(read_lines(write("a.txt", content))) == LINES
    assert list(read_lines(write("unnamed", gzip.compress(content)))) == LINES
    assert lines(content) == LINES


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("今天天气很好。", "gbk"), ("今日は晴れです。", "cp932"), ("오늘은 날씨가 좋다.", "cp949")],
)
def test_what_east_asian_windows_saves_is_read_with_a_warning(log, text, encoding):
    assert lines(text.encode(encoding)) == [(1, text)]
    assert "not UTF-8" in log.text


def test_a_pipe_that_opens_in_ascii_goes_on_in_utf_8():
    assert File(Path("stdin"), b"It was cold.\n").encoding == "utf-8"


def test_only_line_endings_end_a_line():
    text = "a\u2028b\x0cc\x85d 你好 👩\u200d🔬"
    assert lines(text.encode()) == [(1, text)]


@pytest.mark.parametrize("text", ["é\né", "A.\tB.", "0 1 2", "€5;£3\n...!!!???", "😀\t🎉"])
def test_utf_8_that_looks_like_noise_is_still_utf_8(text):
    assert "\n".join(line for _, line in lines(text.encode())) == text


def test_utf_8_is_never_outranked_by_windows_1252():
    text = "def f(x):  # a->b ==> {c}; <d> |e| $f ~g ^h\n" * 200 + "It\u2019s here.\n"
    assert File(Path("a"), text.encode()).exact == text


@given(st.text("a \r\né\u2028", min_size=1, max_size=20), st.sampled_from(["", "\ufeff"]))
def test_lines_know_their_offsets_and_endings(text, mark):
    file = File(Path("a"), (mark + text).encode())
    assert file.mark + "".join(line.source for line in file.exact_lines()) == file.exact
    assert all(file.exact.startswith(line.source, line.start) for line in file.exact_lines())
    assert [line[2:] for line in lines_of(text)] == [line[2:] for line in file.exact_lines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("filler", ["It was cold.\n", "Zoë paid €3 for tea.\n"])
def test_a_long_file_is_decoded_to_its_end(log, encoding, filler):
    text = filler * 100_000 + "It was Zoë who paid."
    assert lines(text.encode(encoding))[-1] == (100_001, "It was Zoë who paid.")
    assert ("Windows-1252" in log.text) == (encoding == "cp1252")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_is_refused_by_its_unpacked_size(write, monkeypatch, pack):
    monkeypatch.setattr("ordo.reading.text.MAX_BYTES", 2_000_000)
    File.at(write("a", pack(b"a\n" * 1_000_000)))
    with pytest.raises(OrdoError, match="a holds over 2 MB"):
        File.at(write("a", pack(b"a\n" * 1_000_001)))


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        pytest.param(b"fine\nbin\0ary\n", "stdin:2: a NUL byte", id="binary"),
        pytest.param("Привет, мир.".encode("cp1251"), "unknown text encoding", id="cyrillic"),
        pytest.param(gzip.compress(b"line\n" * 99)[:-9], "gzip data is cut short", id="gzip"),
        pytest.param(b"a\n" + b"x" * (MAX_LINE + 1), "stdin:2: over 1,000,000", id="long"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, fault):
    with pytest.raises(OrdoError, match=fault):
        lines(content)


def test_a_line_at_the_limit_is_read():
    assert [len(line) for _, line in lines(b"x" * MAX_LINE + b"\ny")] == [MAX_LINE, 1]


def test_the_extension_is_seen_through_gzip_and_capitals():
    names = ["a.TSV", "a.b.csv.GZ", "a.gz"]
    assert [extension(Path(name)) for name in names] == [".tsv", ".csv", ""]
