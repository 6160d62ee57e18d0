"""JSON lines, a JSON array, VIST's JSON and Parquet. Parquet is written back as JSON lines."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.text import Readable, extension, open_bytes, parse_json_line, read_lines
from ordo.sentences.corpora.entries import DocumentFile, Entry
from ordo.sentences.corpora.forms.fields import in_value, to_entries, to_entry
from ordo.sentences.corpora.forms.layouts import HINT, find_layout

_ONE_VALUE = re.compile(r"\s*(\[\s*[\[{]|[\[{]\s*$)")
"""The first line of a file that is one JSON value, not a value a line."""


def read_json(path: Readable, columns: Sequence[str]) -> DocumentFile:
    lines = (pair for pair in read_lines(path) if pair[1].strip())
    whole = None
    if extension(path) == ".json" or _ONE_VALUE.match(_first_line(path)):
        whole = _load(path)
    if isinstance(whole, dict) and "annotations" in whole:
        return _json_lines(path, enumerate(_stories(path, whole["annotations"]), 1), ())
    if isinstance(whole, list) and not any(isinstance(item, str) for item in whole):
        entries = _entries(path, enumerate(whole, 1), columns, ",\n")
        return DocumentFile(path, entries, "[\n", ",\n", "\n]\n")
    if whole is not None:
        return _json_lines(path, [(1, whole)], columns)
    return _json_lines(path, ((n, parse_json_line(path, n, line)) for n, line in lines), columns)


def read_parquet(path: Readable, columns: Sequence[str]) -> DocumentFile:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_bytes(path) as file:
        content = file.read()
    try:
        records = pq.ParquetFile(pa.BufferReader(content)).read().to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise OrdoError(
            f"{path}: the Parquet data is cut short or damaged; save it again"
        ) from error
    return _json_lines(path, enumerate(records, 1), columns)


def _first_line(path: Readable) -> str:
    return next((line for _, line in read_lines(path, quiet=True) if line.strip()), "")


def _load(path: Readable) -> Any:
    """The file as one value, which may be on a line of any length; None if it holds several."""
    with open_bytes(path) as file:
        content: bytes | str = file.read()
    try:
        try:
            value = json.loads(content)
        except UnicodeDecodeError:
            value = json.loads("\n".join(line for _, line in read_lines(path)))
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise OrdoError(f"{path}: a \\u escape is half a character; remove it") from None
    except RecursionError:
        raise OrdoError(f"{path}: nested too deeply; put an object a line") from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" or not error.doc.strip():
            return None
        fault = f"not JSON ({error.msg}); mend it, or put an object a line"
        raise OrdoError(f"{path}:{error.lineno}: {fault}") from None
    return value


def _stories(path: Readable, annotations: Any) -> list[dict[str, Any]]:
    """VIST has an annotation a sentence, each in a list of its own."""
    stories: dict[str, list[tuple[int, str]]] = {}
    try:
        for (annotation,) in annotations:
            sentence = int(annotation["worker_arranged_photo_order"]), annotation["original_text"]
            stories.setdefault(annotation["story_id"], []).append(sentence)
        return [
            {"story_id": name, "sentences": [text for _, text in sorted(story)]}
            for name, story in stories.items()
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise OrdoError(
            f"{path}: its annotations are not those of VIST's story-in-sequence files, with "
            "story_id, worker_arranged_photo_order and original_text"
        ) from error


def _json_lines(
    path: Readable, values: Iterable[tuple[int, Any]], columns: Sequence[str]
) -> DocumentFile:
    return DocumentFile(path, _entries(path, values, columns, "\n"), "", "\n", "\n")


def _entries(
    path: Readable, values: Iterable[tuple[int, Any]], columns: Sequence[str], between: str
) -> list[Entry]:
    entries = []
    for names, run in groupby(values, lambda p: list(p[1]) if isinstance(p[1], dict) else None):
        if names is None:
            entries += [to_entry(n, in_value(value, f"{path}:{n}"), _dump) for n, value in run]
        else:
            records = [(number, list(record.values())) for number, record in run]
            entries += _objects(path, records, names, columns, between)
    return entries


def _objects(
    path: Readable,
    records: list[tuple[int, list[Any]]],
    names: list[str],
    columns: Sequence[str],
    between: str,
) -> list[Entry]:
    """The documents of records that have the same keys."""
    if not (layout := find_layout(names, columns)):
        cure = f"`columns` asks for {', '.join(columns)}" if columns else HINT
        found = ", ".join(names[:10]) or "none"
        raise OrdoError(f"{path}:{records[0][0]}: no sentences in its fields ({found}); {cure}")

    def write(rows: Sequence[Sequence[Any]]) -> str:
        return between.join(_dump(dict(zip(names, row, strict=True))) for row in rows)

    return to_entries(path, records, names, layout, write)


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
