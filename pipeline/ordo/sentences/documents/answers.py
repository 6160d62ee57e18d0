"""The fields of a record that give the true order of its shuffled sentences."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.cells import as_list, filled, key, numbered, share
from ordo.sentences.documents.entries import NoRoomError
from ordo.sentences.documents.fields import Row
from ordo.sentences.documents.markers import read_order, set_aside
from ordo.sentences.documents.roles import Roles
from ordo.sentences.documents.settings import Meaning

_POSITIONS = re.compile(r"(?!.*shuffl).*(pos|positions?|places?|ranks?)$")
_ORDER = re.compile(r"(?!.*shuffl).*(answer|order|label|gold|target|correct|solution)")
_OUTRIGHT = re.compile(r"answer|solution|(gold|correct|true)(order|pos)")
_INDEX = re.compile(r"[0-9]{1,4}(?:\.0)?|[A-Z]")
_INDICES = re.compile(r"(?:[0-9](?:\.0)?|[A-Z\s,;>|()\[\]-])+")
_CURE = "pass --answer order, positions or none (in params, `answer`)"

logger = logging.getLogger(__name__)


class Answer(NamedTuple):
    fields: list[int]
    """One that holds a list, or several with an item each: indices, or the sentences again."""
    positions: bool

    def read(self, row: Row) -> list[int] | None:
        """The true order, if the fields hold each sentence once. Indices start at 0, 1 or A."""
        values = row.record.values
        if order := self._labelled(values, row.inner.labels):
            return order
        sentences = row.texts
        given, indices = self.items(values)
        if not indices:
            bare = filled(set_aside(sentences)[1])
            return gold_places(given, bare) if sorted(given) == sorted(bare) else None
        numbers = [ord(each) - 64 if each.isalpha() else int(float(each)) for each in indices]
        first = 0 if 0 in numbers else 1
        order = [number - first for number in numbers]
        if sorted(order) != list(range(len(sentences))):
            return None
        return sorted(range(len(order)), key=order.__getitem__) if self.positions else order

    def sources(self, row: Row, texts: Sequence[str], order: Sequence[int]) -> dict[int, str]:
        """Write its fields to say that `texts`, which are the sentences in `order`, are right."""
        record, labels = row.record, row.inner.labels
        if len(texts) > len(row.texts):
            raise NoRoomError(f"{record.place}: the answer would not fit one more sentence")
        pattern, indices = _INDEX, self.items(record.values)[1]
        if self._labelled(record.values, labels):
            pattern = re.compile("|".join(map(re.escape, sorted(labels, key=len, reverse=True))))
            rising = iter([labels[index] for index in order])
        elif indices:
            rising = iter(sorted(indices, key=lambda each: each.zfill(9)))
        else:
            again = Roles(self.fields, len(self.fields) == 1).find(record)
            return again.sources(texts, range(len(texts)))

        def renew(value: Any) -> Any:
            if isinstance(value, list | None):
                return value and list(map(renew, value))
            return type(value)(pattern.sub(lambda _: next(rising), str(value)))

        parts = {index: record.value.part(index) for index in self.fields}
        return {index: part.spell(renew(part.data)) for index, part in parts.items()}

    def _labelled(self, values: Sequence[Any], labels: Sequence[str]) -> list[int] | None:
        """The order, if the fields give it in the sentences' own ids."""
        if self.positions or not labels:
            return None
        items = self.items(values)[0]
        if sorted(items) == sorted(labels):
            return list(map(labels.index, items))
        return read_order(" ".join(items), labels)

    def items(self, values: Sequence[Any]) -> tuple[list[str], list[str]]:
        """What the fields hold, and the indices in that if it holds nothing else."""
        held = [values[index] for index in self.fields if index < len(values)]
        items = filled(str(x) for value in held for x in as_list(value) or [value] if x is not None)
        return items, _INDEX.findall(text) if _INDICES.fullmatch(text := " ".join(items)) else []


def names_an_answer(name: str) -> bool:
    return bool(_OUTRIGHT.search(key(name)))


def find_answer(
    sample: Sequence[Row], roles: Roles, given: Meaning | None, guess: bool
) -> Answer | None:
    """Find the fields of the answer. Unless it is `given` or to be guessed, their name must say so.

    Fields that differ only in their numbers go together, as do those of a row with no header.
    """
    first = sample[0].record
    place = first.place
    names = first.names or ["id", *(f"column {n + 1}" for n in range(1, roles.runs_on or 0))]
    # What `ordo order --json` prints is in order already.
    if given == "none" or {"order", "sentences", "confidence"} <= set(names):
        return None
    groups, found, text = defaultdict(list), [], set(roles.text)
    for index, (stem, number) in enumerate(map(numbered, names)):
        if index not in text and (given or guess or names_an_answer(stem)):
            groups[stem, number is None].append((number or 0, index))
    for (stem, _), group in groups.items():
        answer = Answer([index for _, index in sorted(group)], bool(_POSITIONS.match(stem)))
        name, known = names[answer.fields[0]], bool(answer.positions or _ORDER.match(stem))
        orders = [answer.read(row) for row in sample if len(row.texts) > 1]
        indices = answer.items(first.values)[1]
        shuffles = indices and any(order and order != sorted(order) for order in orders)
        sure = known and orders and re.search("answer|order|positions", stem)
        meant = sure and len(indices) == len(sample[0].texts) > 1
        if meant or (share(bool, orders) >= 0.5 and (known or shuffles)):
            found.append((known, name, answer))
        elif sure:
            logger.warning(f"{place}: `{name}` is no order of the sentences, so it is kept aside")
    if not (found := [each for each in found if each[0]] or found):
        return None
    (known, name, answer), *others = found
    if others:
        raise OrdoError(f"{place}: `{name}` and `{others[0][1]}` are both answers; remove one")
    if given:
        return Answer(answer.fields, given == "positions")
    if not known:
        raise OrdoError(f"{place}: `{name}` may give the sentences' true order; {_CURE}")
    meaning = "each sentence's place" if answer.positions else "the sentence at each place"
    logger.warning(f"{place}: `{name}` is read as the answer, with {meaning}; to choose, {_CURE}")
    return answer
