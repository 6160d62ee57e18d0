"""Read a file of documents, whichever form it has."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import Record, Records, read_records
from ordo.reading.text import File
from ordo.sentences.documents.answers import Answer, find_answer
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.documents.fields import in_slots, replaced
from ordo.sentences.documents.lines import read_text
from ordo.sentences.documents.releases import RELEASES, is_vist, read_vist
from ordo.sentences.documents.roles import Roles, find_roles, knows
from ordo.sentences.documents.settings import MAX_SENTENCES, Reading


def read_document_file(file: File, reading: Reading) -> DocumentFile:
    if reading.form in RELEASES:
        found = enumerate(RELEASES[reading.form](file), 1)
        entries = [Entry(file, n, each, lambda new, _: "\t".join(new) + "\n") for n, each in found]
        return DocumentFile(file, entries)
    prose = {"lines": False, "prose": True}.get(reading.form)
    if is_vist(file):
        records = read_vist(file)
    else:
        records = read_records(file, knows, reading.header, reading.columns, prose is not None)
    if records.kind == "lines":
        return read_text(file, prose)
    entries = list(_entries(records, reading, prose))
    return DocumentFile(file, entries, records.head, records.between, records.tail, records.titles)


def _entries(records: Records, reading: Reading, prose: bool | None) -> Iterator[Entry]:
    def study(sample: list[Record]) -> tuple[Roles, Answer | None]:
        if not sample[0].names and records.kind == "json":
            return Roles([0], whole=True), None
        if not sample[0].names and records.kind != "\t":
            _refuse_cut_sentences(sample, records.kind)
        roles = find_roles(sample, reading.columns, prose)
        settled = roles.endings or roles.document is not None
        return roles, None if settled else find_answer(sample, roles, reading.answer)

    groups: dict[str, list[tuple[Record, Roles]]] = {}
    for record, (roles, answer) in records.each_with(study):
        if roles.document is None:
            yield _entry(records, record, roles, answer)
        elif (name := record.values[roles.document]) is None or not str(name).strip():
            raise OrdoError(f"{record.place}: no document id; give every sentence one")
        else:
            (group := groups.setdefault(str(name).strip(), [])).append((record, roles))
            if len(group) == MAX_SENTENCES + 1:
                _gathered(records, group)  # It refuses so many, before the rest is read.
    yield from (_gathered(records, group) for group in groups.values())


def _entry(records: Records, record: Record, roles: Roles, answer: Answer | None) -> Entry:
    found = roles.find(record.values, record.place)
    order = answer and answer.read(record.values, found.sentences)
    if answer and not order and len(found.sentences) > 1:
        raise OrdoError(
            f"{record.place}: the answer should give each of {len(found.sentences)} sentences "
            "once; mend it, or pass --answer none (in params, `answer: none`)"
        )

    def write(new: list[str], _: Sequence[int]) -> str:
        values = answer.sort(found.put(new), new) if answer and order else found.put(new)
        return records.write(record._replace(values=values))

    named = enumerate(zip(record.names or ["id"], record.values, strict=False))
    fields = {name: value for index, (name, value) in named if name and index not in roles.text}
    return Entry(record.file, record.line, found.sentences, write, fields, order)


def _gathered(records: Records, group: list[tuple[Record, Roles]]) -> Entry:
    """A document with a sentence a record. Its records move whole, but leave their position."""
    first, roles = group[0]
    rows = sorted(group, key=lambda pair: _position(*pair))
    texts = [row.values[its.text[0]] for row, its in rows]
    sentences = in_slots(texts, range(len(rows)), first.place).sentences
    slots = [index for index, text in enumerate(texts) if text and text.strip()]

    def write(new: list[str], order: Sequence[int]) -> str:
        placed = [row for row, _ in rows]
        for slot, index, text in zip(slots, order, new, strict=True):
            (row, its), (left, theirs) = rows[slots[index]], rows[slot]
            placed[slot] = row._replace(values=replaced(row.values, its.text, [text]))
            if its.position is not None and theirs.position is not None:
                placed[slot].values[its.position] = left.values[theirs.position]
        return records.between.join(map(records.write, placed))

    fields = {first.names[i]: value for i, value in enumerate(first.values) if i == roles.document}
    return Entry(first.file, first.line, sentences, write, fields)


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
