"""Documents in records: one in each, or a sentence in each."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import Record, Records
from ordo.reading.spans import to_json
from ordo.reading.text import MAX_BYTES, File
from ordo.sentences.documents.answers import Answer, find_answer
from ordo.sentences.documents.entries import Documents, Entry, Frame, kept
from ordo.sentences.documents.fields import Holding, Holdings, copied
from ordo.sentences.documents.parallel import Parallel, find_parallel
from ordo.sentences.documents.roles import Roles, find_roles
from ordo.sentences.documents.settings import MAX_SENTENCES, Reading, limit_sentences

logger = logging.getLogger(__name__)


class _Schema(NamedTuple):
    """What the fields mean, in records that have the same names."""

    roles: Roles
    answer: Answer | None = None
    parallel: Parallel | None = None


def in_records(file: File, records: Records, reading: Reading, guess: bool) -> Documents:
    entries = _entries(file, records, reading, guess)
    around = records.head, records.between, records.tail, records.titles, records.is_exact
    return Documents(file, records.form, entries, records.extension, *around)


def _entries(file: File, records: Records, reading: Reading, guess: bool) -> Iterator[Entry]:
    groups: dict[str, list[tuple[Record, Roles]]] = {}
    held = line = 0
    for record, schema in records.each_with(lambda x: _study(x, records, reading, guess)):
        roles, line = schema.roles, record.line
        if roles.document is None:
            try:
                yield _entry(record, schema, records.between)
            except OrdoError as error:
                file.bad(error)
        elif (name := record.values[roles.document]) is None or not str(name).strip():
            file.bad(OrdoError(f"{record.place}: no document id; give every sentence one"))
        else:
            if file.pipe and not groups:
                logger.info("%s has a sentence a record, so answers wait for its end", file)
            held += len(str(record.values))
            if file.on_bad and held > MAX_BYTES:
                raise OrdoError(
                    f"{file} has a sentence a record, which cannot be streamed, and is "
                    f"over {MAX_BYTES // 1_000_000} MB; split it, or give it a document a record"
                )
            group = groups.setdefault(str(name).strip(), [])
            group.append((record, roles))
            if len(group) > MAX_SENTENCES and not file.on_bad:
                limit_sentences(len(group), group[0][0].place)
    for group in groups.values():
        try:
            yield from _gathered(group, records.between)
        except OrdoError as error:
            file.bad(error)
    if records.rest:
        yield kept(file, line, "".join(records.rest))


def _study(sample: list[Record], records: Records, reading: Reading, guess: bool) -> _Schema:
    first = sample[0]
    if not first.has_fields:
        return _Schema(Roles([0], abbreviations=reading.abbreviations))
    if not first.names and records.separator != "\t":
        _refuse_cut_sentences(sample, records.separator)
    roles = find_roles(sample, reading.columns, reading.prose)
    numbered = records.separator == "\t" and "".join(first.names)[-1:].isdigit()
    grows = roles.runs_on is not None and (numbered or not first.names)
    roles = replace(roles, abbreviations=reading.abbreviations, grows=grows)
    rows = []
    # A bad record is refused in its turn, and has no say in how the others are read.
    for record in sample if roles.document is None and not roles.endings else []:
        with suppress(OrdoError):
            rows.append(roles.find(record))
    if not rows:
        return _Schema(roles)
    answer = find_answer(rows, roles, reading.answer, guess)
    taken = {*roles.text, *(answer.fields if answer else ())}
    return _Schema(roles, answer, find_parallel(rows, taken))


def _entry(record: Record, schema: _Schema, between: str) -> Entry:
    roles, answer, parallel = schema
    row = roles.find(record)
    order = answer and answer.read(row)
    if answer and not order and len(row.texts) > 1:
        raise OrdoError(
            f"{record.place}: the answer should give each of {len(row.texts)} sentences "
            "once; mend it, or pass --answer none (in params, `answer: none`)"
        )
    followers = [parallel, answer if order else None]
    text = set(roles.text)
    named = enumerate(zip(record.names or ["id"], record.values, strict=False))
    fields = {name: value for index, (name, value) in named if name and index not in text}
    return Entry(
        record.file,
        record.line,
        replace(row, followers=list(filter(None, followers))),
        [_frame(record)],
        apart="" if between or record.after.endswith(("\n", "\r")) else "\n",
        fields=fields if record.key is None else {"id": record.key} | fields,
        answer=order,
        labels=row.inner.labels,
        exercise=row.inner.exercise,
    )


def _frame(record: Record) -> Frame:
    span = record.start - len(record.label), record.start + len(record.source)
    return Frame(record.before, span, record.after)


@dataclass(frozen=True)
class _Rows(Holdings):
    """A sentence a record. Under a JSON object, each record's key moves with it."""

    records: Sequence[Record]

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        bodies = super().bodies(texts, order, copy)
        if self.records[0].key is None:
            return bodies
        keys = [*(record.key for record in self.records), f"{self.records[-1].key}+"]
        pairs = zip(order, bodies, strict=True)
        return [f"{to_json(copied(keys[index], copy))}: {body}" for index, body in pairs]


def _gathered(group: list[tuple[Record, Roles]], between: str) -> Iterator[Entry]:
    """Yield a document with a sentence a record, and then its records that have none."""
    first, first_roles = group[0]
    rows = [pair for pair in group if pair[1].find(pair[0]).texts]
    frames = [_frame(record) for record, _ in rows]
    if not between:  # The last line of the file may come before others now.
        frames = [frame._replace(after=frame.after or "\n") for frame in frames]
    rows.sort(key=lambda pair: _position(*pair))
    holdings = [Holding(x.value, its.text[0], its.position, its.document) for x, its in rows]
    fields = {first.names[i]: x for i, x in enumerate(first.values) if i == first_roles.document}
    if rows:
        holder = _Rows(holdings, [record for record, _ in rows])
        yield Entry(first.file, first.line, holder, frames, between, fields=fields)
    for record, roles in group:
        if not roles.find(record).texts:
            yield _entry(record, _Schema(roles), between)


def _position(record: Record, roles: Roles) -> float:
    try:
        position = record.line if roles.position is None else float(record.values[roles.position])
    except (TypeError, ValueError, OverflowError):
        position = math.nan
    if not math.isfinite(position):
        raise OrdoError(f"{record.place}: the sentence's position is not a number; give one")
    return position


def _refuse_cut_sentences(sample: Sequence[Record], mark: str) -> None:
    """With no header to count cells by, a bare comma in a sentence would cut it unseen."""
    for row in [] if any(mark in "".join(row.values) for row in sample) else sample:
        has_sentence = any(map(ends_sentence, row.values))
        for left, right in pairwise(cell.strip() for cell in row.values):
            opened = left[:1].isupper() and not ends_sentence(left)
            if opened and right[:1].islower() and has_sentence:
                raise OrdoError(
                    f"{row.place}: the {mark!r} after {left[-30:]!r} seems to be inside a "
                    "sentence; put quotation marks around the sentence, or separate by tabs"
                )
