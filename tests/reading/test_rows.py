import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ordo.errors import OrdoError
from ordo.reading.cells import filled
from ordo.reading.rows import sniff
from ordo.reading.text import File

TABLE = [
    ["id", "first", "second"],
    ["1", 'She said "no, thanks".', "He left; she stayed."],
    ["2", "It cost 1,000 euros.", "Two lines\nin one cell."],
]


def numbered_rows(text, name="stdin"):
    file = File(Path(name), text.encode())
    return list(sniff(file).read(file))


def cells(text, name="stdin"):
    return [filled(row) for _, row in numbered_rows(text, name)]


def saved(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "stdin"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_quoting_gives_the_same_cells(name, quoting, separator):
    assert cells(saved(TABLE, delimiter=separator, quoting=quoting), name) == TABLE


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("sep=;\na;b c\nd;e\n", "a.csv"),
        ('"sep=:"\na:b c\nd:e\n', "a.csv"),
        ("a,b c,,\n,,,\n\n \nd,e,,\n,,,\n", "a.csv"),
        ("a\tb c\t\t\nd\te\t\n", "a.tsv"),
        ('a, "b c"\nd, e\n', "a.csv"),
        ("a ; b c\nd ; e\n", "a.csv"),
        ("\ufeffa\tb c\r\nd\te", "a.csv"),
    ],
)
def test_what_spreadsheets_add_is_taken_off(text, name):
    assert cells(text, name) == [["a", "b c"], ["d", "e"]]


def test_a_decimal_comma_is_not_a_separator():
    assert cells("dog;pet;1,5\ncat;pet;0,5\n") == [["dog", "pet", "1,5"], ["cat", "pet", "0,5"]]


def test_the_commas_of_prose_are_not_separators_in_a_tsv():
    assert cells("Well, yes.\nNo, no.\n", "a.tsv") == [["Well, yes."], ["No, no."]]


@pytest.mark.parametrize(
    "rows",
    [
        [['"Come in."', "She did."], ["He sat.", "He ate."]],
        [['"Come in.', 'Sit down."', "She did."], ["He sat.", "He ate.", "He left."]],
        [['"Hi," he said.', "She is 5'4\"."], ['"Bye."', "Done."]],
        [['"Never closed.', "Next."], ["Another.", "Row."]],
        [["/r/IsA", '{"weight": 1.0, "text": "a \\"b\\""}']],
    ],
)
def test_quotation_marks_that_no_writer_made_are_text(rows):
    assert cells("".join("\t".join(row) + "\n" for row in rows), "a.tsv") == rows


def test_bare_quotation_marks_are_text_between_semicolons_too():
    assert cells('"Hi" he said.;Fine.\n"Bye.";Done.\n', "a.csv") == [
        ['"Hi" he said.', "Fine."],
        ['"Bye."', "Done."],
    ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('"Well, yes."\tGood.\n', [["Well, yes.", "Good."]]),
        ('1\t"Yes."\t"Good."\n', [["1", "Yes.", "Good."]]),
        ('"a\tb"\tc\nd\te\n', [["a\tb", "c"], ["d", "e"]]),
    ],
)
def test_signs_of_a_writer_make_quotation_marks_quoting(text, rows):
    assert cells(text, "a.tsv") == rows


def test_one_sign_far_down_decides_for_the_whole_file():
    rows = [["Plain.", "Plain."]] * 100_000 + [['Say "hi".', "Plain."]]
    assert cells(saved(rows, delimiter="\t"), "a.tsv") == rows


def test_a_file_that_is_quoted_only_in_part_is_kept_as_text_with_a_warning(log):
    rows = [['He said "no".', "Fine."], ['"She said ""yes""."', "Good."]]
    assert cells("".join("\t".join(row) + "\n" for row in rows), "a.tsv") == rows
    assert log.messages[0].startswith("a.tsv: some cells look like CSV quoting")


def test_a_row_has_the_number_of_its_first_line():
    rows = numbered_rows('sep=,\na,"b\n\nc"\n\nd,e\n')
    assert rows == [(2, ["a", "b\n\nc"]), (6, ["d", "e"])]


def test_an_unclosed_quote_is_named_and_swallows_no_rows():
    with pytest.raises(OrdoError, match=r"a\.csv:2: a quoted cell does not end"):
        cells('a,"b, c"\nd,"e\nf,g\n', "a.csv")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.text('ab ,;"\né', max_size=6), min_size=3, max_size=3), max_size=5),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_and_written_back(body, separator):
    rows = [["x", "y", "z"], *([f"<{cell}>" for cell in row] for row in body)]
    text = saved(rows, delimiter=separator, lineterminator="\n")
    file = File(Path("a.tsv" if separator == "\t" else "a.csv"), text.encode())
    assert [row for _, row in sniff(file).read(file)] == rows
    dialect = sniff(file)
    for lines, row in dialect.read_exactly(file):
        source = "".join(line.source for line in lines).removesuffix("\n")
        assert [source[a:b] for a, b in dialect.split(source)] == [
            dialect.spell(x, "") for x in row
        ]
