"""The fields of a record that give the true order of its shuffled sentences."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.cells import as_list, filled, key, numbered, share
from ordo.reading.records import Record
from ordo.sentences.documents.entries import NoRoomError
from ordo.sentences.documents.markers import read_order, split_markers
from ordo.sentences.documents.records.holders import RecordHolder
from ordo.sentences.documents.records.roles import Roles
from ordo.sentences.documents.settings import AnswerKind

_NAMES_POSITIONS = re.compile(r"(?!.*shuffl).*(pos|positions?|places?|ranks?)$")
_NAMES_ORDER = re.compile(r"(?!.*shuffl).*(answer|order|label|gold|target|correct|solution)")
_NAMES_ANSWER = re.compile(r"answer|solution|(gold|correct|true)(order|pos)")
_INDEX = re.compile(r"[0-9]{1,4}(?:\.0)?|[A-Z]")
_INDICES = re.compile(r"(?:[0-9](?:\.0)?|[A-Z\s,;>|()\[\]-])+")
_CURE = "pass --answer order, positions or none (in params, `answer`)"

logger = logging.getLogger(__name__)


class AnswerFields(NamedTuple):
    """The fields of a record's answer, which gives indices, labels or the sentences again."""

    fields: list[int]
    """One field that holds a list, or several with an item each."""
    gives_positions: bool
    """Whether an index is a sentence's place. If not, it is the sentence at a place."""

    def read(self, holder: RecordHolder) -> list[int] | None:
        """Return the true order, or None unless the fields give each sentence once."""
        if order := self._order_in_labels(holder):
            return order
        indices = self.indices(holder.record)
        if not indices:
            given = self._items(holder.record)
            sentences = filled(split_markers(holder.texts)[1])
            return gold_places(given, sentences) if sorted(given) == sorted(sentences) else None
        numbers = list(map(_number, indices))
        first = 0 if 0 in numbers else 1
        order = [number - first for number in numbers]
        if sorted(order) != list(range(len(holder.texts))):
            return None
        return sorted(range(len(order)), key=order.__getitem__) if self.gives_positions else order

    def sources(
        self, holder: RecordHolder, texts: Sequence[str], order: Sequence[int]
    ) -> dict[int, str]:
        """Write its fields to say that `texts`, which are the sentences in `order`, are right."""
        record = holder.record
        if len(texts) > len(holder.texts):
            raise NoRoomError(f"{record.place}: the answer would not fit one more sentence")
        if self._order_in_labels(holder):
            labels = holder.inner.labels
            pattern = re.compile("|".join(map(re.escape, sorted(labels, key=len, reverse=True))))
            replacements = iter([labels[index] for index in order])
        elif indices := self.indices(record):
            pattern = _INDEX
            replacements = iter(sorted(indices, key=lambda index: index.zfill(9)))
        else:
            sentences_again = Roles(self.fields, is_whole=len(self.fields) == 1).find(record)
            return sentences_again.sources(texts, range(len(texts)))

        def replace_each(value: Any) -> Any:
            if value is None:
                return None
            if isinstance(value, list):
                return list(map(replace_each, value))
            return type(value)(pattern.sub(lambda _: next(replacements), str(value)))

        parts = {index: record.value.part(index) for index in self.fields}
        return {index: part.spell(replace_each(part.data)) for index, part in parts.items()}

    def indices(self, record: Record) -> list[str]:
        """Return the indices as they are written, or none if the fields hold anything else."""
        text = " ".join(self._items(record))
        return _INDEX.findall(text) if _INDICES.fullmatch(text) else []

    def _order_in_labels(self, holder: RecordHolder) -> list[int] | None:
        """Return the order, if the fields give it in the sentences' own ids."""
        labels = holder.inner.labels
        if self.gives_positions or not labels:
            return None
        items = self._items(holder.record)
        if sorted(items) == sorted(labels):
            return list(map(labels.index, items))
        return read_order(" ".join(items), labels)

    def _items(self, record: Record) -> list[str]:
        values = [record.values[index] for index in self.fields if index < len(record.values)]
        items = (item for value in values for item in as_list(value) or [value])
        return filled(str(item) for item in items if item is not None)


class _Candidate(NamedTuple):
    name: str
    answer: AnswerFields
    has_known_name: bool


def names_an_answer(name: str) -> bool:
    """Tell whether a field's name says outright that it is the answer."""
    return bool(_NAMES_ANSWER.search(key(name)))


def find_answer(
    sample: Sequence[RecordHolder], roles: Roles, kind: AnswerKind | None, guess: bool
) -> AnswerFields | None:
    """Find the fields of the answer, whose `kind` the user may have given.

    With no `kind` and no `guess`, only a name that says so outright makes an answer.
    """
    first = sample[0].record
    names = first.names or ["id", *(f"column {n + 1}" for n in range(1, roles.runs_on or 0))]
    is_ordos_json = {"order", "sentences", "confidence"} <= set(names)  # It is in order already.
    if kind == "none" or is_ordos_json:
        return None
    candidates = []
    for stem, fields in _group_fields(names, set(roles.text)):
        if kind or guess or names_an_answer(stem):
            answer = AnswerFields(fields, bool(_NAMES_POSITIONS.match(stem)))
            has_known_name = bool(answer.gives_positions or _NAMES_ORDER.match(stem))
            candidate = _Candidate(names[fields[0]], answer, has_known_name)
            if _holds_an_order(candidate, stem, sample):
                candidates.append(candidate)
    candidates = [candidate for candidate in candidates if candidate.has_known_name] or candidates
    if not candidates:
        return None

    name, answer, has_known_name = candidates[0]
    subject = f"{first.place}: `{name}`"
    if len(candidates) > 1:
        raise OrdoError(f"{subject} and `{candidates[1].name}` are both answers; remove one")
    if kind:
        return AnswerFields(answer.fields, kind == "positions")
    if not has_known_name:
        raise OrdoError(f"{subject} may give the sentences' true order; {_CURE}")
    meaning = "each sentence's place" if answer.gives_positions else "the sentence at each place"
    logger.warning(f"{subject} is read as the answer, with {meaning}; to choose, {_CURE}")
    return answer


def _group_fields(names: Sequence[str], left_out: set[int]) -> list[tuple[str, list[int]]]:
    """Group the fields whose names differ only in their numbers, and return each group's stem."""
    groups = defaultdict(list)
    for index, (stem, number) in enumerate(map(numbered, names)):
        if index not in left_out:
            groups[stem, number is None].append((number or 0, index))
    return [(stem, [index for _, index in sorted(group)]) for (stem, _), group in groups.items()]


def _holds_an_order(candidate: _Candidate, stem: str, sample: Sequence[RecordHolder]) -> bool:
    """Tell whether some fields are an answer, and warn if only their name says so."""
    first = sample[0]
    orders = [candidate.answer.read(holder) for holder in sample if len(holder.texts) > 1]
    indices = candidate.answer.indices(first.record)
    is_surely_named = candidate.has_known_name and re.search("answer|order|positions", stem)
    if is_surely_named and len(indices) == len(first.texts) > 1:
        return True  # Even if it is broken, so that the error names its record.
    shuffles = indices and any(order and order != sorted(order) for order in orders)
    if share(bool, orders) >= 0.5 and (candidate.has_known_name or shuffles):
        return True
    if is_surely_named and orders:
        subject = f"{first.record.place}: `{candidate.name}`"
        logger.warning(f"{subject} is no order of the sentences, so it is kept aside")
    return False


def _number(index: str) -> int:
    """Read `2`, `2.0` or `B` as 2."""
    return ord(index) - ord("A") + 1 if index.isalpha() else int(float(index))
