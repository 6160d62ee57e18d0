"""Step 3 for concept sets: which fields of a record hold its concepts, and which its references."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ordo.concepts.sets.parsing import Row, concepts_of, on_one_line
from ordo.concepts.sets.word_lists import WordList, with_sentence
from ordo.errors import OrdoError
from ordo.reading.cells import as_list, ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.forms import TEXT
from ordo.reading.pairing import id_of
from ordo.reading.records import Record, read_records
from ordo.reading.text import File

# These names make a row a header by themselves. The others could be concepts.
_SURELY_CONCEPTS = ("conceptset", "concepts", "keywords", "inputtext", "sourcetext")
_CONCEPTS = (
    *_SURELY_CONCEPTS[:2],
    "concept",
    *_SURELY_CONCEPTS[2:],
    "source",
    "src",
    "input",
    "words",
)
_REFERENCES = (
    *("scene", "references", "reference", "target", "sentences", "sentence", "text", "tgt"),
    *("targettext", "output", "caption"),
)
_ONLY_COLUMN = {"sentence", "sentences", "text", "reference", "input"}
_TERMS = ("term", "word", "front", "vocabulary")
_BESIDE_TERMS = {"definition", "meaning", "back", "translation", "week", "unit", "lesson"}
_has_several_words = re.compile(r"\w[\s#|;,']+\w").search
_CURE = "--columns, with the concepts first (in params, `columns`)"

logger = logging.getLogger(__name__)


def read_concept_file(
    path: Path,
    references: Path | Sequence[Path] | None = None,
    columns: Sequence[str] = (),
    header: bool | None = None,
    derive: bool = False,
) -> list[Row]:
    """Read a row for each record. Each file of `references` has a line for each of them.

    With `derive`, sentences that come without concepts get their own, or none if they are short.
    """
    file = File.at(path)
    if not references:
        return list(stream_concept_sets(file, columns, header, derive))
    rows = list(stream_concept_sets(file, columns[:1], header))
    paths = [references] if isinstance(references, Path) else references
    lines = read_references(paths)
    sentences = list(filter(None, lines))
    if len(rows) == len(lines) > len(sentences):
        index = lines.index([])
        wanted = " ".join(rows[index].concepts)
        raise OrdoError(f"{paths[0]}:{index + 1}: blank; give a sentence for `{wanted}`")
    if len(rows) != len(sentences):
        raise OrdoError(
            f"{file} has {len(rows)} lines and {paths[0]} has {len(sentences)}; "
            "give a line of concepts for each reference"
        )
    return [replace(row, references=texts) for row, texts in zip(rows, sentences, strict=True)]


def read_references(paths: Sequence[Path]) -> list[list[str]]:
    """Gather each line's sentences from all the files. A line may be blank in some of them."""
    files = [[line for _, line in File.at(path).lines()] for path in paths]
    lines = [on_one_line(texts) for texts in zip_longest(*files, fillvalue="")]
    while lines and not lines[-1]:
        lines.pop()
    for path, file_lines in zip(paths, files, strict=True):
        if len(file_lines) < len(lines):
            raise OrdoError(
                f"{path} has {len(file_lines)} lines, and another file of references has "
                f"{len(lines)}; give a blank line where it has no reference"
            )
    return lines


def stream_concept_sets(
    file: File, columns: Sequence[str], header: bool | None, derive: bool = False
) -> Iterator[Row]:
    """Yield each record's set as it is read."""
    # Lines have columns too, as in `weary - very tired`, so a number does not make a table.
    is_numbered = len(columns) == 1 and columns[0].isdigit() and not derive
    records = read_records(file, _knows, header, () if is_numbered else columns)
    if header is None and records.form is TEXT and _knows(file.start.lstrip().split("\n")[:1]):
        records = read_records(file, _knows, header=True)  # One column, under its name.
    is_empty = True
    for record, read in records.each_with(partial(_choose_reader, columns, header, derive)):
        try:
            rows = read(record)
        except OrdoError as error:
            file.bad(error)
            continue
        for row in rows:
            is_empty = False
            yield replace(row, id=id_of(record), line=record.line)
    if is_empty:
        raise OrdoError(f"{file} has no concept set; put one on each line")


def _choose_reader(
    columns: Sequence[str], header: bool | None, derive: bool, sample: list[Record]
) -> Callable[[Record], list[Row]]:
    """Choose how to read the records that have the same names as these."""
    first = sample[0]
    if columns and (first.names or derive or len(columns) > 1):
        concept_field, *reference_fields = first.find(columns)
        if derive and not reference_fields:
            return partial(_rows_of_sentences, [concept_field])
        return partial(_rows_of_fields, [concept_field], reference_fields)
    if first.names:
        concept_fields, reference_fields = _find_fields(derive, sample)
        if concept_fields:
            return partial(_rows_of_guessed_fields, concept_fields, reference_fields)
        return partial(_rows_of_sentences, reference_fields)
    if not isinstance(first.values[0], str):
        return partial(_rows_of_fields, [0], [])
    lines = filled(record.values[0] for record in sample if not filled(record.values[1:]))
    sentence_count = sum(
        ends_sentence(line) and not with_sentence(line, sure=False) for line in lines
    )
    if derive and sentence_count >= len(sample) / 2:
        return partial(_rows_of_sentences, [0])
    word_list = WordList.study(sample, int(columns[0]) - 1 if columns else None, header)
    return lambda record: list(filter(None, [word_list.read(record)]))


def _rows_of_fields(
    concept_fields: list[int], reference_fields: list[int], record: Record
) -> list[Row]:
    """Read a record's set. Text in one field is cut into concepts, unless it is a card's term."""
    references = _texts(record, reference_fields, "references")
    texts = _texts(record, concept_fields, "concepts")
    field = concept_fields[0]
    if len(concept_fields) > 1 or as_list(record.values[field]) is not None:
        return [Row.parse(texts, references, record.place)]
    text = "".join(texts)
    is_one_term = record.names and key(record.names[field]) in _TERMS and "," not in text
    return [Row.parse(texts if is_one_term else text, references, record.place)]


def _rows_of_guessed_fields(
    concept_fields: list[int], reference_fields: list[int], record: Record
) -> list[Row]:
    concept_fields = _filled_fields(record, concept_fields, _SURELY_CONCEPTS, "concepts")
    reference_fields = _filled_fields(record, reference_fields, _REFERENCES, "references")
    return _rows_of_fields(concept_fields, reference_fields, record)


def _rows_of_sentences(fields: list[int], record: Record) -> list[Row]:
    """Give each of a record's sentences its own concepts, or none if it is too short."""
    rows = []
    for sentence in filled(_texts(record, fields, "references")):
        if concepts := concepts_of(sentence):
            rows.append(Row.parse(concepts, [sentence], record.place))
        else:
            rows.append(Row([], [sentence]))
    return rows


def _filled_fields(
    record: Record, fields: list[int], wanted: Sequence[str], what: str
) -> list[int]:
    """Return `fields` or, if this record leaves them empty, those of the next name it fills."""
    if filled(_texts(record, fields, what)):
        return fields
    for name in wanted:
        others = _fields_named(record.names, [name])
        if any(filled(_items(record.values[index])) for index in others):
            return others
    return fields


def _knows(names: Sequence[str]) -> bool:
    """Tell whether a row is a header, by its names alone."""
    if any(map(ends_sentence, names)) and any(map(is_text, names)):
        return False
    keys = set(map(key, names))
    names_concepts = keys & {*_SURELY_CONCEPTS, "concept1"}
    names_both = _fields_named(names, _CONCEPTS) and _fields_named(names, _REFERENCES)
    besides_id = keys - {"", "id"}
    is_one_column = len(besides_id) == 1 and besides_id <= _ONLY_COLUMN
    are_cards = keys & {*_TERMS, "words"} and keys & {*_BESIDE_TERMS, "sentence", "example"}
    return bool(names_concepts or names_both or is_one_column or are_cards)


def _find_fields(derive: bool, sample: list[Record]) -> tuple[list[int], list[int]]:
    """Find the fields of concepts, and those of references."""
    place = sample[0].place
    names = sample[0].names
    concepts = _fields_named(names, (*_CONCEPTS, *_TERMS))
    references = _fields_named(names, _REFERENCES)
    if concepts and (references or not derive):
        return concepts, references

    # Under other names, the set is in numbered fields of words, or in the shortest of several.
    indices = range(len(names))
    cells = [filled(str(record.values[index] or "") for record in sample) for index in indices]
    unnamed = [index for index in indices if index not in concepts + references]
    wordy = [index for index in unnamed if share(_has_several_words, cells[index]) > 0.5]
    wordy.sort(key=lambda index: len("".join(cells[index])))
    numbered_words = [
        index
        for index in indices
        if numbered(names[index])[1] is not None and not any(map(is_text, cells[index]))
    ]
    if not concepts and len(numbered_words) > 1:
        concepts = numbered_words
    elif not concepts and wordy and share(ends_sentence, cells[wordy[0]]) < 0.5:
        concepts = [wordy.pop(0)]
    references = references or [index for index in wordy if share(is_text, cells[index]) >= 0.5]
    if not concepts and not (derive and references):
        raise OrdoError(f'{place}: needs "concepts" or "concept_set"; to name others, pass {_CURE}')
    shown = [", ".join(names[i] for i in fields) or "none" for fields in (concepts, references)]
    logger.warning("%s: concepts: %s; references: %s; to choose, pass %s", place, *shown, _CURE)
    return concepts, references


def _fields_named(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Find the fields under the first of the `wanted` names that is there, numbered or not."""
    stems = [numbered(name)[0] for name in names]
    first = next((name for name in wanted if name in stems), None)
    return [index for index, stem in enumerate(stems) if stem == first]


def _texts(record: Record, fields: Sequence[int], what: str) -> list[str]:
    items = [item for index in fields for item in _items(record.values[index]) if item is not None]
    if not all(isinstance(item, str) for item in items):
        raise OrdoError(f"{record.place}: the {what} should be text, or a list of it")
    return items


def _items(value: Any) -> list[Any]:
    items = as_list(value)
    return [value] if items is None else items
