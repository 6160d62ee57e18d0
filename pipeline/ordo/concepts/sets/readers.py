"""Read concept sets, with or without references, from a user's files."""

from collections.abc import Iterator
from typing import TypeGuard

from ordo.concepts.sets.parsing import CONCEPT_KEYS, REFERENCE_KEYS, Row
from ordo.concepts.sets.spreadsheets import opens_a_table, table_rows
from ordo.errors import OrdoError
from ordo.reading.text import Readable, extension, read_json_lines, read_lines


def read_concept_file(path: Readable, references: Readable | None = None) -> list[Row]:
    """A row for each record. `references` goes line by line with a file of a set a line."""
    first = next((line.strip() for _, line in read_lines(path, quiet=True) if line.strip()), "")
    if references:
        rows = list(_paired_rows(path, references))
    elif first.startswith("{") or extension(path) in (".jsonl", ".json", ".ndjson"):
        rows = list(_json_rows(path))
    elif extension(path) in (".csv", ".tsv") or opens_a_table(first):
        rows = list(table_rows(path))
    else:
        lines = read_lines(path)
        rows = [Row.parse(text, [], f"{path}:{n}") for n, text in lines if text.strip()]
    if not rows:
        raise OrdoError(f"{path} has no concept set; put one on each line")
    return rows


def _aligned_lines(path: Readable) -> list[str]:
    """Lines whose numbers matter, so that only the blank ones at the end are passed over."""
    lines = [line.strip() for _, line in read_lines(path)]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _paired_rows(path: Readable, references: Readable) -> Iterator[Row]:
    sets, sentences = _aligned_lines(path), _aligned_lines(references)
    if len(sets) != len(sentences):
        raise OrdoError(
            f"{path} has {len(sets)} lines and {references} has {len(sentences)}; "
            "give a line of concepts for each reference"
        )
    for number, (concepts, sentence) in enumerate(zip(sets, sentences, strict=True), 1):
        if concepts and not sentence:
            raise OrdoError(f"{references}:{number}: blank; give a sentence for `{concepts}`")
        if sentence:
            yield Row.parse(concepts, [sentence], f"{path}:{number}")


def _json_rows(path: Readable) -> Iterator[Row]:
    for number, record in read_json_lines(path):
        place = f"{path}:{number}"
        concepts = next((record[key] for key in CONCEPT_KEYS if key in record), None)
        if not _is_text(concepts):
            raise OrdoError(f'{place}: needs "concepts" or "concept_set", as text or a list of it')
        given: object = next((record[key] for key in REFERENCE_KEYS if record.get(key)), [])
        if not _is_text(given):
            raise OrdoError(f"{place}: the references should be text, or a list of it")
        sentences = [given] if isinstance(given, str) else given
        yield Row.parse(concepts, sentences, place)


def _is_text(value: object) -> TypeGuard[str | list[str]]:
    return isinstance(value, str | list) and all(isinstance(item, str) for item in value)
