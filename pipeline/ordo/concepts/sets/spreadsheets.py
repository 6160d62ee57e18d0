"""Concept sets in CSV and TSV, with a header or without."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ordo.concepts.sets.parsing import CONCEPT_KEYS, REFERENCE_KEYS, Row
from ordo.errors import OrdoError
from ordo.reading.dialects import sniff
from ordo.reading.rows import column_name, read_rows, split_header
from ordo.reading.text import Readable

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def table_rows(path: Readable) -> Iterator[Row]:
    dialect = sniff(path)
    header, rows = split_header(path, read_rows(path, dialect), _is_header)
    if header is None:
        yield from (_bare_row(cells, f"{path}:{number}") for number, cells in rows)
        return
    concepts, references = (_columns(header, keys) for keys in (CONCEPT_KEYS, REFERENCE_KEYS))
    for number, cells in rows:
        place = f"{path}:{number}"
        if len(header) == 1:
            cells = [dialect.separator.join(cells)]
        elif len(cells) > len(header):
            raise OrdoError(
                f"{place}: more cells than the header has; "
                f"put a cell with `{dialect.separator}` in quotation marks"
            )
        given, sentences = (
            [item for column in columns if column < len(cells) for item in _items(cells[column])]
            for columns in (concepts, references)
        )
        one_cell = len(concepts) == len(given) == 1
        yield Row.parse(given[0] if one_cell else given, sentences, place)


def _bare_row(cells: list[str], place: str) -> Row:
    """With no header: a set and then its sentences, or a concept in each cell."""
    rest = [cell for cell in cells[1:] if cell]
    if any(len(cell.split()) > 3 or (" " in cell and cell[-1] in ".!?") for cell in rest):
        if min(len(cell.split()) for cell in rest) > 1:
            return Row.parse(cells[0], rest, place)
        raise OrdoError(
            f"{place}: cannot tell concepts from sentences; "
            "start the file with a header that names `concepts` and `reference`"
        )
    return Row.parse(cells if rest else cells[0], [], place)


def opens_a_table(line: str) -> bool:
    """In a text file, `keywords, search` is a set and `keywords, sentence` is a header."""
    cells = re.split(r"[,;]", line)
    named = _is_header(cells) and (len(cells) == 1 or _columns(cells, REFERENCE_KEYS))
    return "\t" in line or bool(named)


def _is_header(cells: list[str]) -> bool:
    # `source` and `concept` may be concepts themselves, so alone they make no header.
    if {"concepts", "concept_set", "concept_1", "keywords"} & set(map(_numbered, cells)):
        return True
    return bool(_columns(cells, CONCEPT_KEYS) and _columns(cells, REFERENCE_KEYS))


def _numbered(cell: str) -> str:
    return re.sub(r"_?(\d+)$", r"_\1", column_name(cell))


def _columns(header: list[str], keys: Sequence[str]) -> list[int]:
    """The columns under the first of `keys` that the header has, numbered or not."""
    names = [re.sub(r"_\d+$", "", _numbered(cell)) for cell in header]
    key = next((key for key in keys if key in names), None)
    return [column for column, name in enumerate(names) if name == key]


def _items(cell: str) -> list[str]:
    """A cell's text, or the items of a list that pandas or JSON wrote into it."""
    if re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", cell, re.DOTALL):
        # NumPy separates items with spaces, which Python would read as one string.
        with suppress(ValueError, SyntaxError):
            return [str(ast.literal_eval(item)) for item in _QUOTED.findall(cell)]
    return [cell]
