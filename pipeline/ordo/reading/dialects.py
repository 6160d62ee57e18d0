"""Work out how a file of rows was saved: its separator, and whether quotation marks are text."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ordo.reading.text import MAX_LINE, Readable, extension, read_lines

_SAMPLE_LINES = 200
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_WRAPPED = r'"[^"]*(?:""[^"]*)*"'
_NUMBER = re.compile(r"[-+]?[\d.,]+")

csv.field_size_limit(MAX_LINE)
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool
    """Whether quotation marks are CSV quoting. If not, they are text."""
    declared: bool = False
    """Whether the first line is Excel's `sep=`."""


def sniff(path: Readable, separator: str | None = None) -> Dialect:
    """The dialect of a file. Give the `separator` if the format fixes it."""
    sample = [line for _, line in islice(read_lines(path, quiet=True), _SAMPLE_LINES)]
    declared = _DECLARATION.fullmatch(sample[0]) if sample else None
    if declared:
        separator = declared[1]
    separator = separator or _separator(sample, extension(path))
    return Dialect(separator, _is_quoted(path, separator, bool(declared)), bool(declared))


def _separator(sample: list[str], suffix: str) -> str:
    tabbed = sum("\t" in line.strip() for line in sample)
    if tabbed and suffix in (".tsv", ".tab"):
        return "\t"
    # A cell that is wrapped in quotation marks may hold anything, line breaks included.
    masked = re.sub(rf"(?<![^,;|\t\n]) ?{_WRAPPED}(?![^,;|\t\n])", "x", "\n".join(sample))
    lines = [line for line in masked.split("\n") if line.strip(",;|\t ")]
    if sum("\t" in line.strip() for line in lines) >= len(lines) / 2:
        return "\t"

    def tight(mark: str) -> int:
        """Lines with the mark before something other than a space, as prose never has it."""
        return sum(bool(re.search(rf"{re.escape(mark)}[^\s]", line)) for line in lines)

    def regular(mark: str) -> int:
        widths = Counter(line.count(mark) for line in lines if mark in line)
        return max(widths.values(), default=0)

    # A tie goes to the rarer mark: `dog;animal;1,5` has a decimal comma.
    for evidence in (tight,) if suffix in (".tsv", ".tab") else (tight, regular):
        if evidence(best := max(";|,", key=evidence)) >= len(lines) / 2:
            return best
    if suffix in (".tsv", ".tab") or (tabbed and suffix != ".csv"):
        return "\t"
    return max(",;", key=tight)


def _is_quoted(path: Readable, separator: str, declared: bool) -> bool:
    """Whether a CSV writer made the file's quotation marks.

    A writer wraps each cell that holds a mark, so one bare mark shows that none wrote the file.
    Between tabs, where most files have no quoting, a wrapped cell is a line of dialogue unless
    there is a sign of a writer: doubled marks, a line break in a cell, every cell wrapped, or
    just those with a comma.
    """
    tabs = separator == "\t"
    if not any('"' in line for _, line in read_lines(path, quiet=True)):
        return not tabs
    sign = bare = wrapped_separator = False
    every_cell = comma_cells = True
    widths = set()
    for cells in islice(_raw_records(path, separator), declared, None):
        if cells is None:
            if tabs:
                _warn_if_mixed(path)
                return False
            bare = True
            continue
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) > 1:
            widths.add(len(cells))
        for cell in filled:
            if wrapped := '"' in cell:
                inside = cell.strip()[1:-1]
                wrapped_separator |= separator in inside
                sign |= '""' in inside or ("\n" in inside and "\t" not in inside)
            if len(filled) > 1 or wrapped:  # Nothing wraps a title that was typed in later.
                every_cell &= wrapped or bool(_NUMBER.fullmatch(cell))
                comma_cells &= wrapped == ("," in cell)
    if not tabs:
        return not bare or sign or wrapped_separator
    # Speech that runs over two cells looks like a wrapped tab, but leaves its row short.
    if wrapped_separator and not sign:
        return len(widths) == 1 and _is_ragged(path)
    return sign or every_cell or comma_cells


def _raw_records(path: Readable, separator: str) -> Iterator[list[str] | None]:
    """Each record's cells with their quoting still on, or None where a mark is bare."""
    mark = re.escape(separator)
    cell = re.compile(rf'( *{_WRAPPED}|[^"\n{mark}]*){mark}')
    record = re.compile(f"(?:{cell.pattern})*+")
    lines: list[str] = []
    size = marks = 0
    for _, line in read_lines(path, quiet=True):
        lines.append(line)
        size, marks = size + len(line) + 1, marks + line.count('"')
        if marks % 2 == 0 or size > MAX_LINE:
            text = "\n".join(lines) + separator
            yield cell.findall(text) if record.fullmatch(text) else None
            lines, size, marks = [], 0, 0
    if lines:
        yield None


def _warn_if_mixed(path: Readable) -> None:
    for number, line in read_lines(path, quiet=True):
        cells = line.split("\t") if '""' in line else []
        if any('""' in cell[1:-1] and re.fullmatch(_WRAPPED, cell) for cell in cells):
            logger.warning(
                "%s:%d: this looks like CSV quoting, but other quotation marks are bare, so all "
                "are kept as text; quote the whole file or none of it",
                path,
                number,
            )
            return


def _is_ragged(path: Readable) -> bool:
    lines = (line for _, line in read_lines(path, quiet=True))
    return len({line.count("\t") for line in lines if "\t" in line.strip()}) > 1
