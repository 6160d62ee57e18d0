"""Step 3 for concept sets: which fields of a record hold its concepts, and which its references."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from ordo.concepts.sets.parsing import Row, concepts_of, on_one_line
from ordo.concepts.sets.word_lists import WordList, with_sentence
from ordo.errors import OrdoError
from ordo.reading.cells import as_list, ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.forms import TEXT
from ordo.reading.pairing import id_of
from ordo.reading.records import Record, read_records
from ordo.reading.text import File

# Alone in a row, the later ones may be concepts themselves.
_SURE = ("conceptset", "concepts", "keywords", "inputtext", "sourcetext")
_CONCEPTS = (*_SURE[:2], "concept", *_SURE[2:], "source", "src", "input", "words")
_REFERENCES = (
    *("scene", "references", "reference", "target", "sentences", "sentence", "text", "tgt"),
    *("targettext", "output", "caption"),
)
_TERMS = ("term", "word", "front", "vocabulary")
_BESIDE_TERMS = {"definition", "meaning", "back", "translation", "week", "unit", "lesson"}
_WORDS = re.compile(r"\w[\s#|;,']+\w").search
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
    return [replace(row, references=own) for row, own in zip(rows, sentences, strict=True)]


def read_references(paths: Sequence[Path]) -> list[list[str]]:
    """Gather each line's sentences from all the files. A line may be blank in some of them."""
    files = [[line for _, line in File.at(path).lines()] for path in paths]
    lines = [on_one_line(texts) for texts in zip_longest(*files, fillvalue="")]
    while lines and not lines[-1]:
        lines.pop()
    for path, own in zip(paths, files, strict=True):
        if len(own) < len(lines):
            raise OrdoError(
                f"{path} has {len(own)} lines, and another file of references has {len(lines)}; "
                "give a blank line where it has no reference"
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
    for record, read in records.each_with(partial(_reader, columns, header, derive)):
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


def _reader(
    columns: Sequence[str], header: bool | None, derive: bool, sample: list[Record]
) -> Callable[[Record], list[Row]]:
    """Choose how to read the records that have these names."""
    first = sample[0]
    if columns and (first.names or derive or len(columns) > 1):
        concepts, *references = first.find(columns)
        if derive and not references:
            return partial(_derived, [concepts])
        return partial(_named, [concepts], references, False)
    if first.names:
        named, references = _roles(derive, sample)
        return partial(_named, named, references, True) if named else partial(_derived, references)
    if not isinstance(first.values[0], str):
        return partial(_named, [0], [], False)
    texts = filled(record.values[0] for record in sample if not filled(record.values[1:]))
    sentences = [x for x in texts if ends_sentence(x) and not with_sentence(x, sure=False)]
    if derive and len(sentences) >= len(sample) / 2:
        return partial(_derived, [0])
    word_list = WordList.study(sample, int(columns[0]) - 1 if columns else None, header)
    return lambda record: [row] if (row := word_list.read(record)) else []


def _named(concepts: list[int], references: list[int], guessed: bool, record: Record) -> list[Row]:
    if guessed:
        concepts = _held(record, concepts, _SURE, "concepts")
        references = _held(record, references, _REFERENCES, "references")
    sentences = _texts(record, references, "references")
    given = _texts(record, concepts, "concepts")
    is_one_cell = len(concepts) == 1 and as_list(record.values[concepts[0]]) is None
    is_term = is_one_cell and record.names and key(record.names[concepts[0]]) in _TERMS
    as_text = is_one_cell and not (is_term and "," not in "".join(given))
    return [Row.parse("".join(given) if as_text else given, sentences, record.place)]


def _derived(references: list[int], record: Record) -> list[Row]:
    rows = []
    for sentence in filled(_texts(record, references, "references")):
        concepts = concepts_of(sentence)
        rows.append(
            Row.parse(concepts, [sentence], record.place) if concepts else Row([], [sentence])
        )
    return rows


def _held(record: Record, fields: list[int], wanted: Sequence[str], what: str) -> list[int]:
    """`fields` or, if this record leaves them empty, those under the next name that it fills."""
    if filled(_texts(record, fields, what)):
        return fields
    for others in (_fields(record.names, [name]) for name in wanted):
        for value in (record.values[index] for index in others):
            if filled([value] if (items := as_list(value)) is None else items):
                return others
    return fields


def _knows(names: Sequence[str]) -> bool:
    keys = set(map(key, names))
    if any(map(ends_sentence, names)) and any(map(is_text, names)):
        return False
    paired = _fields(names, _CONCEPTS) and _fields(names, _REFERENCES)
    alone = keys - {"", "id"} in [
        {x} for x in ("sentence", "sentences", "text", "reference", "input")
    ]
    are_cards = keys & {*_TERMS, "words"} and keys & {*_BESIDE_TERMS, "sentence", "example"}
    return bool(keys & {*_SURE, "concept1"} or paired or alone or are_cards)


def _roles(derive: bool, sample: list[Record]) -> tuple[list[int], list[int]]:
    """Find the fields of concepts, and those of references."""
    place, names = sample[0].place, sample[0].names
    named = _fields(names, (*_CONCEPTS, *_TERMS))
    references = _fields(names, _REFERENCES)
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
