"""Read a file of documents, whichever form it has."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import Record, Records, read_records
from ordo.reading.text import MAX_BYTES, File
from ordo.sentences.documents.answers import Answer, find_answer
from ordo.sentences.documents.entries import DocumentFile, Documents, Entry
from ordo.sentences.documents.fields import NoRoomError, in_slots, replaced
from ordo.sentences.documents.lines import read_text
from ordo.sentences.documents.markdown import is_markdown, read_markdown
from ordo.sentences.documents.releases import RELEASES, is_vist, read_vist
from ordo.sentences.documents.roles import Roles, find_roles, knows
from ordo.sentences.documents.settings import MAX_SENTENCES, Reading

logger = logging.getLogger(__name__)


def read_document_file(file: File, reading: Reading) -> DocumentFile:
    return open_documents(file, reading).read()


def open_documents(file: File, reading: Reading) -> Documents:
    """Where the form allows, a record is read only when it is asked for."""
    if reading.form in RELEASES:
        if reading.abbreviations:
            raise OrdoError(f"{file}: the form {reading.form} takes no abbreviations; remove them")
        found = enumerate(RELEASES[reading.form](file.whole()), 1)
        entries = [Entry(file, n, each, lambda new, *_: "\t".join(new) + "\n") for n, each in found]
        return DocumentFile(file, entries)
    if reading.form == "one-document":
        return _as_one(
            read_document_file(file.whole(), reading.model_copy(update={"form": "lines"}))
        )
    if is_markdown(file, reading):
        return read_markdown(file.whole(), reading)
    prose = {"lines": False, "prose": True}.get(reading.form)
    if is_vist(file):
        records = read_vist(file.whole())
    else:
        records = read_records(file, knows, reading.header, reading.columns, prose is not None)
    if records.kind == "lines":
        return read_text(file, prose, reading.abbreviations)
    lazy = _entries(records, reading, prose)
    return Documents(file, lazy, records.head, records.between, records.tail, records.titles)


def _as_one(documents: DocumentFile) -> DocumentFile:
    """All the file's sentences as one document. Records of one sentence move whole."""
    if len(parts := documents.entries) < 2:
        return documents
    texts = [x + text for each in parts for x, text in zip(each.markers, each.written, strict=True)]

    def write(new: list[str], order: Sequence[int], copy: int) -> str:
        if len(new) > len(texts):
            raise NoRoomError(f"{documents.path}: one more sentence would need a record")
        left = iter(new)
        moved = [parts[index] for index in order] if len(parts) == len(texts) else parts
        sized = ((each, len(each.written)) for each in moved)
        return documents.between.join(x.write([*islice(left, n)], range(n), copy) for x, n in sized)

    ids = {str(each.id): None for each in parts if each.id is not None}
    labels = list(ids) * (len(ids) == len(texts))
    whole = Entry(documents.path, parts[0].line, texts, write, labels=labels)
    records = [
        whole if x is parts[0] else x for x in documents.records if x is parts[0] or not x.written
    ]
    return replace(documents, records=records)


def _entries(records: Records, reading: Reading, prose: bool | None) -> Iterator[Entry]:
    def study(sample: list[Record]) -> tuple[Roles, Answer | None]:
        if not sample[0].names and records.kind == "json":
            return Roles([0], whole=True, abbreviations=reading.abbreviations), None
        if not sample[0].names and records.kind != "\t":
            _refuse_cut_sentences(sample, records.kind)
        roles = find_roles(sample, reading.columns, prose)
        numbered = records.kind == "\t" and "".join(sample[0].names)[-1:].isdigit()
        grows = roles.runs_on is not None and (numbered or not sample[0].names)
        roles = replace(roles, abbreviations=reading.abbreviations, grows=grows)
        settled = roles.endings or roles.document is not None
        sample = [] if settled else _readable(sample, roles)
        return roles, find_answer(sample, roles, reading.answer) if sample else None

    groups: dict[str, list[tuple[Record, Roles]]] = {}
    held = 0
    for record, (roles, answer) in records.each_with(study):
        if roles.document is None:
            try:
                yield _entry(records, record, roles, answer)
            except OrdoError as error:
                record.file.bad(error)
        elif (name := record.values[roles.document]) is None or not str(name).strip():
            record.file.bad(OrdoError(f"{record.place}: no document id; give every sentence one"))
        else:
            if record.file.pipe and not groups:
                logger.info("%s has a sentence a record, so answers wait for its end", record.file)
            if record.file.on_bad and (held := held + len(str(record.values))) > MAX_BYTES:
                raise OrdoError(
                    f"{record.file} has a sentence a record, which cannot be streamed, and is "
                    f"over {MAX_BYTES // 1_000_000} MB; split it, or give it a document a record"
                )
            (group := groups.setdefault(str(name).strip(), [])).append((record, roles))
            if len(group) == MAX_SENTENCES + 1 and not record.file.on_bad:
                _gathered(records, group)  # It refuses so many, before the rest is read.
    for group in groups.values():
        try:
            yield _gathered(records, group)
        except OrdoError as error:
            group[0][0].file.bad(error)


def _readable(sample: list[Record], roles: Roles) -> list[Record]:
    """A bad record is refused in its turn, and has no say in how the others are read."""
    found = []
    for record in sample:
        with suppress(OrdoError):
            roles.find(record.values, record.place)
            found.append(record)
    return found


def _entry(records: Records, record: Record, roles: Roles, answer: Answer | None) -> Entry:
    found = roles.find(record.values, record.place)
    order = answer and answer.read(record.values, found)
    if answer and not order and len(found.sentences) > 1:
        raise OrdoError(
            f"{record.place}: the answer should give each of {len(found.sentences)} sentences "
            "once; mend it, or pass --answer none (in params, `answer: none`)"
        )

    def write(new: list[str], moves: Sequence[int], copy: int) -> str:
        if len(new) > len(found.sentences) and (order or roles.endings):
            raise NoRoomError(f"{record.place}: the answer would not fit one more sentence")
        values = found.put(new, moves)
        values = answer.sort(values, found, new, moves) if answer and order else values
        return records.write(record._replace(values=values, key=_copied(record.key, copy)))

    named = enumerate(zip(record.names or ["id"], record.values, strict=False))
    fields = {name: value for index, (name, value) in named if name and index not in roles.text}
    fields = fields if record.key is None else {"id": record.key} | fields
    about = fields, order, found.labels, found.options
    return Entry(record.file, record.line, found.sentences, write, *about)


def _copied(name: Any, copy: int) -> Any:
    """The id of a further order of one document, where the same id would merge the two."""
    return f"{name}#{copy + 1}" if copy and name is not None else name


def _gathered(records: Records, group: list[tuple[Record, Roles]]) -> Entry:
    """A document with a sentence a record. Its records move whole, but leave their position."""
    first, roles = group[0]
    rows = sorted(group, key=lambda pair: _position(*pair))
    texts = [row.values[its.text[0]] for row, its in rows]
    sentences = in_slots(texts, range(len(rows)), first.place, grows=False).sentences
    slots = [index for index, text in enumerate(texts) if text and text.strip()]

    def write(new: list[str], order: Sequence[int], copy: int) -> str:
        held = [*rows, _next_row(*rows[-1])] if len(new) > len(slots) else rows
        places, placed = [*slots, len(rows)], list(held)
        for slot, index, text in zip(places, order, new, strict=False):
            (row, its), (left, theirs) = held[places[index]], held[slot]
            values = replaced(row.values, its.text, [text])
            if its.position is not None and theirs.position is not None:
                values[its.position] = left.values[theirs.position]
            placed[slot] = row._replace(values=values), its
        return records.between.join(records.write(_renamed(*pair, copy)) for pair in placed)

    fields = {first.names[i]: value for i, value in enumerate(first.values) if i == roles.document}
    return Entry(first.file, first.line, sentences, write, fields)


def _renamed(row: Record, roles: Roles, copy: int) -> Record:
    values = [_copied(x, copy * (i == roles.document)) for i, x in enumerate(row.values)]
    return row._replace(values=values, key=_copied(row.key, copy))


def _next_row(last: Record, roles: Roles) -> tuple[Record, Roles]:
    """An empty row of the same document, at the next position."""
    values = [x if i == roles.document else None for i, x in enumerate(last.values)]
    if roles.position is not None:
        values[roles.position] = type(last.values[roles.position])(int(_position(last, roles)) + 1)
    if all(isinstance(value, str) for value in last.values):
        values = [value or "" for value in values]
    return last._replace(values=values, key=last.key and f"{last.key}+"), roles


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
        for left, right in pairwise(cell.strip() for cell in row.values):
            opened = left[:1].isupper() and not ends_sentence(left)
            if opened and right[:1].islower() and any(map(ends_sentence, row.values)):
                raise OrdoError(
                    f"{row.place}: the {mark!r} after {left[-30:]!r} seems to be inside a "
                    "sentence; put quotation marks around the sentence, or separate by tabs"
                )
