"""Rows of CSV and TSV files, as people and spreadsheets save them."""

import csv
import logging
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.cells import filled, share
from ordo.reading.spans import Span, Syntax
from ordo.reading.text import MAX_LINE, File, Line, extension

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

SAMPLE = 200
"""Guesses about a file look at this many of its first rows, so they hold as it grows."""

PREAMBLE = re.compile(
    r'(?i)"?sep=(?P<excel>.)"?[,;\t]*\n|#separator:(?P<anki>\w+|.).*\n(?:#[a-z ]+:.*\n)*'
)
"""The lines in which Excel or Anki names the separator."""

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_QUOTED = r'[^"]*(?:""[^"]*)*'
_QUOTED_CHARACTER = re.compile(r'(?s)""|\r\n|.')

csv.field_size_limit(MAX_LINE)
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dialect(Syntax):
    separator: str = ","
    quoted: bool = True
    """Whether quotation marks are CSV quoting. If not, they are text."""
    preamble: int = 0
    """How many lines at the top declare the dialect, and are no rows."""

    def read(self, file: File) -> Iterator[Row]:
        """Stream the rows that hold anything, with every cell and its spaces."""
        return ((lines[0].number, cells) for lines, cells in self.read_exactly(file) if cells)

    def read_exactly(self, file: File) -> Iterator[tuple[list[Line], list[str]]]:
        """Stream each row's lines and cells. A blank row, or a line of the preamble, has none."""
        source = file.exact_lines()
        yield from (([line], []) for line in islice(source, self.preamble))
        again = deque[Line]()
        taken: list[Line] = []

        def lines() -> Iterator[str]:
            while line := again.popleft() if again else next(source, None):
                taken.append(line)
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
                    yield taken.copy(), cells if any(map(str.strip, cells)) else []
                    taken.clear()
                return
            except csv.Error:
                fault = "a quoted cell does not end at a separator"
                cure = 'close it, and write each " inside it as ""'
                file.bad(OrdoError(f"{file}:{taken[0].number}: {fault}; {cure}"))
                # The open cell ran over these lines, which may be sound rows.
                again.extendleft(reversed(taken[1:]))
                taken.clear()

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
    """csv.Sniffer takes the commas and quotation marks of prose for the file's own."""
    declared = PREAMBLE.match(file.start)
    preamble = declared[0].count("\n") if declared else 0
    sample = file.start[declared.end() if declared else 0 :]
    name = (declared and (declared["excel"] or declared["anki"])) or ""
    mark = _SEPARATORS.get(name.lower(), name[:1]) or _separator(sample, extension(file.path))
    if '"' not in sample:
        later = (line for number, line in file.ahead.lines() if number > preamble)
        quoted = islice(dropwhile(lambda line: '"' not in line, later), SAMPLE)
        sample += "\n".join(line[: MAX_LINE // 100] for line in quoted)
    return Dialect(mark, _is_quoted(file, sample, mark), preamble)


def _cell(marks: str) -> re.Pattern[str]:
    """A cell that is wrapped in quotation marks. It may hold anything, line breaks included."""
    inside = f"[^{re.escape(marks)}\n]"
    return re.compile(f'(?<!{inside}) *"({_QUOTED})"(?!{inside})')


def _separator(sample: str, suffix: str) -> str:
    tabbed = any("\t" in line.strip() for line in sample.split("\n")[:SAMPLE])
    named = suffix in (".tsv", ".tab")
    masked = _cell(",;|\t").sub("x", sample).split("\n")[:SAMPLE]
    lines = [line for line in masked if line.strip(",;|\t ")]
    if (tabbed and named) or share(lambda line: "\t" in line.strip(), lines) >= 0.5:
        return "\t"

    def tight(mark: str) -> int:
        """Lines with the mark before something other than a space, as prose never has it."""
        return sum(bool(re.search(rf"{re.escape(mark)}\S", line)) for line in lines)

    def regular(mark: str) -> int:
        return max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)

    # A tie goes to the mark that follows sentences, and then the rarer: `dog;1,5` has a number.
    marks = sorted(";|,", key=lambda mark: -sum(line.count(f".{mark}") for line in lines))
    for evidence in (tight,) if named else (tight, regular):
        if evidence(best := max(marks, key=evidence)) >= len(lines) / 2:
            return best
    return "\t" if named or (tabbed and suffix != ".csv") else max(",;", key=tight)


def _is_quoted(file: File, sample: str, separator: str) -> bool:
    """Whether a CSV writer made the quotation marks.

    A writer wraps each cell that holds a mark, so one bare mark shows that none wrote the file.
    Between tabs, where most files have no quoting, a wrapped cell is a line of dialogue unless
    there is a sign of a writer: doubled marks, a line break in a cell, every cell wrapped, or
    just those with a comma.
    """
    wrapped, masked = _cell(separator).findall(sample), _cell(separator).sub("\0", sample)
    # The sample may end inside a cell.
    bare = '"' in (masked if len(sample) < MAX_LINE else masked.rpartition('"')[0])
    sign = any('""' in cell or ("\n" in cell and "\t" not in cell) for cell in wrapped)
    holds_separator = any(separator in cell for cell in wrapped)
    if separator != "\t":
        return not bare or sign or holds_separator
    if bare and any('""' in cell for cell in wrapped):
        logger.warning(
            "%s: some cells look like CSV quoting, but other quotation marks are bare, so all are "
            "kept as text; quote the whole file or none of it",
            file,
        )
    if bare or sign or not wrapped:
        return sign and not bare
    # Nothing wraps a title that was typed in later.
    rows = [row for line in masked.split("\n") if len(filled(row := line.split("\t"))) > 1]
    if holds_separator:  # Speech that runs over two cells looks so too, but leaves its row short.
        widths = {line.count("\t") for line in sample.split("\n") if "\t" in line.strip()}
        return len(set(map(len, rows))) == 1 and len(widths) > 1
    others = [cell for row in rows for cell in filled(row) if cell != "\0"]
    just_commas = all("," in cell for cell in wrapped) and "," not in "".join(others)
    return just_commas or all(re.fullmatch(r"[-+]?[\d.,]+", cell) for cell in others)
