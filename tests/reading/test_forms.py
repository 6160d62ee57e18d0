import gzip
import io
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import ipc

from ordo.errors import OrdoError
from ordo.reading.forms import ARROW, JSON, MARKDOWN, TABLE, TEXT, form_named, form_of
from ordo.reading.records import read_records
from ordo.reading.text import File


def records(content, name="stdin", **options):
    content = content.encode() if isinstance(content, str) else content
    return list(read_records(File(Path(name), content), lambda _: False, **options).stream)


@pytest.mark.parametrize(
    ("name", "text", "form"),
    [
        ("a.txt", '{"text": "A."}\n', JSON),
        ("a.txt", "A a.\tB b.\n", TABLE),
        ("a.txt", "# Notes\nA a.\n", TEXT),
        ("stdin", "# Notes\nA a.\n", MARKDOWN),
        ("stdin", "{% if a %}\nA a.\n{% endif %}\n", MARKDOWN),
        ("a.md", "<html>\nA a.\tB b.\n", MARKDOWN),
        ("a.csv", "text\n.. note:: A a.\n", TABLE),
    ],
)
def test_the_form_is_told_by_the_name_and_the_start(name, text, form):
    assert form_of(File(Path(name), text.encode())) is form


def test_a_name_stands_for_a_form_through_gzip():
    assert [form_named(Path(x)) for x in ("a.JSONL.gz", "a.arrow", "a")] == [JSON, ARROW, None]


@pytest.mark.parametrize("new", [ipc.new_stream, ipc.new_file])
def test_arrow_is_read_in_both_of_its_formats(new):
    table = pa.table({"id": [1, 2, 3], "sentences": [["A."], ["B."], None]})
    with new(data := io.BytesIO(), table.schema) as writer:
        writer.write_table(table, max_chunksize=2)
    for content in (data.getvalue(), gzip.compress(data.getvalue())):
        assert [record.data for record in records(content)] == table.to_pylist()
    with pytest.raises(OrdoError, match="Arrow data is cut short"):
        records(data.getvalue()[:-30])


def test_ankis_preamble_names_the_separator_and_is_no_row():
    rows = records("#separator:semicolon\n#html:true\nweary;very, very tired\n", "a.txt")
    assert [(row.line, row.values) for row in rows] == [(3, ["weary", "very, very tired"])]


def test_a_column_is_found_by_its_name_or_else_by_its_number():
    [row] = records("b,1,c\nx,y,z\n", "a.csv", header=True)
    assert row.find(["C", "1", "3"]) == [2, 1, 2]
    with pytest.raises(OrdoError, match="no header has the columns 4"):
        row.find(["4"])
