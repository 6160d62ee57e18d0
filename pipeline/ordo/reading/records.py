"""Step 2: from a file to records with named fields, be it rows, JSON, Parquet or plain lines."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, dropwhile, groupby, islice, starmap
from typing import Any, NamedTuple, TypeVar

from ordo.errors import OrdoError
from ordo.reading.cells import END_OF_SENTENCE, as_list, ends_sentence, filled, key, share
from ordo.reading.headers import TITLE_ROWS, Knows, find_header
from ordo.reading.rows import SAMPLE, Row, sniff
from ordo.reading.text import MAX_BYTES, MAX_LINE, File, extension

MAX_JSON = 50_000_000
"""Bytes in a file that is one JSON value, which cannot be read a record at a time."""

_MAX_KINDS = 1000
"""Sets of names that a stream remembers."""

_JSON, _ROWS = (".jsonl", ".ndjson", ".json"), (".tsv", ".tab", ".csv")
EXTENSIONS = (*_JSON, *_ROWS, ".parquet", ".txt", ".text", ".lower")
"""Of the files in a folder, those that are read."""

_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_JSON_START = re.compile(r'\s*((\{\s*"|\[\s*["\[{]).*[\[\]{},]|[\[{])\s*$')
_ONE_VALUE = re.compile(r"\s*(\[\s*[\[{]|[\[{][ \t]*\n)")
_A_VALUE_A_LINE = re.compile(r"\s*[\[{].*[\]}]\s*\n\s*[\[{]")
_TABBED = re.compile(r"(?!(\d+[.)]|\u2022)\t[^\t]*$).*\t")  # Word has one after a list's marker.
_SENTENCE_THEN_CELL = re.compile(r'[.!?\u3002]"*[,;]"*[^\s"]|","|";"')

Item = TypeVar("Item")
logger = logging.getLogger(__name__)


class Record(NamedTuple):
    file: File
    line: int
    """Where it starts. In Parquet and in a JSON array, its number."""
    values: list[Any]
    names: tuple[str, ...] = ()
    """Empty for a row without a header, a plain line, or JSON that is not an object."""
    key: str | None = None
    """What it stands under, in a JSON object of records."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def find(self, columns: Sequence[str]) -> list[int]:
        """Where the fields are that the user named."""
        if not _has_all(columns, self.names):
            fault = f"no header has the columns {', '.join(columns)}"
            raise OrdoError(f"{self.place}: {fault}; check --columns (in params, `columns`)")
        return [list(map(key, self.names)).index(key(column)) for column in columns]

    def as_json(self) -> str:
        value = dict(zip(self.names, self.values, strict=True)) if self.names else self.values[0]
        return json.dumps(value, ensure_ascii=False, default=str)


@dataclass(frozen=True)
class Records:
    kind: str
    """`json`, `lines`, or the separator of rows."""
    stream: Iterator[Record]
    write: Callable[[Record], str] = Record.as_json
    """With the next three, it gives the file's text again. Parquet comes back as JSON lines."""
    head: str = ""
    between: str = ""
    tail: str = ""
    titles: int = 0
    opening: Sequence[Record] = ()
    """The first records of a file that is streamed, seen ahead of `stream`."""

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
                    if self.kind != "json":  # Rows share their header, and so its fault.
                        raise
                    fault = str(error).removeprefix(f"{sample[0].place}: ")
                    for record in rest:
                        record.file.bad(OrdoError(f"{record.place}: {fault}"))
                    continue
            yield from ((record, known[names]) for record in rest)


def read_records(
    file: File,
    knows: Knows,
    header: bool | None = None,
    columns: Sequence[str] = (),
    plain: bool = False,
) -> Records:
    """The extension or the start of the file picks a parser. `plain` text holds no rows."""
    suffix = extension(file.path)
    with file.bytes() as stream:
        magic = stream.read(8)
    if magic.startswith(b"PAR1") or suffix == ".parquet":
        return from_json(file, enumerate(_parquet(file), 1))
    if magic.startswith(_OFFICE):
        raise OrdoError(f"{file} is an office file or an archive; save it as CSV or plain text")
    if file.start.startswith("```"):
        raise OrdoError(f"{file}:1: a Markdown code fence; remove the ``` lines")
    lines = filled(file.start.split("\n"))[:SAMPLE] or [""]
    knows = partial(_has_all, columns) if columns else knows
    broken_first = file.on_bad and lines[0].startswith("{") and any(map(_JSON_START.match, lines))
    if suffix in _JSON or _JSON_START.match(lines[0]) or broken_first:
        return _json(file, knows)
    # One-sentence documents have no separator, so a third of the lines is enough.
    tabbed, headed = share(_TABBED.match, lines) >= 1 / 3, _is_headed(lines, knows)
    listed = share(lambda line: END_OF_SENTENCE in line or as_list(line), lines) >= 1 / 3
    if header or columns or tabbed or headed or not listed:
        celled = tabbed or headed or share(_SENTENCE_THEN_CELL.search, lines) > 0.5
        if suffix in _ROWS or header or columns or (celled and not plain):
            return _rows(file, knows, header)

    def records(source: File) -> Iterator[Record]:
        return (Record(file, n, [line]) for n, line in source.lines() if line.strip())

    return Records("lines", records(file), opening=_opening(file, records))


def count_lines(file: File) -> int | None:
    """The number that the last record's `line` comes to, if that can be known beforehand."""
    with file.bytes() as stream:
        if stream.read(4) == b"PAR1":
            import pyarrow.parquet as pq

            return pq.read_metadata(stream).num_rows
        if file.pipe or _is_one_value(file):
            return None
        return sum(block.count(b"\n") for block in iter(lambda: stream.read(1 << 20), b""))


def _opening(file: File, records: Callable[[File], Iterator[Record]]) -> list[Record]:
    return peek(records(file.ahead))[0] if file.on_bad else []


def peek(items: Iterable[Item]) -> tuple[list[Item], Iterator[Item]]:
    """The first SAMPLE items, or fewer if they are large, and then all of them again."""
    items, sample, size = iter(items), [], 0
    for item in items:
        sample.append(item)
        size += len(str(item))
        if len(sample) == SAMPLE or size > 2 * MAX_LINE:
            break
    return sample, chain(sample, items)


def _has_all(columns: Sequence[str], names: Sequence[str]) -> bool:
    return set(map(key, columns)) <= set(map(key, names))


def _is_headed(lines: list[str], knows: Knows) -> bool:
    """Whether text of no known extension opens as a table. `keywords, search` does not."""
    lines = list(dropwhile(re.compile(r"[^,;\t.=]*").fullmatch, lines[: TITLE_ROWS + 1])) or [""]
    names = re.split(r"[,;\t]", lines[0])
    if len(names) == 1 or any(len(name.split()) > 2 for name in names):
        return lines[0].startswith("sep=")
    if any(name.startswith(" ") for name in names):
        return bool(knows(names)) and any(knows([name]) for name in names[1:])
    above_sentences = " " not in lines[0] and share(ends_sentence, lines[1:]) > 0.5
    return lines[0].startswith("sep=") or bool(knows(names)) or above_sentences


def _rows(file: File, knows: Knows, header: bool | None) -> Records:
    dialect = sniff(file)
    sample = peek(dialect.read(file.ahead))[0]
    titles, headed = find_header(file, sample, knows, header)
    if headed and len(sample[titles][1]) == 1 < max(len(cells) for _, cells in sample):
        # A spreadsheet that separates by `;` leaves commas bare, and one column shows no `;`.
        dialect = replace(dialect, separator="\x1f")
    top = [cells for _, cells in islice(dialect.read(file.ahead), titles + headed)]
    if titles:
        place, cure = f"{file}:{sample[titles - 1][0]}", "--no-header (in params, `header: false`)"
        logger.warning(f"{place}: the rows down to here are read as a title; if not, pass {cure}")
    head = dialect.declaration + "".join(map(dialect.write, top)) + "\n" * (titles and not headed)

    def records(source: File) -> Iterator[Record]:
        rows = islice(dialect.read(source), len(top), None)
        if headed:
            return _named(source, rows, top[-1], dialect.separator)
        return (Record(source, *row) for row in rows)

    def write(row: Record) -> str:
        return dialect.write(row.values)

    opening = _opening(file, records)
    return Records(dialect.separator, records(file), write, head, titles=titles, opening=opening)


def _named(file: File, rows: Iterator[Row], header: list[str], mark: str) -> Iterator[Record]:
    """Between tabs, numbered columns may run on past the last name. Elsewhere that is a slip."""
    names = tuple(name.strip() for name in header)
    for number, cells in rows:
        if filled(cells[len(names) :]) and not (mark == "\t" and names[-1][-1:].isdigit()):
            fault = f"{len(cells)} cells under a header of {len(names)}"
            cure = f"put quotation marks around each cell that holds {mark!r}, or name every column"
            file.bad(OrdoError(f"{file}:{number}: {fault}; {cure}"))
        elif cells != header:  # It comes again in files that were joined.
            yield Record(file, number, cells + [""] * (len(names) - len(cells)), names)


def from_json(file: File, values: Iterable[tuple[int, Any]]) -> Records:
    def record(line: int, value: Any) -> Record:
        if value and isinstance(value, dict):
            return Record(file, line, list(value.values()), tuple(value))
        return Record(file, line, [value])

    return Records("json", starmap(record, values), between="\n", tail="\n")


def load_json(file: File, limit: int = MAX_JSON) -> Any:
    file.limit(limit, "save it as JSON lines, with a record on each line")
    return _parse(file, 1, file.exact.removeprefix(file.mark))


def _is_one_value(file: File) -> bool:
    whole = extension(file.path) == ".json" or _ONE_VALUE.match(file.start)
    return bool(whole and file.start.strip() and not _A_VALUE_A_LINE.match(file.start))


def _json(file: File, knows: Knows) -> Records:
    if _is_one_value(file):
        if file.pipe:
            return _json(file.whole(), knows)
        value = load_json(file)
        return _within(file, value, knows) or from_json(file, [(1, value)])
    if "\n" not in file.start.strip():
        first = [value for _, value in islice(_json_lines(file.ahead), 2)]
        alone = len(first) == 1 and isinstance(first[0], dict)
        if alone and (inner := _within(file, first[0], knows)):
            return _json(file.whole(), knows) if file.pipe else inner
    opening = _opening(file, lambda source: from_json(source, _json_lines(source)).stream)
    return replace(from_json(file, _json_lines(file)), opening=opening)


def _json_lines(file: File) -> Iterator[tuple[int, Any]]:
    for number, line in file.lines():
        # CommonGen's official files end some objects with a comma.
        if line := re.sub(r",\s*}$", "}", line.rstrip()):
            try:
                value = _parse(file, number, line)
            except OrdoError as error:
                file.bad(error)
            else:
                yield number, value


def _within(file: File, value: Any, knows: Knows, depth: int = 3) -> Records | None:
    """The records in one JSON value: an array of them, an object of them, or either under a key."""

    def is_record(item: Any) -> bool:
        return isinstance(item, dict) and bool(knows([x for x in item if key(x) != "id"]))

    if isinstance(value, list) and not any(isinstance(item, str) for item in value):
        return replace(
            from_json(file, enumerate(value, 1)), head="[\n", between=",\n", tail="\n]\n"
        )
    if not (value and depth and isinstance(value, dict)) or is_record(value):
        return None
    if all(is_record(item) or _is_under_id(name, item) for name, item in value.items()):
        stream = from_json(file, enumerate(value.values(), 1)).stream
        keyed = (each._replace(key=name) for each, name in zip(stream, value, strict=True))
        return Records("json", keyed, lambda x: _member(x.key, x.as_json()), "{\n", ",\n", "\n}\n")
    found = {}
    for name, item in value.items():
        if (inner := _within(file, item, knows, depth - 1)) and (first := next(inner.stream, None)):
            known = is_record(dict.fromkeys(first.names))
            if first.names or isinstance(first.values[0], list):
                found[name] = known, replace(inner, stream=chain([first], inner.stream))
    if len(names := [name for name in found if found[name][0]] or list(found)) > 1:
        raise OrdoError(f"{file}: `{names[0]}` and `{names[1]}` both hold records; keep one")
    if not names:
        return None
    inner, at = found[names[0]][1], list(value).index(names[0])
    others = [_member(name, json.dumps(x, ensure_ascii=False)) for name, x in value.items()]
    head = ", ".join([*others[:at], _member(names[0], inner.head)])
    tail = ", ".join([inner.tail.rstrip(), *others[at + 1 :]])
    return replace(inner, head="{" + head, tail=tail + "}\n")


def _is_under_id(name: str, item: Any) -> bool:
    texts = isinstance(item, list) and all(isinstance(each, str) for each in item)
    return (texts or isinstance(item, dict)) and any(map(str.isdigit, name))


def _member(name: str | None, text: str) -> str:
    return f"{json.dumps(name, ensure_ascii=False)}: {text}"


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


def _parquet(file: File) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    too_large = OrdoError(f"{file} unpacks to over {MAX_BYTES // 1_000_000} MB; split it")
    try:
        with file.bytes() as stream:
            table, size = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False), 0
            groups = [] if file.on_bad else table.metadata.to_dict()["row_groups"]
            chunks = [chunk for group in groups for chunk in group["columns"]]
            sizes = (max(c["total_uncompressed_size"], 8 * c["num_values"]) for c in chunks)
            if sum(sizes) > MAX_BYTES:
                raise too_large
            for batch in table.iter_batches(64, use_threads=False):
                # Repeated values are stored once. A stream holds just one batch.
                if (size := batch.nbytes + (0 if file.on_bad else size)) > MAX_BYTES:
                    raise too_large
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise OrdoError(
            f"{file}: the Parquet data is cut short or damaged; save it again"
        ) from error
