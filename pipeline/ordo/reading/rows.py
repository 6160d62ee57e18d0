"""Rows of CSV and TSV files, as people and spreadsheets save them."""

import csv
import io
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from ordo.errors import OrdoError
from ordo.reading.dialects import Dialect, sniff
from ordo.reading.text import Readable, read_lines

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

TITLE_ROWS = 10
"""How many rows may stand above a header."""

logger = logging.getLogger(__name__)


def read_rows(path: Readable, dialect: Dialect | None = None) -> Iterator[Row]:
    """Stream the rows that hold anything, with their cells stripped and no empty ones last."""
    for number, written in read_written_rows(path, dialect or sniff(path)):
        cells = [cell.strip() for cell in written]
        while not cells[-1]:
            cells.pop()
        yield number, cells


def read_written_rows(path: Readable, dialect: Dialect) -> Iterator[Row]:
    """Stream the rows that hold anything, with every cell and its spaces."""
    lines = islice(read_lines(path), dialect.declared, None)
    if dialect.quoted:
        rows = _unquote(path, lines, dialect)
    else:
        rows = ((number, line.split(dialect.separator)) for number, line in lines)
    return (row for row in rows if any(map(str.strip, row[1])))


def format_row(cells: Sequence[str], dialect: Dialect) -> str:
    """One row, with its line ending."""
    if not dialect.quoted:
        return dialect.separator.join(cells) + "\n"
    text = io.StringIO()
    csv.writer(text, delimiter=dialect.separator, lineterminator="\n").writerow(cells)
    return text.getvalue()


def column_name(cell: str) -> str:
    """A header's cell in one spelling: `Concept Set` and `concept-set` give `concept_set`."""
    return "_".join(re.findall(r"[^\W_]+", cell.casefold()))


def find_columns(header: Sequence[str], wanted: Mapping[str, Collection[str]]) -> dict[str, int]:
    """Where each wanted column is, under the first of its names that the header has."""
    names = [column_name(cell) for cell in header]
    found = {}
    for key, choices in wanted.items():
        if places := [names.index(name) for name in map(column_name, choices) if name in names]:
            found[key] = places[0]
    return found


def split_header(
    path: Readable, rows: Iterable[Row], is_header: Callable[[list[str]], object]
) -> tuple[list[str] | None, Iterator[Row]]:
    """The header, if there is one near the top, and the rows below it.

    Rows above the header are a title. A header that comes again, as it does in files that were
    joined, is passed over.
    """
    rows = iter(rows)
    top = list(islice(rows, TITLE_ROWS + 1))
    for index, (number, header) in enumerate(top):
        if is_header(header):
            if index:
                logger.warning("%s:%d: the header; passed over %d above it", path, number, index)
            return header, (row for row in chain(top[index + 1 :], rows) if row[1] != header)
    return None, chain(top, rows)


def _unquote(path: Readable, lines: Iterator[tuple[int, str]], dialect: Dialect) -> Iterator[Row]:
    reader = csv.reader(
        (line + "\n" for _, line in lines),
        delimiter=dialect.separator,
        skipinitialspace=dialect.separator not in "\t ",
        strict=True,
    )
    number = first = 1 + dialect.declared
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error:
        raise OrdoError(
            f"{path}:{number}: a quoted cell does not end at a separator; "
            'close it, and write each " inside it as ""'
        ) from None
