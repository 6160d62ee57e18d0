"""Rows of CSV and TSV files, as people and spreadsheets save them."""

import csv
import logging
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import filled, share
from ordo.reading.spans import Span, Syntax
from ordo.reading.text import MAX_LINE, File, Line, extension

SAMPLE = 200
"""Guesses about a file look at this many of its first rows, so they hold as it grows."""

PREAMBLE = re.compile(
    r'(?i)"?sep=(?P<excel>.)"?[,;\t]*\n|#separator:(?P<anki>\w+|.).*\n(?:#[a-z ]+:.*\n)*'
)
"""It matches the lines in which Excel or Anki names the separator."""

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_QUOTED = r'[^"]*(?:""[^"]*)*'
_QUOTED_CHARACTER = re.compile(r'(?s)""|\r\n|.')

csv.field_size_limit(MAX_LINE)
logger = logging.getLogger(__name__)


class NumberedRow(NamedTuple):
    """A row's cells, with the line that it starts on."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Dialect(Syntax):
    """How a table separates and quotes its cells."""

    separator: str = ","
    quoted: bool = True
    """Whether quotation marks are CSV quoting. If not, they are text."""
    preamble: int = 0
    """How many lines at the top declare the dialect, and are no rows."""

    def read(self, file: File) -> Iterator[NumberedRow]:
        """Stream the rows that hold anything, with every cell and its spaces."""
        rows = self.read_exactly(file)
        return (NumberedRow(lines[0].number, cells) for lines, cells in rows if cells)

    def read_exactly(self, file: File) -> Iterator[tuple[list[Line], list[str]]]:
        """Stream each row's lines and cells. A blank row, or a line of the preamble, has none."""
        unread = file.exact_lines()
        yield from (([line], []) for line in islice(unread, self.preamble))
        to_read_again = deque[Line]()
        row_lines: list[Line] = []

        def lines() -> Iterator[str]:
            while line := to_read_again.popleft() if to_read_again else next(unread, None):
                row_lines.append(line)
                yield line.text + "\n"

        while True:
            try:
                for cells in csv.reader(
                    lines(),
                    delimiter=self.separator,
                    quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                    skipinitialspace=self._skips_spaces,
                    strict=True,
                ):
                    yield row_lines.copy(), cells if any(map(str.strip, cells)) else []
                    row_lines.clear()
                return
            except csv.Error:
                fault = "a quoted cell does not end at a separator"
                cure = 'close it, and write each " inside it as ""'
                file.bad(OrdoError(f"{file}:{row_lines[0].number}: {fault}; {cure}"))
                # The open cell ran over these lines, which may be sound rows.
                to_read_again.extendleft(reversed(row_lines[1:]))
                row_lines.clear()

    @property
    def _skips_spaces(self) -> bool:
        return self.quoted and self.separator not in "\t "

    def split(self, source: str) -> list[Span]:
        separator = re.escape(self.separator)
        spaces = " *" if self._skips_spaces else ""
        cell = f'"{_QUOTED}"|[^{separator}]*' if self.quoted else f"[^{separator}]*"
        cells = re.finditer(f"{spaces}({cell}){separator}", source + self.separator)
        return [cell.span(1) for cell in cells]

    def spell(self, data: Any, like: str) -> str:
        text = "" if data is None else str(data)
        needs_quotes = like.startswith('"') or {self.separator, '"', "\n"} & set(text)
        if not (self.quoted and needs_quotes):
            return text
        text = text.replace("\n", "\r\n") if "\r\n" in like else text
        return '"' + text.replace('"', '""') + '"'

    def offset(self, source: str, index: int) -> int:
        if not (self.quoted and source.startswith('"')):
            return index
        return next(islice(_QUOTED_CHARACTER.finditer(source, 1), index, None)).start()


def sniff(file: File) -> Dialect:
    """Find a table's dialect. csv.Sniffer would take the commas and quotes of prose for its own."""
    sample = file.start
    preamble_lines = 0
    separator = ""
    if preamble := PREAMBLE.match(sample):
        sample = sample[preamble.end() :]
        preamble_lines = preamble[0].count("\n")
        name = preamble["excel"] or preamble["anki"]
        separator = _SEPARATORS.get(name.lower(), name[:1])
    separator = separator or _find_separator(sample, extension(file.path))
    if '"' not in sample:  # Look further down, for the first lines that have quotation marks.
        lines = (line for number, line in file.ahead.lines() if number > preamble_lines)
        from_first_quote = islice(dropwhile(lambda line: '"' not in line, lines), SAMPLE)
        sample += "\n".join(line[: MAX_LINE // 100] for line in from_first_quote)
    return Dialect(separator, _is_quoted(file, sample, separator), preamble_lines)


def _quoted_cell(separators: str) -> re.Pattern[str]:
    """Make a pattern for a cell in quotation marks, which may hold anything, even line breaks."""
    inside = f"[^{re.escape(separators)}\n]"
    return re.compile(f'(?<!{inside}) *"({_QUOTED})"(?!{inside})')


def _find_separator(sample: str, suffix: str) -> str:
    has_tabs = any("\t" in line.strip() for line in sample.split("\n")[:SAMPLE])
    is_named_tsv = suffix in (".tsv", ".tab")
    masked = _quoted_cell(",;|\t").sub("x", sample).split("\n")[:SAMPLE]
    lines = [line for line in masked if line.strip(",;|\t ")]
    if (has_tabs and is_named_tsv) or share(lambda line: "\t" in line.strip(), lines) >= 0.5:
        return "\t"

    def count_unspaced(mark: str) -> int:
        """Count the lines that have no space after the mark, as prose always has one."""
        return sum(bool(re.search(rf"{re.escape(mark)}\S", line)) for line in lines)

    def count_regular(mark: str) -> int:
        """Count the most lines that have the mark equally often."""
        return max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)

    # A tie goes to the mark that follows sentences, and then the rarer: `dog;1,5` has a number.
    marks = sorted(";|,", key=lambda mark: -sum(line.count(f".{mark}") for line in lines))
    for count in [count_unspaced] if is_named_tsv else [count_unspaced, count_regular]:
        best = max(marks, key=count)
        if count(best) >= len(lines) / 2:
            return best
    if is_named_tsv or (has_tabs and suffix != ".csv"):
        return "\t"
    return max(",;", key=count_unspaced)


def _is_quoted(file: File, sample: str, separator: str) -> bool:
    """Tell whether a CSV writer made the quotation marks.

    A writer wraps each cell that holds a quotation mark, so one bare mark shows that none wrote
    the file. Between tabs, where most files have no quoting, a wrapped cell is a line of dialogue
    unless there is a sign of a writer: doubled marks, a line break in a cell, every cell wrapped,
    or just those with a comma.
    """
    wrapped = _quoted_cell(separator).findall(sample)
    masked = _quoted_cell(separator).sub("\0", sample)
    # A sample of a long file may end inside a cell.
    has_bare_mark = '"' in (masked if len(sample) < MAX_LINE else masked.rpartition('"')[0])
    has_doubled_marks = any('""' in cell for cell in wrapped)
    has_escapes = has_doubled_marks or any("\n" in cell and "\t" not in cell for cell in wrapped)
    wraps_separator = any(separator in cell for cell in wrapped)
    if separator != "\t":
        return not has_bare_mark or has_escapes or wraps_separator
    if has_bare_mark and has_doubled_marks:
        logger.warning(
            "%s: some cells look like CSV quoting, but other quotation marks are bare, so all are "
            "kept as text; quote the whole file or none of it",
            file,
        )
    if has_bare_mark or not wrapped:
        return False
    if has_escapes:
        return True

    # Rows of one cell don't count, since nothing wraps a title that was typed in later.
    rows = [line.split("\t") for line in masked.split("\n")]
    rows = [cells for cells in rows if len(filled(cells)) > 1]
    if wraps_separator:  # Speech that runs over two cells looks so too, but leaves its row short.
        tab_counts = {line.count("\t") for line in sample.split("\n") if "\t" in line.strip()}
        return len(set(map(len, rows))) == 1 and len(tab_counts) > 1
    unwrapped = [cell for cells in rows for cell in filled(cells) if cell != "\0"]
    wraps_just_commas = all("," in cell for cell in wrapped) and "," not in "".join(unwrapped)
    return wraps_just_commas or all(re.fullmatch(r"[-+]?[\d.,]+", cell) for cell in unwrapped)
