"""Step 3 for concept sets: which fields of a record hold its concepts, and which its references."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ordo.concepts.sets.parsing import Row, concepts_of
from ordo.errors import OrdoError
from ordo.reading.cells import as_list, ends_sentence, filled, is_text, key, numbered, share
from ordo.reading.records import Record, read_records
from ordo.reading.text import File, read_lines

# Alone in a row, the later ones may be concepts themselves.
_SURE = ("conceptset", "concepts", "keywords", "inputtext", "sourcetext")
_CONCEPTS = (*_SURE[:2], "concept", *_SURE[2:], "source", "src", "input")
_REFERENCES = (
    *("scene", "references", "reference", "target", "sentences", "sentence", "text", "tgt"),
    *("targettext", "output", "caption"),
)
_WORDS = re.compile(r"\w[\s#|;,']+\w").search
_CURE = "--columns, with the concepts first (in params, `columns`)"

logger = logging.getLogger(__name__)


def read_concept_file(
    path: Path,
    references: Path | None = None,
    columns: Sequence[str] = (),
    header: bool | None = None,
    derive: bool = False,
) -> list[Row]:
    """A row for each record. `references` goes line by line with a file of a set a line.

    With `derive`, sentences that come without concepts get their own, or none if they are short.
    """
    if references:
        rows = list(_paired_rows(path, references))
    else:
        rows = list(_rows(File.at(path), columns, header, derive))
    if not rows:
        raise OrdoError(f"{path} has no concept set; put one on each line")
    return rows


def _rows(file: File, columns: Sequence[str], header: bool | None, derive: bool) -> Iterator[Row]:
    records = read_records(file, _knows, header, columns)
    if records.kind == "lines" and header is None and _knows(file.start.lstrip().split("\n")[:1]):
        records = read_records(file, _knows, header=True)
    for record, (concepts, references) in records.each_with(partial(_roles, columns, derive)):
        sentences = _texts(record, references, "references")
        if concepts:
            given = _texts(record, concepts, "concepts")
            one_cell = len(concepts) == 1 and as_list(record.values[concepts[0]]) is None
            yield Row.parse("".join(given) if one_cell else given, sentences, record.place)
        elif references:
            for sentence in filled(sentences):
                found = concepts_of(sentence)
                yield Row.parse(found, [sentence], record.place) if found else Row([], [sentence])
        else:
            yield _bare_row(record)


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
        return [], [0] * (derive and sum(map(ends_sentence, texts)) >= len(sample) / 2)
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
    if not any(map(is_text, rest)):
        row = Row.parse(filled(values) if rest else first, [], place)
        if not any(ends_sentence(each) and each.count(" ") > 3 for each in row.concepts):
            return row
    elif all(" " in cell for cell in rest):
        return Row.parse(first, _texts(record, range(start + 1, len(values)), "references"), place)
    raise OrdoError(
        f"{place}: cannot tell concepts from sentences; "
        "start the file with a header that names `concepts` and `reference`"
    )


def _aligned_lines(path: Path) -> list[str]:
    """Lines whose numbers matter, so that only the blank ones at the end are passed over."""
    lines = [line.strip() for _, line in read_lines(path)]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _paired_rows(path: Path, references: Path) -> Iterator[Row]:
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
