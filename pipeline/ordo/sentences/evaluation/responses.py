"""Files of orders in labels or numbers, such as `C A B`: predictions, pupils' answers and keys."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, key, numbered, share
from ordo.reading.forms import MARKDOWN, TABLE
from ordo.reading.headers import TITLE_ROWS
from ordo.reading.pairing import ID_NAMES, id_of
from ordo.reading.records import Record, read_records
from ordo.reading.rows import SAMPLE
from ordo.reading.text import File

_NAME_PARTS = ("firstname", "lastname", "surname")
_PEOPLE = ("name", "student", "pupil", *_NAME_PARTS, "studentid", "email", "emailaddress")
_QUESTIONS = ("question", "exercise", "q")
_PREDICTIONS = ("prediction", "predicted", "pred", "predictedorder")
_ANSWERS = (*_PREDICTIONS, "labels", "order", "indices", "answer", "answers", "key")

_LABEL = re.compile(r"[a-z]?\d{1,3}|[^\W\d_]|[ivx]+")
_BETWEEN = re.compile(r"""[\s,;|/>()\[\]"'*\-\u2013\u2192\u3001]+""")
_FLOAT = re.compile(r"(?<![\w.])\d+\.(?:0+|\d+[eE]\+\d+)(?![\w.])")
"""It matches a whole number as pandas or NumPy may write it."""
_NAME = re.compile(r"([^:=\t,;]{1,80}?)(?:[:=\t,;]|[.)]\s)")


class Response(NamedTuple):
    """A line or a record of such a file."""

    line: int
    text: str
    """Its labels, perhaps after a name. A table's cells have tabs between them."""
    person: object = None
    id: object = None
    """The id of its document or its question."""
    has_sentences: bool = False


def read_responses(file: File) -> Iterator[Response]:
    """Read a pupil's or a model's answer from each line or record of a file.

    Lines such as `---` are skipped, and so are a table's header and what is above it.
    """
    records = read_records(file, _is_known_field, header=False)
    stream: Iterator[Record] = (record for record in records.stream if not _is_separator(record))
    if records.form in (TABLE, MARKDOWN):
        stream = _under_header(stream)
    top = list(islice(stream, SAMPLE))
    columns = _columns_of_orders(top)
    return (_response(record, columns) for record in chain(top, stream))


def holds_orders(file: File) -> bool:
    """Tell a file of orders from a file of documents."""
    with suppress(OrdoError):  # The reader of documents will name the fault.
        top = list(islice(read_responses(file), SAMPLE))
        if any(response.has_sentences for response in top):
            return False
        orders = sum(_has_an_order(response.text) for response in top)
        sentences = sum(ends_sentence(response.text) for response in top)
        return orders > sentences and 3 * orders >= len(top)
    return False


def _has_an_order(text: str) -> bool:
    """Tell a line that ends in labels: several, or one after a name or a number."""
    name, labels = named_labels(text)
    if len(labels) > 1 or (name and labels):
        return True
    words = re.sub(r"\b\d+[.)] ", "", text).split(maxsplit=1)
    return len(words) == 2 and len(_labels(words[1])) > 1


def named_labels(text: str) -> tuple[str | None, list[str]]:
    """Cut a line such as `Bo: CAB` into its name and its labels. Other lines have no labels."""
    labels = _labels(text)
    is_after_id = text.count("\t") == 1 and len(labels) > 2
    if labels and not is_after_id:
        return None, labels
    name = _NAME.match(text)
    if not name or (" " in name[1] and ends_sentence(name[0])):
        return None, []
    return name[1].strip(), _labels(text[name.end() :])


def _labels(text: str) -> list[str]:
    """Return a text's labels in lower case, or none if it holds anything else."""
    words = [word for word in _BETWEEN.split(unicodedata.normalize("NFKC", text)) if word]
    if not all(word.isdigit() for word in words) and any(word.isdigit() for word in words):
        return []
    if len(words) > 1 and all(_LABEL.fullmatch(word.lower()) for word in words):
        return [re.sub(r"^s(?=\d)", "", word.lower()) for word in words]
    labels: list[str] = []
    for word in words:
        codes = sorted(map(ord, word))
        if word.isalnum() and codes == list(range(codes[0], codes[0] + len(codes))):  # As in CAB.
            labels += word.lower()
        elif len(words) == 1 and _LABEL.fullmatch(word.lower()):
            labels.append(word.lower())
        else:
            return []
    return labels


def _is_known_field(names: Sequence[str]) -> bool:
    """Tell a header. `Q1` opens a key's row too, but that row holds an order."""
    is_known = any(
        _field(name) in (*_PEOPLE, *ID_NAMES) or numbered(name)[0] in (*_ANSWERS, *_QUESTIONS)
        for name in names
    )
    has_order = any(len(_labels(name)) > 1 and not name.isdigit() for name in names)
    has_labels = len(names) > 1 and all(len(name.strip()) == 1 for name in names[1:])
    return is_known and not has_order and not (has_labels and names[0][-1:].isdigit())


def _cells(record: Record) -> list[str]:
    """Return a record's values as text. A Markdown line has cells between bars, and no markup."""
    cells = list(map(_text, record.values))
    if record.has_fields:
        return cells
    line = re.sub(r"^(?:[-*+]|#+) |\*\*", "", cells[0])
    if not line.startswith("|"):
        return [line]
    return [cell.strip() for cell in line[1:].removesuffix("|").split("|")]


def _is_separator(record: Record) -> bool:
    return isinstance(record.data, str) and bool(re.fullmatch(r"[-=|: ]{3,}|[,;\s]+", record.data))


def _under_header(rows: Iterator[Record]) -> Iterator[Record]:
    """Name a table's cells. A row that is too long is one pupil's slip, so it keeps no names."""
    top = list(islice(rows, TITLE_ROWS + 1))
    is_header = [_is_known_field(_cells(row)) for row in top]
    if True not in is_header:
        yield from chain(top, rows)
        return
    index = is_header.index(True)
    header = _cells(top[index])
    for row in chain(top[index + 1 :], rows):
        cells = _cells(row)
        if any(cells[len(header) :]):
            yield row
        elif cells != header:
            cells = [*cells, *[""] * len(header)][: len(header)]
            yield replace(row, data=cells, names=tuple(header))


def _columns_of_orders(records: Sequence[Record]) -> set[str]:
    """Find the fields that hold orders under any name, as a form's questions do."""
    cells: dict[str, list[str]] = {}
    for record in records:
        for name, value in zip(record.names, record.values, strict=False):
            cells.setdefault(name, []).append(_text(value))
    return {
        name
        for name, texts in cells.items()
        if _field(name) not in (*_PEOPLE, *ID_NAMES)
        and share(lambda text: len(_labels(text)) > 1, filter(None, texts)) >= 0.5
    }


def _response(record: Record, columns_of_orders: set[str]) -> Response:
    """Find a record's answers, and the person and the question that they belong to."""
    if not record.names:
        return Response(record.line, "\t".join(_cells(record)).strip(), id=record.key)
    cells = _cells(record)
    fields = dict(zip(map(_field, record.names), cells, strict=True))
    indices = _answer_fields(record.names)
    indices = indices or [i for i, name in enumerate(record.names) if name in columns_of_orders]
    text = "\t".join(cells[index] for index in indices)
    people = [name for name in _PEOPLE if fields.get(name)]
    people = [name for name in people if name in _NAME_PARTS] or people[:1]
    person = " ".join(fields[name] for name in people) or None
    record_id = id_of(record)
    question = next((fields[name] for name in _QUESTIONS if name in fields), None)
    # Beside a prediction, the sentences are the model's input.
    is_predicted = not fields.keys().isdisjoint(_PREDICTIONS) and _labels(text)
    has_sentences = not is_predicted and any(ends_sentence(cell) and " " in cell for cell in cells)
    if question is not None:
        return Response(record.line, text, person or record_id, question, has_sentences)
    return Response(record.line, text, person, None if person else record_id, has_sentences)


def _answer_fields(names: Sequence[str]) -> list[int]:
    """Find the fields that are named as answers: `order`, or `Q1`, `Q2` and so on."""
    stems = [numbered(name) for name in names]
    for wanted in (*_ANSWERS, *_QUESTIONS, ""):
        fields = [
            (number or 0, index)
            for index, (stem, number) in enumerate(stems)
            if stem == wanted and (number is not None or stem in _ANSWERS)
        ]
        if fields:
            return [index for _, index in sorted(fields)]
    return []


def _field(name: str) -> str:
    """Spell a field's name as the lists above do. A form asks for `Your full name`."""
    spelt = key(name)
    return "name" if spelt.endswith("name") and spelt not in _NAME_PARTS else spelt


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    text = "" if value is None else str(value).strip()
    return _FLOAT.sub(lambda number: f"{float(number[0]):.0f}", text)
