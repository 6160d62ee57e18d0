"""Read anyone's sentences, and match them to the concept sets that they were written for."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ordo.concepts.sets.parsing import parse_concepts
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.sets.word_lists import MARK, with_sentence
from ordo.concepts.words.alignment import words
from ordo.concepts.words.grammar import FUNCTION_WORDS
from ordo.concepts.words.lexicon import plain
from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, filled, is_text, key, share
from ordo.reading.forms import MARKDOWN, TABLE, TEXT, form_of
from ordo.reading.pairing import id_of, pair_by_id
from ordo.reading.records import Record, read_records
from ordo.reading.rows import SAMPLE
from ordo.reading.text import File

_SENTENCE_FIELDS = (
    *("prediction", "predicted", "pred", "hypothesis", "generated", "generatedtext", "generation"),
    *("sentence", "output", "text"),
)
_SPECIAL_TOKEN = re.compile(
    r"</?s>|<(?:pad|bos|eos|extra_id_\d+|(?:start|end)_of_turn)>|<\|\w+\|>|\[(?:CLS|SEP|PAD)\]"
)
_CELL_SEPARATOR = re.compile(r'\t|[,;][^\s\d]|^"')
_LINE_NUMBER = re.compile(r"\d+[.):] +")

logger = logging.getLogger(__name__)


class _Prediction(NamedTuple):
    sentence: str
    place: str
    id: object = None
    concepts: Sequence[str] = ()
    """The concepts that the file says it was written for, if it says."""


def read_predicted_sentences(
    path: Path,
    sets: Sequence[ConceptSet],
    held_out: Sequence[ConceptSet] = (),
    ids: Sequence[object] = (),
    records: Sequence[int] = (),
) -> list[list[str]]:
    """Return the file's sentences for each set: one for each of its references.

    The file has a sentence for each reference, each record or each set, and may cover `held_out`
    too. `ids` and `records` give each reference's id, and the index of its record.
    """
    predictions = _read_predictions(File.at(path))
    layouts = list(_layouts(sets, records))
    if held_out:
        layouts += _layouts([*sets, *held_out], ())
    for layout in layouts:
        fitting = _exactly(max(layout.values()) + 1, predictions)
        if fitting:
            predictions = fitting
            break
    else:
        written = sum(bool(prediction.sentence) for prediction in predictions)
        also = f" (or {len(sets) + len(held_out)}, with the validation sets)" if held_out else ""
        raise OrdoError(
            f"{path} has {written} sentences; give one for each of the {len(layouts[0])} "
            f"references, or for each of the {len(sets)} concept sets{also}"
        )
    # A place that serves several references has the id of the first.
    gold_ids = {place: ids[row] if ids else None for row, place in reversed(layout.items())}
    predicted_ids = [prediction.id for prediction in predictions]
    paired = pair_by_id(predicted_ids, [gold_ids[n] for n in range(len(predictions))], path)
    sentences = without_special_tokens([predictions[index].sentence for index in paired], path)
    for concept_set in sets:
        for row in concept_set.rows:
            _check_concepts(predictions[paired[layout[row]]], concept_set)
    return [[sentences[layout[row]] for row in concept_set.rows] for concept_set in sets]


def _exactly(count: int, predictions: list[_Prediction]) -> list[_Prediction] | None:
    """Return `count` predictions, if the file has that many with or without its blank lines."""
    written = [prediction for prediction in predictions if prediction.sentence]
    if len(written) == count:
        return written
    # Otherwise a blank line is a system's empty sentence, unless it is left over at the end.
    if len(predictions) >= count and not any(extra.sentence for extra in predictions[count:]):
        return predictions[:count]
    return None


def without_special_tokens(sentences: Sequence[str], name: object) -> list[str]:
    """Remove what a decoder left around its sentences, such as `<pad>`, and say so."""
    tokens = {token: None for text in sentences for token in _SPECIAL_TOKEN.findall(text)}
    if not tokens:
        return list(sentences)
    logger.warning("%s: special tokens, which are not scored: %s", name, " ".join([*tokens][:10]))
    return [" ".join(_SPECIAL_TOKEN.sub(" ", text).split()) for text in sentences]


def _layouts(sets: Sequence[ConceptSet], records: Sequence[int]) -> Iterator[dict[int, int]]:
    """Yield each reference's place in a file of a sentence a reference, a record or a set."""
    rows = sorted(row for concept_set in sets for row in concept_set.rows)
    yield {row: place for place, row in enumerate(rows)}
    if records:
        yield dict(enumerate(records))
    in_order = sorted(sets, key=lambda concept_set: concept_set.rows[0])
    yield {row: place for place, concept_set in enumerate(in_order) for row in concept_set.rows}


def _check_concepts(prediction: _Prediction, concept_set: ConceptSet) -> None:
    claimed = {word for concept in prediction.concepts for word in words(plain(concept))}
    shared = [word for word in concept_set.concepts if claimed.issuperset(words(plain(word)))]
    if claimed and 2 * len(shared) < len(concept_set.concepts):
        raise OrdoError(
            f"{prediction.place} is for `{' '.join(prediction.concepts)}`, where "
            f"`{' '.join(concept_set.concepts)}` is due; give the same sets, in the same order"
        )


def _read_predictions(file: File) -> list[_Prediction]:
    """Read a sentence a line, a column of a table, or records such as `ordo generate` writes."""
    form = form_of(file, _names_sentence_field)
    top = filled(file.start.split("\n"))[:SAMPLE] if form is TABLE else []
    # A system may write plain sentences, commas and all, into a file named .csv.
    is_plain = (
        form is TABLE
        and share(_CELL_SEPARATOR.search, top) < 0.5
        and not _names_sentence_field(top[:1])
    )
    if form in (TEXT, MARKDOWN) or is_plain:
        return _from_lines(file)
    records = list(read_records(file, _names_sentence_field).stream)
    if form is TABLE and records and not _names_sentence_field(records[0].names):
        return _from_columns(records)
    return [prediction for record in records for prediction in _from_record(record)]


def _from_lines(file: File) -> list[_Prediction]:
    """Read lines, which may all open with their number, or with their concepts and a mark."""
    predictions = [_Prediction(line.strip(), f"{file}:{number}") for number, line in file.lines()]
    top = filled(prediction.sentence for prediction in predictions[:SAMPLE])
    are_numbered = len(top) > 1 and all(map(_LINE_NUMBER.match, top))
    have_concepts = share(lambda line: with_sentence(line, sure=False), top) > 1 / 3
    for index, (line, place, *_) in enumerate(predictions):
        number = _LINE_NUMBER.match(line) if are_numbered else None
        text = line[number.end() :] if number else line
        concepts, sentence = _split_line(text, have_concepts)
        predictions[index] = _Prediction(sentence, place, None, _concepts(concepts))
    return predictions


def _split_line(text: str, has_mark: bool) -> tuple[str, str]:
    """Return the concepts that a line opens with, if any, and its sentence."""
    at_tab = with_sentence(text.replace("\t", " = ", 1), sure=False) if "\t" in text else None
    *concepts, sentence = at_tab or (MARK.split(text, maxsplit=1) if has_mark else [text])
    return "".join(concepts), sentence


def _from_columns(rows: list[Record]) -> list[_Prediction]:
    """Take the one column of sentences. Before it may stand an id, and the concepts."""
    width = max(len(row.values) for row in rows)
    table = [[*map(str.strip, row.values), *[""] * (width - len(row.values))] for row in rows]
    columns = [filled(column) for column in zip(*table[:SAMPLE], strict=True)]
    for is_sentence in (ends_sentence, _has_function_words, is_text):
        likely = [index for index, cells in enumerate(columns) if share(is_sentence, cells) >= 0.5]
        if likely:
            break
    if len(likely) != 1 and width > 1:
        raise OrdoError(
            f"{rows[0].place}: cannot tell which column holds the predictions; "
            "start the file with a header that names it `prediction`"
        )
    sentence_column = likely[0] if likely else 0
    concept_columns = [
        index
        for index in range(sentence_column)
        if share(lambda cell: len(_concepts(cell)) > 1, columns[index]) > 0.5
    ]
    has_ids = sentence_column > 0 and 0 not in concept_columns
    return [
        _Prediction(
            " ".join(cells[sentence_column].split()),
            row.place,
            cells[0] if has_ids else None,
            _concepts(cells[concept_columns[0]]) if concept_columns else (),
        )
        for row, cells in zip(rows, table, strict=True)
    ]


def _from_record(record: Record) -> list[_Prediction]:
    fields = dict(zip(map(key, record.names), record.values, strict=False))
    name = next((name for name in _SENTENCE_FIELDS if name in fields), None)
    value = fields[name] if name else record.values[0]
    is_bare_list = isinstance(value, list) and not fields
    texts = value if is_bare_list else ["" if value is None else value]
    if (fields and not name) or not all(isinstance(text, str) for text in texts):
        raise OrdoError(f'{record.place}: no sentence; put it under "sentence" or "prediction"')
    concepts = _concepts(fields.get("concepts") or fields.get("conceptset"))
    record_id = id_of(record)
    return [
        _Prediction(" ".join(text.split()), record.place, record_id, concepts) for text in texts
    ]


def _names_sentence_field(names: Sequence[str]) -> bool:
    return not set(map(key, names)).isdisjoint(_SENTENCE_FIELDS)


def _has_function_words(text: str) -> bool:
    return not FUNCTION_WORDS.isdisjoint(words(text))


def _concepts(given: object) -> list[str]:
    """Return the concepts in a cell or a field, or none if it does not hold a set."""
    with suppress(OrdoError):
        return parse_concepts(filled(given) if isinstance(given, list) else str(given or ""), "")
    return []
