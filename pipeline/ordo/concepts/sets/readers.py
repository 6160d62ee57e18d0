"""Step 3 for concept sets: which fields of a record hold its concepts, and which its references."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ordo.concepts.sets.parsing import Row, concepts_of, parse_concepts
from ordo.concepts.words.alignment import mentioned, words
from ordo.concepts.words.grammar import FUNCTION_WORDS
from ordo.errors import OrdoError
from ordo.reading.cells import as_list, ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.records import Record, read_records
from ordo.reading.text import File, extension

# Alone in a row, the later ones may be concepts themselves.
_SURE = ("conceptset", "concepts", "keywords", "inputtext", "sourcetext")
_CONCEPTS = (*_SURE[:2], "concept", *_SURE[2:], "source", "src", "input")
_REFERENCES = (
    *("scene", "references", "reference", "target", "sentences", "sentence", "text", "tgt"),
    *("targettext", "output", "caption"),
)
_WORDS = re.compile(r"\w[\s#|;,']+\w").search
_IDS = ("id", "gemid", "conceptsetid", "conceptsetidx", "setid")
# What stands between a set and its sentence. A colon or a dash may be a sentence's own.
_SURE_MARK = re.compile(r"\s*(?:=+>?|-+>|\u2192|\|\|+)\s*")
_MARK = re.compile(rf"{_SURE_MARK.pattern}|\s*(?::\s|\uff1a)\s*|\s+[-|\u2013\u2014]+\s+")
_CURE = "--columns, with the concepts first (in params, `columns`)"

logger = logging.getLogger(__name__)


def read_concept_file(
    path: Path,
    references: Path | Sequence[Path] | None = None,
    columns: Sequence[str] = (),
    header: bool | None = None,
    derive: bool = False,
) -> list[Row]:
    """A row for each record. Each file of `references` has a line for each of them.

    With `derive`, sentences that come without concepts get their own, or none if they are short.
    """
    if references:
        files = [references] if isinstance(references, Path) else references
        rows = list(_paired_rows(File.at(path), files, columns, header))
    else:
        rows = list(_rows(File.at(path), columns, header, derive))
    if not rows:
        raise OrdoError(f"{path} has no concept set; put one on each line")
    return rows


def stream_concept_sets(
    file: File, columns: Sequence[str], header: bool | None
) -> Iterator[tuple[Row, int, object]]:
    """Each record's row as it is read, with its line, and its id or else None."""
    return ((row, x.line, _own_id(x)) for x, row in _each_row(file, columns, header, False))


def _rows(file: File, columns: Sequence[str], header: bool | None, derive: bool) -> Iterator[Row]:
    return (row for _, row in _each_row(file, columns, header, derive))


def _each_row(
    file: File, columns: Sequence[str], header: bool | None, derive: bool
) -> Iterator[tuple[Record, Row]]:
    records = read_records(file, _knows, header, columns)
    if records.kind == "lines" and header is None and _knows(file.start.lstrip().split("\n")[:1]):
        records = read_records(file, _knows, header=True)
    for record, (concepts, references) in records.each_with(partial(_roles, columns, derive)):
        try:
            yield from ((record, row) for row in _rows_of(record, concepts, references, columns))
        except OrdoError as error:
            file.bad(error)


def _rows_of(
    record: Record, concepts: list[int], references: list[int], columns: Sequence[str]
) -> Iterator[Row]:
    if concepts and not columns:
        concepts = _held(record, concepts, _SURE, "concepts")
        references = _held(record, references, _REFERENCES, "references")
    sentences = _texts(record, references, "references")
    if concepts:
        given = _texts(record, concepts, "concepts")
        one_cell = len(concepts) == 1 and as_list(record.values[concepts[0]]) is None
        name = record.line if (own := _own_id(record)) is None else own
        yield Row.parse("".join(given) if one_cell else given, sentences, record.place, name)
    elif references:
        for sentence in filled(sentences):
            found = concepts_of(sentence)
            yield Row.parse(found, [sentence], record.place) if found else Row([], [sentence])
    else:
        yield replace(_bare_row(record), id=record.line)


def _own_id(record: Record) -> object:
    values = dict(zip(map(key, record.names), record.values, strict=False))
    return next((values[name] for name in _IDS if values.get(name) not in (None, "")), None)


def _held(record: Record, fields: list[int], wanted: Sequence[str], what: str) -> list[int]:
    """`fields` or, if this record leaves them empty, those under the next name that it fills."""
    if filled(_texts(record, fields, what)):
        return fields
    for others in (_fields(record.names, [name]) for name in wanted):
        for value in (record.values[index] for index in others):
            if filled([value] if (items := as_list(value)) is None else items):
                return others
    return fields


def _with_sentence(line: str, sure: bool = True) -> tuple[str, str] | None:
    """The two parts of a line like `kite run = A girl runs with a kite.`

    Unless the mark is `sure` to mean that, the sentence must have most of the concepts.
    """
    for mark in _MARK.finditer(line[:500]):
        left, right = line[: mark.start()].strip(), line[mark.end() :].strip()
        if not left or not is_text(right) or (_MARK.search(right) and not ends_sentence(right)):
            continue
        if sure and _SURE_MARK.fullmatch(mark[0]):
            return left, right
        with suppress(OrdoError):
            concepts = parse_concepts(left, "")
            if 2 * len(mentioned(concepts, right)) > len(concepts) > 1:
                return left, right
    return None


def _knows(names: Sequence[str]) -> bool:
    keys = set(map(key, names))
    if any(map(ends_sentence, names)) and any(map(is_text, names)):
        return False
    paired = _fields(names, _CONCEPTS) and _fields(names, _REFERENCES)
    alone = keys - {"", "id"} in [
        {x} for x in ("sentence", "sentences", "text", "reference", "input")
    ]
    return bool(keys & {*_SURE, "concept1"} or paired or alone)


def _roles(columns: Sequence[str], derive: bool, sample: list[Record]) -> tuple[list[int], ...]:
    """The fields of concepts, and those of references. With neither, each row tells its own."""
    place, names = sample[0].place, sample[0].names
    if columns:
        first, *references = sample[0].find(columns)
        return ([], [first]) if derive and not references else ([first], references)
    if not names:
        texts = filled(each.values[0] for each in sample if not filled(each.values[1:]))
        plain = (x for x in texts if ends_sentence(x) and not _with_sentence(x, sure=False))
        return [], [0] * (derive and len(list(plain)) >= len(sample) / 2)
    named, references = _fields(names, _CONCEPTS), _fields(names, _REFERENCES)
    if named and (references or not derive):
        return named, references
    # Under other names, the set is in numbered fields of words, or in the shortest of several.
    cells = {i: filled(str(each.values[i] or "") for each in sample) for i in range(len(names))}
    wordy = [i for i in cells if i not in named + references and share(_WORDS, cells[i]) > 0.5]
    wordy.sort(key=lambda index: len("".join(cells[index])))
    short = [i for i in cells if numbered(names[i])[1] is not None and not share(is_text, cells[i])]
    if not named and len(short) > 1:
        named = short
    elif not named and wordy and share(ends_sentence, cells[wordy[0]]) < 0.5:
        named = [wordy.pop(0)]
    references = references or [index for index in wordy if share(is_text, cells[index]) >= 0.5]
    if not named and not (derive and references):
        raise OrdoError(f'{place}: needs "concepts" or "concept_set"; to name others, pass {_CURE}')
    chosen = [", ".join(names[index] for index in each) or "none" for each in (named, references)]
    logger.warning("%s: concepts: %s; references: %s; to choose, pass %s", place, *chosen, _CURE)
    return named, references


def _fields(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Those under the first of the `wanted` names that is there, numbered or not."""
    stems = [numbered(name)[0] for name in names]
    first = next((name for name in wanted if name in stems), None)
    return [index for index, stem in enumerate(stems) if stem == first]


def _texts(record: Record, fields: Sequence[int], what: str) -> list[str]:
    texts = []
    for value in (record.values[index] for index in fields):
        items = as_list(value)
        texts += [text for text in ([value] if items is None else items) if text is not None]
    if not all(isinstance(text, str) for text in texts):
        raise OrdoError(f"{record.place}: the {what} should be text, or a list of it")
    return texts


def _bare_row(record: Record) -> Row:
    """With no header: a set and then its sentences, or a concept in each cell."""
    place, values = record.place, record.values
    start = int(len(values) > 2 and values[0].isdigit() and is_text(values[-1]))  # An id.
    first, rest = values[start], filled(values[start + 1 :])
    if not isinstance(first, str):
        return Row.parse(_texts(record, [0], "concepts"), [], place)
    if not rest and (pair := _with_sentence(first)):
        return Row.parse(pair[0], [pair[1]], place)
    if not any(map(is_text, rest)):
        row = Row.parse(filled(values) if rest else first, [], place)
        if not any(map(_is_no_concept, row.concepts)) and (rest or not _is_sentence(first)):
            return row
    elif all(" " in cell for cell in rest):
        return Row.parse(first, _texts(record, range(start + 1, len(values)), "references"), place)
    raise OrdoError(
        f"{place}: cannot tell concepts from sentences; "
        "start the file with a header that names `concepts` and `reference`"
    )


def _is_no_concept(text: str) -> bool:
    return bool(_SURE_MARK.fullmatch(text)) or (ends_sentence(text) and text.count(" ") > 3)


def _is_sentence(text: str) -> bool:
    """`dog frisbee catch throw park.` is a set with a stray full stop."""
    return ends_sentence(text) and text.count(" ") > 3 and bool(FUNCTION_WORDS & {*words(text)})


def _aligned_lines(file: File) -> list[str]:
    """Lines whose numbers matter, so that only the blank ones at the end are passed over."""
    lines = [line.strip() for _, line in file.lines()]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _paired_rows(
    file: File, references: Sequence[Path], columns: Sequence[str], header: bool | None
) -> Iterator[Row]:
    """A blank line in one file of references is fine, if another has a sentence there."""
    files, sets = list(map(File.at, references)), _sets_to_pair(file, columns, header)
    found = list(map(_aligned_lines, files))
    for each, lines in zip(files, found, strict=True):
        if not len(lines) <= len(sets) <= len(list(each.lines())):
            raise OrdoError(
                f"{file} has {len(sets)} lines and {each} has {len(lines)}; "
                "give a line of concepts for each reference"
            )
    rows: Iterator[tuple[Any, ...]] = zip_longest(sets, *found, fillvalue="")
    for number, (row, *given) in enumerate(rows, 1):
        if row and not any(given):
            wanted = " ".join(row.concepts)
            raise OrdoError(f"{files[0]}:{number}: blank; give a sentence for `{wanted}`")
        if any(given):
            yield Row.parse(row.concepts if row else "", given, f"{file}:{number}", row and row.id)


def _sets_to_pair(file: File, columns: Sequence[str], header: bool | None) -> list[Row | None]:
    """One for each record or, in plain text, for each line, with None for a blank one."""
    if columns or header or extension(file.path) in (".parquet", ".json", ".jsonl"):
        return list(_rows(file, columns[:1], header, False))
    lines = _aligned_lines(file)
    names = re.split(r"[,;\t]", lines[0]) if lines and header is None else []
    if file.start.lstrip().startswith('{"') or any(key(x) in _SURE[:2] for x in names):
        return list(_rows(file, (), header, False))
    sets = ((_with_sentence(line) or [line])[0] for line in lines)
    return [Row.parse(x, [], f"{file}:{n}", n) if x else None for n, x in enumerate(sets, 1)]
