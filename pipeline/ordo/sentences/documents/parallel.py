"""The fields that have a value for each sentence, such as its source, and so move with it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ordo.reading.cells import filled, key
from ordo.reading.rows import Dialect
from ordo.reading.spans import Value
from ordo.sentences.documents.answers import names_an_answer
from ordo.sentences.documents.entries import NoRoomError
from ordo.sentences.documents.fields import Row, Slots, moved_parts
from ordo.sentences.documents.passages import Prose

Path = tuple[str, ...]
"""The name of a field, and the keys that lead on to a list inside it."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parallel:
    lists: Collection[Path]
    groups: Sequence[Sequence[int]]
    """Fields that are numbered as the sentences' are, such as `score1` and `score2`."""

    def sources(self, row: Row, texts: Sequence[str], order: Sequence[int]) -> dict[int, str]:
        value = row.record.value
        sources = self._within(row, value, row.record.names, (), order) if self.lists else {}
        for group in self.groups:
            origins = row.inner.origins(order)
            if len(origins) > len(group) and len(order) > len(row.texts):
                raise NoRoomError(f"{row.record.place}: no column is free for one more sentence")
            if len(origins) == len(group):
                sources |= moved_parts(value, group, origins, {})
        return sources

    def _within(
        self, row: Row, value: Value, names: Sequence[str], path: Path, order: Sequence[int]
    ) -> dict[int, str]:
        sources = {}
        for index, (name, part) in enumerate(zip(names, value.parts, strict=False)):
            if part.data and isinstance(part.data, dict):
                inner = self._within(row, part, list(part.data), (*path, name), order)
                sources[index] = part.with_parts(inner)
            elif (*path, name) in self.lists and (listed := _listed(part)) and _fits(row, listed):
                size = len(listed.data)
                origins = order if size < _size(row) else row.inner.origins(order)
                sources[index] = listed.with_parts(moved_parts(listed, range(size), origins, {}))
        return sources


def find_parallel(sample: Sequence[Row], taken: Collection[int]) -> Parallel:
    """Find them among the fields that are not `taken`. A list's length must fit nearly always."""
    names = sample[0].record.names
    free = [i for i, name in enumerate(names) if i not in taken and not names_an_answer(name)]
    seen = Counter[Path]()
    sizes = defaultdict[Path, list[int]](list)
    for row in (row for row in sample if len(row.texts) > 1):
        for index in free:
            for path, listed in _lists(row.record.value.part(index), (names[index],)):
                seen[path] += 1
                sizes[path] += [len(row.texts)] if _fits(row, listed) else []
    # Ordo splits prose itself, so one length that fits may be chance.
    least = 2 if isinstance(sample[0].inner, Prose) else 1
    lists = [x for x in seen if len(sizes[x]) >= 0.75 * seen[x] and len(set(sizes[x])) >= least]
    groups = _groups(sample[0], free)
    if moving := [*map(".".join, lists), *(f"{names[group[0]]}..." for group in groups)]:
        place = sample[0].record.place
        logger.info("%s: the items of %s go with the sentences", place, ", ".join(moving[:10]))
    return Parallel(set(lists), groups)


def _lists(value: Value, path: Path) -> Iterator[tuple[Path, Value]]:
    if isinstance(value.data, dict):
        for name, part in zip(value.data, value.parts, strict=True):
            yield from _lists(part, (*path, name))
    elif (listed := _listed(value)) and listed.data:
        yield path, listed


def _listed(value: Value) -> Value | None:
    """In a cell, bars may part a list's items, as they may the sentences."""
    if value.listed or not (isinstance(value.syntax, Dialect) and "|" in value.data):
        return value.listed
    return Value(value.data.split("|"), value.data, 0, Dialect("|", quoted=False), value)


def _size(row: Row) -> int:
    """Count the sentences' places, the blank ones too."""
    return len(row.inner.origins(range(len(row.texts))))


def _fits(row: Row, listed: Value) -> bool:
    """Whether it has an item for each sentence, and is not the sentences again."""
    if len(listed.data) not in (len(row.texts), _size(row)):
        return False
    return sorted(filled(listed.data)) != sorted(filled(row.texts))


def _groups(row: Row, free: Sequence[int]) -> list[list[int]]:
    if row.field is not None or not isinstance(row.inner, Slots):
        return []
    names = row.record.names
    numbers = [
        re.findall(r"\d+", names[index]) for index in row.inner.indices if index < len(names)
    ]
    stems = defaultdict[str, dict[str, int]](dict)
    for index in free:
        stems[re.sub(r"\d", "", key(names[index]))][str(re.findall(r"\d+", names[index]))] = index
    wanted = list(map(str, numbers))
    numbered = (fields for fields in stems.values() if sorted(fields) == sorted(wanted))
    return [[fields[number] for number in wanted] for fields in numbered if len(wanted) > 1]
