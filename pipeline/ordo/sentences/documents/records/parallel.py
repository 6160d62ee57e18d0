"""The fields that have a value for each sentence, such as its source, and so move with it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ordo.reading.cells import filled, key
from ordo.reading.rows import Dialect
from ordo.reading.spans import Value
from ordo.sentences.documents.entries import NoRoomError
from ordo.sentences.documents.passages import Prose
from ordo.sentences.documents.records.answers import names_an_answer
from ordo.sentences.documents.records.holders import RecordHolder, Slots, moved_parts

FieldPath = tuple[str, ...]
"""The name of a field, and the keys that lead on to a list inside it."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ParallelFields:
    """A record's lists and groups of fields that have an item for each sentence."""

    lists: Collection[FieldPath]
    groups: Sequence[Sequence[int]]
    """Fields that are numbered as the sentences' are, such as `score1` and `score2`."""

    def sources(
        self, holder: RecordHolder, texts: Sequence[str], order: Sequence[int]
    ) -> dict[int, str]:
        """Return the new source of each of these fields, by its index."""
        record = holder.record
        sources = {}
        if self.lists:
            sources = self._moved_lists(holder, order, record.value, record.names, ())
        for group in self.groups:
            origins = holder.inner.origins(order)
            if len(origins) > len(group) and len(order) > len(holder.texts):
                raise NoRoomError(f"{record.place}: no column is free for one more sentence")
            if len(origins) == len(group):
                sources |= moved_parts(record.value, group, origins, {})
        return sources

    def _moved_lists(
        self,
        holder: RecordHolder,
        order: Sequence[int],
        value: Value,
        names: Sequence[str],
        parents: FieldPath,
    ) -> dict[int, str]:
        """Reorder the lists at any depth in an object or a row, whose fields have these names."""
        sources = {}
        for index, (name, part) in enumerate(zip(names, value.parts, strict=False)):
            path = (*parents, name)
            listed = _list_in(part) if path in self.lists else None
            if part.data and isinstance(part.data, dict):
                inner = self._moved_lists(holder, order, part, list(part.data), path)
                sources[index] = part.with_parts(inner)
            elif listed and _fits(holder, listed):
                size = len(listed.data)
                origins = order if size < _count_slots(holder) else holder.inner.origins(order)
                sources[index] = listed.with_parts(moved_parts(listed, range(size), origins, {}))
        return sources


def find_parallel(sample: Sequence[RecordHolder], taken: Collection[int]) -> ParallelFields:
    """Find them among the fields that are not `taken`. A list's length must fit nearly always."""
    first = sample[0]
    names = first.record.names
    free = [i for i, name in enumerate(names) if i not in taken and not names_an_answer(name)]
    seen = Counter[FieldPath]()
    fitting_sizes = defaultdict[FieldPath, list[int]](list)
    for holder in (holder for holder in sample if len(holder.texts) > 1):
        for index in free:
            for path, listed in _lists_in(holder.record.value.part(index), (names[index],)):
                seen[path] += 1
                if _fits(holder, listed):
                    fitting_sizes[path].append(len(holder.texts))
    # Ordo splits prose itself, so one length that fits may be chance.
    sizes_needed = 2 if isinstance(first.inner, Prose) else 1
    lists = [
        path
        for path, sizes in fitting_sizes.items()
        if len(sizes) >= 0.75 * seen[path] and len(set(sizes)) >= sizes_needed
    ]
    groups = _numbered_groups(first, free)
    if moving := [*map(".".join, lists), *(f"{names[group[0]]}..." for group in groups)]:
        shown = ", ".join(moving[:10])
        logger.info("%s: the items of %s go with the sentences", first.record.place, shown)
    return ParallelFields(set(lists), groups)


def _lists_in(value: Value, path: FieldPath) -> Iterator[tuple[FieldPath, Value]]:
    """Yield each list that is not empty, at any depth of objects."""
    if isinstance(value.data, dict):
        for name, part in zip(value.data, value.parts, strict=True):
            yield from _lists_in(part, (*path, name))
        return
    listed = _list_in(value)
    if listed and listed.data:
        yield path, listed


def _list_in(value: Value) -> Value | None:
    """Return the list that a value holds. In a cell, bars may separate its items."""
    if value.listed or not (isinstance(value.syntax, Dialect) and "|" in value.data):
        return value.listed
    return Value(value.data.split("|"), value.data, 0, Dialect("|", quoted=False), value)


def _count_slots(holder: RecordHolder) -> int:
    """Count the sentences' slots, the blank ones too."""
    return len(holder.inner.origins(range(len(holder.texts))))


def _fits(holder: RecordHolder, listed: Value) -> bool:
    """Tell whether a list has an item for each sentence, and is not the sentences again."""
    if len(listed.data) not in (len(holder.texts), _count_slots(holder)):
        return False
    return sorted(filled(listed.data)) != sorted(filled(holder.texts))


def _numbered_groups(holder: RecordHolder, free: Sequence[int]) -> list[list[int]]:
    """Find the groups of fields whose names have the same numbers as the sentences' fields."""
    if holder.field is not None or not isinstance(holder.inner, Slots):
        return []
    names = holder.record.names
    wanted = [_numbers_in(names[index]) for index in holder.inner.indices if index < len(names)]
    if len(wanted) < 2:
        return []
    fields_by_stem = defaultdict[str, dict[tuple[str, ...], int]](dict)
    for index in free:
        stem = re.sub(r"\d", "", key(names[index]))
        fields_by_stem[stem][_numbers_in(names[index])] = index
    groups = (fields for fields in fields_by_stem.values() if sorted(fields) == sorted(wanted))
    return [[fields[numbers] for numbers in wanted] for fields in groups]


def _numbers_in(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", name))
