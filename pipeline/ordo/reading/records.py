"""From a file to records with named fields, be it rows, JSON, Parquet, Arrow or plain lines."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, groupby, islice
from typing import Any, TypeVar

from ordo.errors import OrdoError
from ordo.reading.cells import filled, key
from ordo.reading.columnar import count_rows, read_rows
from ordo.reading.forms import ARROW, JSON, PARQUET, TABLE, Form, form_of
from ordo.reading.headers import Knows, find_header
from ordo.reading.rows import SAMPLE, Dialect, sniff
from ordo.reading.spans import Json, Syntax, Value, to_json
from ordo.reading.text import MAX_LINE, File, Line

MAX_JSON = 50_000_000
"""Bytes in a file that is one JSON value, which cannot be read a record at a time."""

_MAX_KINDS = 1000
"""Sets of names that a stream remembers."""

_ONE_VALUE = re.compile(r"\s*(\[\s*[\[{]|[\[{][ \t]*\n)")
_A_VALUE_A_LINE = re.compile(r"\s*[\[{].*[\]}]\s*\n\s*[\[{]")

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


@dataclass
class Record:
    file: File
    line: int
    """Where it starts. In Parquet, Arrow and a JSON array, its number."""
    data: Any
    """A row's cells, a JSON value or a line."""
    syntax: Syntax
    names: tuple[str, ...] = ()
    """Empty for a row without a header, a plain line, or JSON that is not an object."""
    source: str = ""
    """Its text in the file, where it has one. That is at `start`, between `before` and `after`."""
    start: int = 0
    before: str = ""
    after: str = "\n"
    key: str | None = None
    """What it stands under, in a JSON object of records."""
    label: str = ""
    """The text of that key, with its colon."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def has_fields(self) -> bool:
        return bool(self.names) or isinstance(self.syntax, Dialect)

    @property
    def values(self) -> list[Any]:
        return self.value.items if self.has_fields else [self.data]

    @cached_property
    def value(self) -> Value:
        return Value(self.data, self.source or to_json(self.data), self.start, self.syntax)

    def find(self, columns: Sequence[str]) -> list[int]:
        """Find the fields that the user named, or numbered from 1."""
        numbers = {str(index + 1): index for index in range(len(self.values))}
        names = {key(name): index for index, name in reversed(list(enumerate(self.names)))}
        known = numbers | names
        if not all(key(column) in known for column in columns):
            fault = f"no header has the columns {', '.join(columns)}"
            raise OrdoError(f"{self.place}: {fault}; check --columns (in params, `columns`)")
        return [known[key(column)] for column in columns]


Parser = Callable[[File], Iterator[Record | str]]
"""It yields a file's records, and the text between them that is no record."""


@dataclass(frozen=True)
class Records:
    form: Form
    stream: Iterator[Record]
    head: str = ""
    """With the next three and the records' own text, it makes up the file."""
    between: str = ""
    tail: str = ""
    rest: list[str] = field(default_factory=list)
    """The blank lines after the last record, once that has been read."""
    opening: Sequence[Record] = ()
    """The first records of a file that is streamed, seen ahead of `stream`."""
    extension: str = ".jsonl"
    """The one that fits the records' text. That of Parquet and Arrow is JSON lines."""
    is_exact: bool = True
    """Whether that text is the file's own."""
    separator: str = ""
    titles: int = 0
    """How many rows stand above a table."""

    def each_with(self, study: Callable[[list[Record]], Item]) -> Iterator[tuple[Record, Item]]:
        """Each record, with what `study` made of the first ones that have its names."""
        known: dict[tuple[str, ...], Item] = {}
        runs = [list(run) for _, run in groupby(self.opening, lambda record: record.names)]
        seen = {run[0].names: run for run in reversed(runs)}
        for names, run in groupby(self.stream, lambda record: record.names):
            rest: Iterator[Record] = chain([first := next(run)], run)  # noqa: B031
            if names not in known:
                if not (sample := seen.pop(names, None)):
                    sample, rest = ([first], rest) if first.file.pipe else peek(rest)
                if first.file.on_bad and len(known) > _MAX_KINDS:
                    known.clear()
                try:
                    known[names] = study(sample)
                except OrdoError as error:
                    if not isinstance(first.syntax, Json):  # Rows share their header's fault.
                        raise
                    fault = str(error).removeprefix(f"{sample[0].place}: ")
                    for record in rest:
                        record.file.bad(OrdoError(f"{record.place}: {fault}"))
                    continue
            studied = known[names]
            yield from ((record, studied) for record in rest)


def read_records(
    file: File,
    knows: Knows,
    header: bool | None = None,
    columns: Sequence[str] = (),
    form: Form | None = None,
) -> Records:
    """Parse a file in its form. In text, each line that is not blank is a record."""
    form = form or form_of(file, knows, header, columns)
    if not all(column.isdigit() for column in columns):
        knows = partial(_has_all, columns)
    if form is PARQUET or form is ARROW:
        return replace(from_values(file, read_rows(file, form)), form=form)
    if form is JSON:
        return _json(file, knows)
    if form is TABLE:
        return _table(file, knows, header)
    return replace(_streamed(form, file, _lines), extension=form.extensions[0])


def count_lines(file: File) -> int | None:
    """The number that the last record's `line` comes to, if that can be known beforehand."""
    form = form_of(file)
    if form is PARQUET:
        return count_rows(file)
    if form is ARROW or file.pipe or _is_one_value(file):
        return None
    with file.bytes() as stream:
        return sum(block.count(b"\n") for block in iter(lambda: stream.read(1 << 20), b""))


def peek(items: Iterable[Item]) -> tuple[list[Item], Iterator[Item]]:
    """The first SAMPLE items, or fewer if they are large, and then all of them again."""
    items, sample, size = iter(items), [], 0
    for item in items:
        sample.append(item)
        size += len(str(item.data if isinstance(item, Record) else item))
        if len(sample) == SAMPLE or size > 2 * MAX_LINE:
            break
    return sample, chain(sample, items)


def _has_all(columns: Sequence[str], names: Sequence[str]) -> bool:
    return set(map(key, columns)) <= set(map(key, names))


def _streamed(form: Form, file: File, parse: Parser) -> Records:
    def records(source: File, passed: list[str]) -> Iterator[Record]:
        for piece in parse(source):
            if isinstance(piece, str):
                passed.append(piece)
                continue
            piece.before = "".join(passed) + piece.before
            passed.clear()
            yield piece

    opening = peek(records(file.ahead, []))[0] if file.on_bad else []
    rest: list[str] = []
    return Records(form, records(file, rest), file.mark, rest=rest, opening=opening)


def _on_lines(file: File, lines: Sequence[Line], data: Any, syntax: Syntax) -> Record:
    source = "".join(line.source for line in lines[:-1]) + lines[-1].text
    first = lines[0]
    return Record(file, first.number, data, syntax, (), source, first.start, after=lines[-1].ending)


def _lines(file: File) -> Iterator[Record | str]:
    for line in file.exact_lines():
        yield _on_lines(file, [line], line.text, Syntax()) if line.text.strip() else line.source


def _table(file: File, knows: Knows, header: bool | None) -> Records:
    dialect = sniff(file)
    sample = peek(dialect.read(file.ahead))[0]
    titles, headed = find_header(file, sample, knows, header)
    if headed and len(sample[titles][1]) == 1 < max(len(cells) for _, cells in sample):
        # A spreadsheet that separates by `;` leaves commas bare, and one column shows no `;`.
        dialect = replace(dialect, separator="\x1f")
    if titles:
        place, cure = f"{file}:{sample[titles - 1][0]}", "--no-header (in params, `header: false`)"
        logger.warning(f"{place}: the rows down to here are read as a title; if not, pass {cure}")
    top: list[Line] = []
    named: list[str] = []
    last_of_top = sample[titles + headed - 1][0] if titles or headed else dialect.preamble
    for lines, cells in dialect.read_exactly(file.ahead):
        if lines[0].number > last_of_top:
            break
        top += lines
        named = cells if headed else []
    names = tuple(name.strip() for name in named)
    # Between tabs, numbered columns may run on past the last name. Elsewhere that is a slip.
    runs_on = not names or (dialect.separator == "\t" and names[-1][-1:].isdigit())

    def parse(source: File) -> Iterator[Record | str]:
        for lines, cells in dialect.read_exactly(source):
            if lines[0].number <= last_of_top:
                continue
            if not cells or cells == named:  # The header comes again in files that were joined.
                yield from (line.source for line in lines)
            elif runs_on or not filled(cells[len(names) :]):
                record = _on_lines(source, lines, cells + [""] * (len(names) - len(cells)), dialect)
                record.names = names
                yield record
            else:
                fault = f"{len(cells)} cells under a header of {len(names)}"
                cure = f"put quotation marks around each cell that holds {dialect.separator!r}"
                place = f"{file}:{lines[0].number}"
                source.bad(OrdoError(f"{place}: {fault}; {cure}, or name every column"))

    return replace(
        _streamed(TABLE, file, parse),
        head=file.mark + "".join(line.source for line in top),
        extension=".tsv" if dialect.separator == "\t" else ".csv",
        separator=dialect.separator,
        titles=titles,
    )


def from_values(file: File, values: Iterable[Any]) -> Records:
    """Make records of values that have no text in the file. They are written as JSON lines."""
    records = (_object(file, number, data) for number, data in enumerate(values, 1))
    return Records(JSON, records, is_exact=False)


def _object(file: File, line: int, data: Any, **text: Any) -> Record:
    return Record(file, line, data, Json(), tuple(data) if isinstance(data, dict) else (), **text)


def load_json(file: File, limit: int = MAX_JSON) -> Any:
    file.limit(limit, "save it as JSON lines, with a record on each line")
    return _parse(file, 1, file.exact.removeprefix(file.mark))


def _is_one_value(file: File) -> bool:
    whole = file.path.name.lower().endswith((".json", ".json.gz")) or _ONE_VALUE.match(file.start)
    return bool(whole and file.start.strip() and not _A_VALUE_A_LINE.match(file.start))


def _json(file: File, knows: Knows) -> Records:
    if not _is_one_value(file):
        # The only line of a file may be an object that holds the records.
        one_line = "\n" not in file.start.strip()
        pieces = list(islice(_json_lines(file.ahead), 2)) if one_line else []
        alone = [record for record in pieces if isinstance(record, Record) and record.names]
        if len(alone) != 1 or _path_to_records(file, alone[0].data, knows) is None:
            return _streamed(JSON, file, _json_lines)
    file = file.whole()
    data = load_json(file)
    text = file.exact
    source = text.removeprefix(file.mark).strip()
    holder = Value(data, source, text.index(source), Json())
    path = _path_to_records(file, data, knows)
    for index in path or ():
        holder = holder.parts[index]
    values = [holder] if path is None else holder.parts
    keys = list(holder.data) if path is not None and isinstance(holder.data, dict) else []
    records = []
    first = done = holder.start + (path is not None)
    for index, value in enumerate(values):
        gap = text[done : value.start]
        lead = gap.replace(",", "", 1) if index else gap
        record = _object(file, index + 1, value.data, source=value.source, start=value.start)
        record.key = keys[index] if keys else None
        record.label = lead.lstrip()
        record.before = lead.removesuffix(record.label)
        record.after = ""
        records.append(record)
        done = value.start + len(value.source)
    return Records(JSON, iter(records), text[:first], ",", text[done:], extension=".json")


def _json_lines(file: File) -> Iterator[Record | str]:
    for line in file.exact_lines():
        source = line.text.strip()
        if not source:
            yield line.source
            continue
        before, _, after = line.source.partition(source)
        try:
            # CommonGen's official files end some objects with a comma.
            data = _parse(file, line.number, re.sub(r",\s*}$", "}", source))
        except OrdoError as error:
            file.bad(error)
        else:
            text = {"source": source, "before": before, "after": after}
            yield _object(file, line.number, data, start=line.start + len(before), **text)


def _path_to_records(file: File, data: Any, knows: Knows, depth: int = 3) -> list[int] | None:
    """Find the array or the object that holds the records, as the indices that lead to it."""

    def is_record(item: Any) -> bool:
        return isinstance(item, dict) and bool(knows([name for name in item if key(name) != "id"]))

    if isinstance(data, list):
        return None if any(isinstance(item, str) for item in data) else []
    if not (data and depth and isinstance(data, dict)) or is_record(data):
        return None
    if all(is_record(item) or _is_under_id(name, item) for name, item in data.items()):
        return []
    paths: dict[str, list[int]] = {}
    known = []
    for index, (name, item) in enumerate(data.items()):
        path = _path_to_records(file, item, knows, depth - 1) if item else None
        first = None if path is None else _descend(item, [*path, 0])
        if path is not None and isinstance(first, list | dict):
            paths[name] = [index, *path]
            known += [name] if is_record(first) else []
    names = known or list(paths)
    if len(names) > 1:
        raise OrdoError(f"{file}: `{names[0]}` and `{names[1]}` both hold records; keep one")
    return paths[names[0]] if names else None


def _descend(data: Any, path: Sequence[int]) -> Any:
    for index in path:
        data = list(data.values())[index] if isinstance(data, dict) else data[index]
    return data


def _is_under_id(name: str, item: Any) -> bool:
    texts = isinstance(item, list) and all(isinstance(each, str) for each in item)
    return (texts or isinstance(item, dict)) and any(map(str.isdigit, name))


def _parse(file: File, line: int, text: str) -> Any:
    try:
        value = json.loads(text)
        if re.search(r"\\u[dD]", text):
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise OrdoError(f"{file}:{line}: a \\u escape is half a character; remove it") from None
    except (ValueError, RecursionError) as error:
        line, fault = line + getattr(error, "lineno", 1) - 1, getattr(error, "msg", error)
        raise OrdoError(f"{file}:{line}: not JSON ({fault}); put an object a line") from None
    return value
