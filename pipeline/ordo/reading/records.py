"""From a file to records with named fields, be it rows, JSON, Parquet, Arrow or plain lines."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, groupby, islice
from operator import attrgetter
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
"""The most bytes in a file that is one JSON value, which cannot be read a record at a time."""

_MAX_SCHEMAS = 1000
"""How many different sets of field names a stream remembers."""

_ONE_VALUE = re.compile(r"\s*(\[\s*[\[{]|[\[{][ \t]*\n)")
_A_VALUE_A_LINE = re.compile(r"\s*[\[{].*[\]}]\s*\n\s*[\[{]")

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


@dataclass
class Record:
    """A row, a JSON value or a line, with its text in the file."""

    file: File
    line: int
    """The line that it starts on. In Parquet, Arrow and a JSON array, it is the record's number."""
    data: Any
    """A row's cells, a JSON value or a line."""
    syntax: Syntax
    names: tuple[str, ...] = ()
    """Its fields' names. A row with no header, a line, and JSON that is no object have none."""
    source: str = ""
    """Its text in the file, where it has one. That is at `start`, between `before` and `after`."""
    start: int = 0
    before: str = ""
    after: str = "\n"
    key: str | None = None
    """The key that it stands under, in a JSON object of records."""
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
    """A file's records, and the text around them."""

    form: Form
    stream: Iterator[Record]
    head: str = ""
    """The text before the first record, such as a header."""
    between: str = ""
    """The text between any two records, such as a JSON array's comma."""
    tail: str = ""
    rest: list[str] = field(default_factory=list)
    """The blank lines after the last record, once that has been read."""
    opening: Sequence[Record] = ()
    """The first records of a file that is streamed, seen ahead of `stream`."""
    extension: str = ".jsonl"
    """The extension that fits the records' text. Parquet and Arrow are written as JSON lines."""
    is_exact: bool = True
    """Whether that text is the file's own."""
    separator: str = ""
    titles: int = 0
    """How many rows stand above a table."""

    def each_with(self, study: Callable[[list[Record]], Item]) -> Iterator[tuple[Record, Item]]:
        """Yield each record with its schema, which `study` finds from a sample of records.

        Records that have the same field names share one schema.
        """
        schemas: dict[tuple[str, ...], Item] = {}
        samples: dict[tuple[str, ...], list[Record]] = {}
        for names, group in groupby(self.opening, attrgetter("names")):
            samples.setdefault(names, list(group))
        for names, group in groupby(self.stream, attrgetter("names")):
            first = next(group)
            records: Iterator[Record] = chain([first], group)  # noqa: B031
            if names not in schemas:
                if names in samples:
                    sample = samples.pop(names)
                elif first.file.pipe:  # Its writer may be waiting for an answer to this record.
                    sample = [first]
                else:
                    sample, records = peek(records)
                if first.file.on_bad and len(schemas) > _MAX_SCHEMAS:
                    schemas.clear()
                try:
                    schemas[names] = study(sample)
                except OrdoError as error:
                    if not isinstance(first.syntax, Json):  # A table's rows all share the fault.
                        raise
                    fault = str(error).removeprefix(f"{sample[0].place}: ")
                    for record in records:
                        record.file.bad(OrdoError(f"{record.place}: {fault}"))
                    continue
            schema = schemas[names]
            yield from ((record, schema) for record in records)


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
        return _read_json(file, knows)
    if form is TABLE:
        return _read_table(file, knows, header)
    return replace(_streamed(form, file, _parse_lines), extension=form.extensions[0])


def from_values(file: File, values: Iterable[Any]) -> Records:
    """Make records of values that have no text in the file. They are written as JSON lines."""
    records = (_json_record(file, number, data) for number, data in enumerate(values, 1))
    return Records(JSON, records, is_exact=False)


def load_json(file: File, limit: int = MAX_JSON) -> Any:
    """Parse a file that is one JSON value, of at most `limit` bytes."""
    file.limit(limit, "save it as JSON lines, with a record on each line")
    return _parse_json(file, 1, file.exact.removeprefix(file.mark))


def count_lines(file: File) -> int | None:
    """Return the number that the last record's `line` comes to, if that can be known beforehand."""
    form = form_of(file)
    if form is PARQUET:
        return count_rows(file)
    if form is ARROW or file.pipe or _is_one_value(file):
        return None
    with file.bytes() as stream:
        return sum(block.count(b"\n") for block in iter(lambda: stream.read(1 << 20), b""))


def peek(items: Iterable[Item]) -> tuple[list[Item], Iterator[Item]]:
    """Return the first SAMPLE items, or fewer if they are large, and an iterator over them all."""
    items = iter(items)
    sample = []
    characters = 0
    for item in items:
        sample.append(item)
        characters += len(str(item.data if isinstance(item, Record) else item))
        if len(sample) == SAMPLE or characters > 2 * MAX_LINE:
            break
    return sample, chain(sample, items)


def _has_all(columns: Sequence[str], names: Sequence[str]) -> bool:
    return set(map(key, columns)) <= set(map(key, names))


def _streamed(form: Form, file: File, parse: Parser) -> Records:
    """Stream a parser's records. Text that is no record joins the `before` of the next one."""

    def records(source: File, passed_over: list[str]) -> Iterator[Record]:
        for piece in parse(source):
            if isinstance(piece, str):
                passed_over.append(piece)
                continue
            piece.before = "".join(passed_over) + piece.before
            passed_over.clear()
            yield piece

    opening = peek(records(file.ahead, []))[0] if file.on_bad else []
    rest: list[str] = []
    return Records(form, records(file, rest), file.mark, rest=rest, opening=opening)


def _record_of_lines(file: File, lines: Sequence[Line], data: Any, syntax: Syntax) -> Record:
    source = "".join(line.source for line in lines[:-1]) + lines[-1].text
    first = lines[0]
    return Record(file, first.number, data, syntax, (), source, first.start, after=lines[-1].ending)


def _parse_lines(file: File) -> Iterator[Record | str]:
    for line in file.exact_lines():
        if line.text.strip():
            yield _record_of_lines(file, [line], line.text, Syntax())
        else:
            yield line.source


def _read_table(file: File, knows: Knows, header: bool | None) -> Records:
    dialect = sniff(file)
    sample = peek(dialect.read(file.ahead))[0]
    title_count, has_header = find_header(file, sample, knows, header)
    has_one_name = has_header and len(sample[title_count].cells) == 1
    if has_one_name and any(len(row.cells) > 1 for row in sample):
        # A spreadsheet that separates by `;` leaves commas bare, and one column shows no `;`.
        dialect = replace(dialect, separator="\x1f")
    if title_count:
        place = f"{file}:{sample[title_count - 1].line}"
        cure = "--no-header (in params, `header: false`)"
        logger.warning(f"{place}: the rows down to here are read as a title; if not, pass {cure}")

    top_rows = sample[: title_count + 1 if has_header else title_count]
    last_top_line = top_rows[-1].line if top_rows else dialect.preamble
    head = file.mark
    header_cells: list[str] = []
    for lines, cells in dialect.read_exactly(file.ahead):
        if lines[0].number > last_top_line:
            break
        head += "".join(line.source for line in lines)
        header_cells = cells if has_header else []
    return replace(
        _streamed(TABLE, file, partial(_parse_rows, dialect, header_cells, last_top_line)),
        head=head,
        extension=".tsv" if dialect.separator == "\t" else ".csv",
        separator=dialect.separator,
        titles=title_count,
    )


def _parse_rows(
    dialect: Dialect, header: list[str], last_top_line: int, file: File
) -> Iterator[Record | str]:
    """Parse the rows below a table's titles and header."""
    names = tuple(name.strip() for name in header)
    # Between tabs, numbered columns may run on past the last name. Elsewhere that is a mistake.
    may_run_on = not names or (dialect.separator == "\t" and names[-1][-1:].isdigit())
    for lines, cells in dialect.read_exactly(file):
        if lines[0].number <= last_top_line:
            continue
        if not cells or cells == header:  # The header comes again in files that were joined.
            yield from (line.source for line in lines)
        elif may_run_on or not filled(cells[len(names) :]):
            record = _record_of_lines(
                file, lines, cells + [""] * (len(names) - len(cells)), dialect
            )
            record.names = names
            yield record
        else:
            fault = f"{len(cells)} cells under a header of {len(names)}"
            cure = f"put quotation marks around each cell that holds {dialect.separator!r}"
            file.bad(OrdoError(f"{file}:{lines[0].number}: {fault}; {cure}, or name every column"))


def _read_json(file: File, knows: Knows) -> Records:
    if _is_one_value(file) or _is_one_line_of_records(file, knows):
        return _read_json_value(file.whole(), knows)
    return _streamed(JSON, file, _parse_json_lines)


def _is_one_value(file: File) -> bool:
    """Tell one JSON value from JSON lines."""
    is_named_json = file.path.name.lower().endswith((".json", ".json.gz"))
    may_be_one = is_named_json or _ONE_VALUE.match(file.start)
    return bool(may_be_one and file.start.strip() and not _A_VALUE_A_LINE.match(file.start))


def _is_one_line_of_records(file: File, knows: Knows) -> bool:
    """Tell whether a file's only line is an object that holds the records."""
    if "\n" in file.start.strip():
        return False
    pieces = islice(_parse_json_lines(file.ahead), 2)
    objects = [piece for piece in pieces if isinstance(piece, Record) and piece.names]
    return len(objects) == 1 and _path_to_records(file, objects[0].data, knows) is not None


def _read_json_value(file: File, knows: Knows) -> Records:
    """Read the records in a file's one value. If it holds none, it is itself the only record."""
    data = load_json(file)
    text = file.exact
    source = text.removeprefix(file.mark).strip()
    container = Value(data, source, text.index(source), Json())
    path = _path_to_records(file, data, knows)
    if path is None:
        values = [container]
        keys = []
        head_end = container.start
    else:
        for index in path:
            container = container.parts[index]
        values = container.parts
        keys = list(container.data) if isinstance(container.data, dict) else []
        head_end = container.start + 1  # The head ends with the opening bracket.

    records = []
    position = head_end
    for index, value in enumerate(values):
        gap = text[position : value.start]
        if index:
            gap = gap.replace(",", "", 1)
        record = _json_record(file, index + 1, value.data, source=value.source, start=value.start)
        record.key = keys[index] if keys else None
        record.label = gap.lstrip()
        record.before = gap.removesuffix(record.label)
        record.after = ""
        records.append(record)
        position = value.start + len(value.source)
    return Records(JSON, iter(records), text[:head_end], ",", text[position:], extension=".json")


def _parse_json_lines(file: File) -> Iterator[Record | str]:
    for line in file.exact_lines():
        source = line.text.strip()
        if not source:
            yield line.source
            continue
        before, _, after = line.source.partition(source)
        try:
            # CommonGen's official files end some objects with a comma.
            data = _parse_json(file, line.number, re.sub(r",\s*}$", "}", source))
        except OrdoError as error:
            file.bad(error)
            continue
        start = line.start + len(before)
        yield _json_record(
            file, line.number, data, source=source, start=start, before=before, after=after
        )


def _json_record(file: File, line: int, data: Any, **text: Any) -> Record:
    return Record(file, line, data, Json(), tuple(data) if isinstance(data, dict) else (), **text)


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
    with_known_fields = []
    for index, (name, item) in enumerate(data.items()):
        path = _path_to_records(file, item, knows, depth - 1) if item else None
        if path is None:
            continue
        first_record = _descend(item, [*path, 0])
        if isinstance(first_record, list | dict):
            paths[name] = [index, *path]
        if is_record(first_record):
            with_known_fields.append(name)
    names = with_known_fields or list(paths)
    if len(names) > 1:
        raise OrdoError(f"{file}: `{names[0]}` and `{names[1]}` both hold records; keep one")
    return paths[names[0]] if names else None


def _descend(data: Any, path: Sequence[int]) -> Any:
    for index in path:
        data = list(data.values())[index] if isinstance(data, dict) else data[index]
    return data


def _is_under_id(name: str, item: Any) -> bool:
    """Tell an object, or a list of texts, whose key has a digit."""
    is_texts = isinstance(item, list) and all(isinstance(text, str) for text in item)
    return (is_texts or isinstance(item, dict)) and any(map(str.isdigit, name))


def _parse_json(file: File, line: int, text: str) -> Any:
    try:
        value = json.loads(text)
        if re.search(r"\\u[dD]", text):
            json.dumps(value, ensure_ascii=False).encode()  # It raises at a lone surrogate.
    except UnicodeError:
        raise OrdoError(f"{file}:{line}: a \\u escape is half a character; remove it") from None
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        fault = getattr(error, "msg", error)
        raise OrdoError(f"{file}:{line}: not JSON ({fault}); put an object a line") from None
    return value
