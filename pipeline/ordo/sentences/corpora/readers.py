"""Read a file of documents, whichever form it has."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import Record, Records, peek, read_records
from ordo.reading.rows import sniff
from ordo.reading.text import File
from ordo.sentences.corpora.answers import Answer, find_answer
from ordo.sentences.corpora.entries import DocumentFile, Entry
from ordo.sentences.corpora.fields import in_slots, replaced
from ordo.sentences.corpora.lines import read_text
from ordo.sentences.corpora.releases import RELEASES, is_vist, read_vist
from ordo.sentences.corpora.roles import Roles, find_roles, knows
from ordo.sentences.corpora.settings import Reading
from ordo.sentences.corpora.stored import MAX_SENTENCES


def read_document_file(file: File, reading: Reading) -> DocumentFile:
    if not isinstance(reading, Reading):
        file, reading = File.at(file), Reading(form={None: "auto", True: "prose", False: "lines"}[reading])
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
    entries = list(_entries(file, records, reading, prose))
    return DocumentFile(file, entries, records.head, records.between, records.tail, records.titles)


def _entries(file: File, records: Records, reading: Reading, prose: bool | None) -> Iterator[Entry]:
    known: dict[tuple[str, ...], tuple[Roles, Answer | None]] = {}
    groups: dict[str, list[tuple[float, Record, Roles]]] = {}
    for names, run in groupby(records.stream, lambda record: record.names):
        sample, rest = peek(run)
        if names not in known:
            known[names] = _study(file, records, sample, reading, prose)
        roles, answer = known[names]
        for record in rest:
            if roles.document is None:
                yield _entry(file, records, record, roles, answer)
                continue
            name = record.values[roles.document]
            if name is None or not str(name).strip():
                raise OrdoError(f"{file}:{record.line}: no document id; give every sentence one")
            group = groups.setdefault(str(name).strip(), [])
            group.append((_position(file, record, roles), record, roles))
            if len(group) == 2 * MAX_SENTENCES:
                _gathered(file, records, group)  # Refuses it, before the rest is read.
    yield from (_gathered(file, records, group) for group in groups.values())


def _study(
    file: File, records: Records, sample: list[Record], reading: Reading, prose: bool | None
) -> tuple[Roles, Answer | None]:
    place, names = f"{file}:{sample[0].line}", sample[0].names
    if records.kind == "json" and not names:
        return Roles([0], whole=True), None
    if not names:
        _refuse_cut_sentences(file, sample)
    roles = find_roles(place, sample, reading.columns, prose)
    if roles.document is not None or roles.endings:
        return roles, None
    texts = [(x, _entry(file, records, x, roles, None).written) for x in sample]
    others = [index for index in range(len(names) or roles.runs_on or 0) if index not in roles.text]
    return roles, find_answer(place, texts, others, reading.answer)


def _entry(
    file: File, records: Records, record: Record, roles: Roles, answer: Answer | None
) -> Entry:
    place = f"{file}:{record.line}"
    found = roles.find(record.values, place)

    def write(new: list[str], _: Sequence[int]) -> str:
        values = found.put(new)
        return records.write(
            record._replace(values=answer.sort(values, new) if entry.answer and answer else values)
        )

    named = enumerate(zip(record.names or ["id"], record.values, strict=False))
    fields = {name: value for index, (name, value) in named if name and index not in roles.text}
    entry = Entry(file, record.line, found.sentences, write, fields)
    if answer and len(entry.written) > 1:
        entry.answer = answer.read(record.values, entry.written)
        if not entry.answer:
            raise OrdoError(
                f"{place}: the answer should give each of {len(entry.written)} sentences once; "
                "mend it, or pass --answer none (in params, `answer: none`)"
            )
    return entry


def _position(file: File, record: Record, roles: Roles) -> float:
    try:
        position = record.line if roles.position is None else float(record.values[roles.position])
    except (TypeError, ValueError, OverflowError):
        position = math.nan
    if not math.isfinite(position):
        raise OrdoError(f"{file}:{record.line}: the sentence's position is not a number; give one")
    return position


def _gathered(file: File, records: Records, group: list[tuple[float, Record, Roles]]) -> Entry:
    """A document with a sentence a record. Its records move whole, but leave their position."""
    _, first, roles = group[0]
    rows = [(row, roles) for _, row, roles in sorted(group, key=lambda each: each[0])]
    texts = [row.values[roles.text[0]] for row, roles in rows]
    sentences = in_slots(texts, range(len(rows)), f"{file}:{first.line}").sentences
    slots = [index for index, text in enumerate(texts) if text and text.strip()]

    def write(new: list[str], order: Sequence[int]) -> str:
        moved = []
        for slot, index, text in zip(slots, order, new, strict=True):
            (row, its), (left, theirs) = rows[slots[index]], rows[slot]
            values = replaced(row.values, its.text, [text])
            if its.position is not None and theirs.position is not None:
                values[its.position] = left.values[theirs.position]
            moved.append(row._replace(values=values))
        placed = replaced([row for row, _ in rows], slots, moved)
        return records.between.join(map(records.write, placed))

    assert roles.document is not None
    fields = {first.names[roles.document]: first.values[roles.document]}
    return Entry(file, first.line, sentences, write, fields)


def _refuse_cut_sentences(file: File, sample: Sequence[Record]) -> None:
    """With no header to count cells by, a bare comma in a sentence would cut it unseen."""
    mark = sniff(file).separator
    if mark == "\t" or any(mark in cell for row in sample for cell in row.values):
        return
    for row in sample:
        for left, right in pairwise(cell.strip() for cell in row.values):
            opened = left[:1].isupper() and not ends_sentence(left)
            if opened and right[:1].islower() and any(map(ends_sentence, row.values)):
                raise OrdoError(
                    f"{file}:{row.line}: the {mark!r} after {left[-30:]!r} seems to be inside a "
                    "sentence; put quotation marks around the sentence, or separate by tabs"
                )
