"""Orders written as labels or numbers, such as `C E D A B`: answers, and the keys to them."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.text import File, extension

_LABEL = re.compile(r"[A-Za-z]?\d{1,3}|[^\W\d_]|[A-Z]{2}|[ivx]+|[IVX]+|[\u2460-\u2473]")
_BETWEEN = re.compile(r"""[\s,;|>()\[\]"'\-\u2013\u2192\u3001\uff0c]+""")
_AFTER_NAME = re.compile(r"[:\t,;=]|[.)](?=\s)")
_NAME = re.compile(r"[^\s,;]+(?:(?<![.!?]) [^\s,;]+){0,2}")
_HEADER = re.compile(
    r"(?i)(\W*+(name|student|id|answers?|order|labels|key|q(uestion)?)[ \d]*+)+\W*"
)
_FIELDS = ("labels", "order", "indices", "answer", "prediction", "predicted")


class Line(NamedTuple):
    number: int
    name: object
    """The id or the person that it starts with, or None."""
    labels: list[str]


class Marked(NamedTuple):
    places: list[list[int]]
    ids: list[object]
    questions: list[int]
    """Which line of the key each answers, from 1."""


def read_orders(file: File) -> list[Line] | None:
    """The file's lines, if each is an order of labels, perhaps after a name. Else None."""
    if extension(file.path) == ".parquet":
        return None
    with file.bytes() as stream:
        if stream.read(4) in (b"PAR1", b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0"):
            return None
    found = []
    for number, name, text in _lines(file, beside_sentences=False):
        cuts = _named(text, _AFTER_NAME)
        # A row of sentences with its answer in the last column is a document.
        readings = ((x, _labels(rest)) for x, rest in cuts if x is None or _NAME.fullmatch(x))
        if not (reading := next((each for each in readings if each[1]), None)):
            return None
        found.append(Line(number, reading[0] if name is None else name, reading[1]))
    return found if any(len(line.labels) > 1 for line in found) else None


def mark(answers: File, key: Sequence[Line], origin: object) -> Marked:
    """Mark any number of people's answers. A line answers the key's next line, or all of them."""
    for line in key:
        if len({label.casefold() for label in line.labels}) < len(line.labels):
            raise OrdoError(f"{origin}:{line.number}: a label comes twice; give each once")
    found, turn = Marked([], [], []), 0
    for number, given, text in _lines(answers, beside_sentences=True):
        for asked in [[key[turn]], key][: 1 if turn else 2]:
            if answer := _answer(text, [line.labels for line in asked]):
                break
        else:
            raise OrdoError(
                f"{answers}:{number}: expected each of {' '.join(sorted(key[turn].labels))} once, "
                f"as at {origin}:{key[turn].number}; correct the line, or remove it"
            )
        name, places = answer
        for order in places:
            if len(order) > 1:
                found.places.append(order)
                names = (given, name, key[turn].name, number)
                found.ids.append(next(each for each in names if each is not None))
                found.questions.append(turn + 1)
            turn = (turn + 1) % len(key)
    if turn or not found.places:
        raise OrdoError(f"{answers} lacks the answer to {origin}:{key[turn].number}; add it")
    return found


def _lines(file: File, beside_sentences: bool) -> Iterator[tuple[int, object, str]]:
    """Each line's number, id and text, but for a header. A JSON object gives its order's text."""
    rows = ((number, line.strip()) for number, line in file.lines() if line.strip())
    for index, (number, line) in enumerate(rows):
        try:
            record = json.loads(line) if line.startswith("{") else {}
        except ValueError:
            record = {}
        field = next((name for name in _FIELDS if name in record), None)
        alone = not any(re.match("sent|text|s\\d", name) for name in record)
        if field and (alone or beside_sentences):
            yield number, record.get("name", record.get("id")), str(record[field])
        elif index or _labels(line) or not _HEADER.fullmatch(line[:200]):
            yield number, None, line


def _named(text: str, after: re.Pattern[str]) -> Iterator[tuple[str | None, str]]:
    """The ways to cut a short name off the start, beginning with none."""
    yield None, text
    for cut in after.finditer(text[:80]):
        name = text[: cut.start()].strip(' ",')
        if name and not (len(name.split()) > 1 and name.endswith((".", "?", "!"))):
            yield name, text[cut.end() :]


def _labels(text: str) -> list[str]:
    words = list(filter(None, _BETWEEN.split(text)))
    if len(words) == 1 and (words[0].isupper() or words[0].islower() or words[0].isdigit()):
        codes = sorted(map(ord, words[0]))
        if codes == list(range(codes[0], codes[0] + len(codes))):  # As in CEDAB.
            return list(words[0])
    alike = len({word.isdigit() for word in words}) == 1
    return words if alike and all(map(_LABEL.fullmatch, words)) else []


def _answer(text: str, keys: Sequence[list[str]]) -> tuple[str | None, list[list[int]]] | None:
    """The name on a line, and its `gold_places` for each key, if it answers just those."""
    keys = [[label.casefold() for label in key] for key in keys]
    known = {label for key in keys for label in key}
    for name, rest in _named(text, re.compile(rf"{_AFTER_NAME.pattern}|\s")):
        # `A C E D A B` has a label too many, and is not A's answer.
        before = text[: len(text) - len(rest)]
        named = re.search(r"[:=.)\t]$|^\d+[,;]$", before)
        if name and not named and _BETWEEN.split(name)[-1].casefold() in known:
            return None
        words = filter(None, _BETWEEN.split(rest.casefold().replace(".", " ")))
        labels = [label for word in words for label in ([word] if word in known else word)]
        if len(labels) == sum(map(len, keys)):
            parts = [[labels.pop(0) for _ in key] for key in keys]
            if list(map(sorted, parts)) == list(map(sorted, keys)):
                return name, list(map(gold_places, parts, keys))
    return None
