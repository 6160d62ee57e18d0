"""Rows of CSV and TSV files, as people and spreadsheets save them."""

import csv
import io
import logging
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice

from ordo.errors import OrdoError
from ordo.reading.cells import filled, share
from ordo.reading.text import MAX_LINE, File, extension

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

SAMPLE = 200
"""Guesses about a file look at this many of its first rows, so they hold as it grows."""

PREAMBLE = re.compile(
    r'(?i)"?sep=(?P<excel>.)"?[,;\t]*\n|#separator:(?P<anki>\w+|.).*\n(?:#[a-z ]+:.*\n)*'
)
"""The lines in which Excel or Anki names the separator."""

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_WRAPPED = r' *"([^"]*(?:""[^"]*)*)"'

csv.field_size_limit(MAX_LINE)
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool
    """Whether quotation marks are CSV quoting. If not, they are text."""
    declaration: str = ""
    """Excel's `sep=` line."""

    def read(self, file: File) -> Iterator[Row]:
        """Stream the rows that hold anything, with every cell and its spaces."""
        source, again = file.lines(), deque[tuple[int, str]]()
        taken: list[tuple[int, str]] = []

        def lines() -> Iterator[str]:
            while pair := again.popleft() if again else next(source, None):
                if pair[0] > bool(self.declaration):
                    taken.append(pair)
                    yield pair[1] + "\n"

        while True:
            try:
                for cells in csv.reader(
                    lines(),
                    delimiter=self.separator,
                    quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                    skipinitialspace=self.quoted and self.separator not in "\t ",
                    strict=True,
                ):
                    if any(map(str.strip, cells)):
                        yield taken[0][0], cells
                    taken.clear()
                return
            except csv.Error:
                fault = "a quoted cell does not end at a separator"
                cure = 'close it, and write each " inside it as ""'
                file.bad(OrdoError(f"{file}:{taken[0][0]}: {fault}; {cure}"))
                # The open cell ran over these lines, which may be sound rows.
                again.extendleft(reversed(taken[1:]))
                taken.clear()

    def write(self, cells: Sequence[str]) -> str:
        if not self.quoted:
            return self.separator.join(cells) + "\n"
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator="\n").writerow(cells)
        return text.getvalue()


def sniff(file: File) -> Dialect:
    """csv.Sniffer takes the commas and quotation marks of prose for the file's own."""
    declared = _DECLARATION.match(file.start)
    sample = file.start[declared.end() if declared else 0 :]
    mark = declared[1] if declared else _separator(sample, extension(file.path))
    if '"' not in sample:
        later = dropwhile(lambda line: '"' not in line, (line for _, line in file.ahead.lines()))
        sample += "\n".join(
            line[: MAX_LINE // 100] for line in islice(later, bool(declared), SAMPLE)
        )
    return Dialect(mark, _is_quoted(file, sample, mark), f"sep={mark}\n" if declared else "")


def _cell(marks: str) -> re.Pattern[str]:
    """A cell that is wrapped in quotation marks. It may hold anything, line breaks included."""
    return re.compile(rf"(?<![^{re.escape(marks)}\n]){_WRAPPED}(?![^{re.escape(marks)}\n])")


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
