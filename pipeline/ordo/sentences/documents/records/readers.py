"""Documents in records: one in each, or a sentence in each."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import Record, Records
from ordo.reading.spans import to_json
from ordo.reading.text import MAX_BYTES, File
from ordo.sentences.documents.entries import DocumentStream, Entry, Frame, fixed_text
from ordo.sentences.documents.records.answers import AnswerFields, find_answer
from ordo.sentences.documents.records.holders import SentenceRecord, SentenceRecords, id_of_copy
from ordo.sentences.documents.records.parallel import ParallelFields, find_parallel
from ordo.sentences.documents.records.roles import Roles, find_roles
from ordo.sentences.documents.settings import ReadingSettings, limit_sentences

logger = logging.getLogger(__name__)


class _Schema(NamedTuple):
    """What the fields mean, in records that have the same names."""

    roles: Roles
    answer: AnswerFields | None = None
    parallel: ParallelFields | None = None


def documents_in_records(
    file: File, records: Records, reading: ReadingSettings, guess: bool
) -> DocumentStream:
    """Stream the documents that some records hold. `guess` is as in `open_documents`."""
    return DocumentStream(
        file,
        records.form,
        _entries(file, records, reading, guess),
        records.extension,
        head=records.head,
        between=records.between,
        tail=records.tail,
        title_rows=records.titles,
        is_exact=records.is_exact,
    )


def _entries(
    file: File, records: Records, reading: ReadingSettings, guess: bool
) -> Iterator[Entry]:
    groups = _SentenceGroups(file)
    line = 0
    for record, schema in records.each_with(partial(_find_schema, records, reading, guess)):
        line = record.line
        if schema.roles.document is not None:
            groups.add(record, schema.roles, record.values[schema.roles.document])
            continue
        try:
            yield _entry(record, schema, records.between)
        except OrdoError as error:
            file.bad(error)
    for group in groups.by_id.values():
        try:
            yield from _gathered(group, records.between)
        except OrdoError as error:
            file.bad(error)
    if records.rest:
        yield fixed_text(file, line, "".join(records.rest))


class _SentenceGroups:
    """It holds records of one sentence until the file ends, since they may lie anywhere."""

    def __init__(self, file: File) -> None:
        self.by_id: dict[str, list[tuple[Record, Roles]]] = {}
        self._file = file
        self._characters = 0

    def add(self, record: Record, roles: Roles, document_id: object) -> None:
        file = self._file
        name = "" if document_id is None else str(document_id).strip()
        if not name:
            file.bad(OrdoError(f"{record.place}: no document id; give every sentence one"))
            return
        if file.pipe and not self.by_id:
            logger.info("%s has a sentence a record, so answers wait for its end", file)
        self._characters += len(str(record.values))
        if file.on_bad and self._characters > MAX_BYTES:
            raise OrdoError(
                f"{file} has a sentence a record, which cannot be streamed, and is "
                f"over {MAX_BYTES // 1_000_000} MB; split it, or give it a document a record"
            )
        group = self.by_id.setdefault(name, [])
        group.append((record, roles))
        if not file.on_bad:  # Nothing may be skipped, so don't wait for the file's end.
            limit_sentences(len(group), group[0][0].place)


def _find_schema(
    records: Records, reading: ReadingSettings, guess: bool, sample: list[Record]
) -> _Schema:
    first = sample[0]
    if not first.has_fields:
        return _Schema(Roles([0], abbreviations=reading.abbreviations))
    if not first.names and records.separator != "\t":
        _refuse_cut_sentences(sample, records.separator)
    roles = find_roles(sample, reading.columns, reading.prose)
    is_numbered_tsv = records.separator == "\t" and "".join(first.names)[-1:].isdigit()
    grows = roles.runs_on is not None and (is_numbered_tsv or not first.names)
    roles = replace(roles, abbreviations=reading.abbreviations, grows=grows)
    if roles.document is not None or roles.endings:
        return _Schema(roles)
    holders = []
    for record in sample:
        # A bad record is refused in its turn, and has no say in how the others are read.
        with suppress(OrdoError):
            holders.append(roles.find(record))
    if not holders:
        return _Schema(roles)
    answer = find_answer(holders, roles, reading.answer, guess)
    taken = {*roles.text, *(answer.fields if answer else ())}
    return _Schema(roles, answer, find_parallel(holders, taken))


def _entry(record: Record, schema: _Schema, between: str) -> Entry:
    """Make an entry of a record that holds a whole document."""
    roles, answer, parallel = schema
    holder = roles.find(record)
    order = answer.read(holder) if answer else None
    if answer and not order and len(holder.texts) > 1:
        raise OrdoError(
            f"{record.place}: the answer should give each of {len(holder.texts)} sentences "
            "once; mend it, or pass --answer none (in params, `answer: none`)"
        )
    linked = [fields for fields in (parallel, answer if order else None) if fields]
    text_fields = set(roles.text)
    named = enumerate(zip(record.names or ["id"], record.values, strict=False))
    other_fields = {
        name: value for index, (name, value) in named if name and index not in text_fields
    }
    return Entry(
        record.file,
        record.line,
        replace(holder, linked=linked),
        [_frame(record)],
        before_copy="" if between or record.after.endswith(("\n", "\r")) else "\n",
        fields=other_fields if record.key is None else {"id": record.key} | other_fields,
        answer=order,
        labels=holder.inner.labels,
        exercise=holder.inner.exercise,
    )


def _frame(record: Record) -> Frame:
    span = record.start - len(record.label), record.start + len(record.source)
    return Frame(record.before, span, record.after)


@dataclass(frozen=True)
class _KeyedRecords(SentenceRecords):
    """Records of one sentence in a JSON object. Each record's key moves with it."""

    keys: Sequence[str]

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        keys = [*self.keys, f"{self.keys[-1]}+"]
        pairs = zip(order, super().bodies(texts, order, copy), strict=True)
        return [f"{to_json(id_of_copy(keys[index], copy))}: {body}" for index, body in pairs]


def _gathered(group: list[tuple[Record, Roles]], between: str) -> Iterator[Entry]:
    """Yield a document with a sentence a record, and then its records that have none."""
    with_text = [(record, roles) for record, roles in group if roles.find(record).texts]
    if with_text:
        frames = [_frame(record) for record, _ in with_text]
        if not between:  # The last line of the file may come before others now.
            frames = [frame._replace(after=frame.after or "\n") for frame in frames]
        with_text.sort(key=lambda pair: _position(*pair))
        sentences = [
            SentenceRecord(record.value, roles.text[0], roles.position, roles.document)
            for record, roles in with_text
        ]
        keys = [record.key for record, _ in with_text if record.key is not None]
        holder = _KeyedRecords(sentences, keys) if keys else SentenceRecords(sentences)
        first, first_roles = group[0]
        id_field = first_roles.document or 0
        fields = {first.names[id_field]: first.values[id_field]}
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


def _refuse_cut_sentences(sample: Sequence[Record], separator: str) -> None:
    """Refuse a bare comma in a sentence. With no header to count cells by, it would go unseen."""
    if any(separator in "".join(row.values) for row in sample):
        return  # The file's writer does quote the cells that need it.
    for row in sample:
        if not any(map(ends_sentence, row.values)):
            continue
        for left, right in pairwise(cell.strip() for cell in row.values):
            if left[:1].isupper() and not ends_sentence(left) and right[:1].islower():
                raise OrdoError(
                    f"{row.place}: the {separator!r} after {left[-30:]!r} seems to be inside a "
                    "sentence; put quotation marks around the sentence, or separate by tabs"
                )
