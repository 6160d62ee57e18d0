"""TSV and CSV: a document a row or a sentence a row, with a header or without."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ordo.errors import OrdoError
from ordo.reading.dialects import Dialect, sniff
from ordo.reading.rows import Row, format_row, read_written_rows
from ordo.reading.text import Readable
from ordo.sentences.corpora.entries import DocumentFile
from ordo.sentences.corpora.forms.fields import to_entries
from ordo.sentences.corpora.forms.headers import bare_layout, count_titles, find_header
from ordo.sentences.corpora.forms.layouts import Layout
from ordo.sentences.corpora.prose import ends_sentence

_NO_SEPARATOR = "\x1f"


def read_spreadsheet(path: Readable, prose: bool | None, columns: Sequence[str]) -> DocumentFile:
    dialect = sniff(path)
    rows = list(read_written_rows(path, dialect))
    if not rows:
        return DocumentFile(path, [])
    head = f"sep={dialect.separator}\n" if dialect.declared else ""
    if header := find_header(path, rows, columns):
        titles, layout = header
        names = rows[titles][1]
        if len(names) == 1 and any(len(cells) > 1 for _, cells in rows):
            # A spreadsheet that separates by `;` leaves commas bare, and one column shows no `;`.
            dialect = replace(dialect, separator=_NO_SEPARATOR)
            rows = list(read_written_rows(path, dialect))
        top, body = rows[: titles + 1], [row for row in rows[titles + 1 :] if row[1] != names]
        layout = _fit(path, body, len(names), layout, dialect)
    else:
        titles = count_titles(rows)
        top, body = rows[:titles], rows[titles:]
        _refuse_cut_sentences(path, body, dialect)
        layout = bare_layout(path, body, max(len(cells) for _, cells in body), prose)
        names = ["id"] * layout.text[0]

    def write(rows: Sequence[Sequence[str]]) -> str:
        return "".join(format_row(cells, dialect) for cells in rows)

    head += write([cells for _, cells in top])
    if titles and not header:
        head += "\n"
    records = [(number, cells + [""] * (len(names) - len(cells))) for number, cells in body]
    entries = to_entries(path, records, [name.strip() for name in names], layout, write)
    return DocumentFile(path, entries, head, title_rows=titles)


def _fit(path: Readable, body: list[Row], width: int, layout: Layout, dialect: Dialect) -> Layout:
    """Between tabs, sentences may run on past the last named column. Elsewhere that is a slip."""
    for number, cells in body:
        if any(map(str.strip, cells[width:])):
            if dialect.separator == "\t" and len(layout.text) > 1 and layout.text[-1] == width - 1:
                widest = max(len(cells) for _, cells in body)
                return Layout([*layout.text, *range(width, widest)])
            raise OrdoError(
                f"{path}:{number}: {len(cells)} cells under a header of {width}; put quotation "
                f"marks around each cell that holds {dialect.separator!r}, or name every column"
            )
    return layout


def _refuse_cut_sentences(path: Readable, body: list[Row], dialect: Dialect) -> None:
    """With no header to count cells by, a bare comma in a sentence would cut it unseen."""
    mark = dialect.separator
    if mark == "\t" or any(mark in cell for _, cells in body for cell in cells):
        return
    for number, cells in body:
        for left, right in pairwise(cell.strip() for cell in cells):
            opened = left[:1].isupper() and not ends_sentence(left)
            if opened and right[:1].islower() and any(map(ends_sentence, cells)):
                raise OrdoError(
                    f"{path}:{number}: the {mark!r} after {left[-30:]!r} seems to be inside a "
                    "sentence; put quotation marks around the sentence, or separate by tabs"
                )
