"""The fields of a record that give the true order of its shuffled sentences."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.reading.cells import as_list, filled, numbered, share
from ordo.reading.records import Record
from ordo.sentences.documents.exercises import read_order
from ordo.sentences.documents.fields import Found, replaced
from ordo.sentences.documents.markers import set_aside
from ordo.sentences.documents.roles import Roles
from ordo.sentences.documents.settings import Meaning

_POSITIONS = re.compile(r"(?!.*shuffl).*(pos|positions?|places?|ranks?)$")
_ORDER = re.compile(r"(?!.*shuffl).*(answer|order|label|gold|target|correct|solution)")
_INDEX = re.compile(r"[0-9]{1,4}(?:\.0)?|[A-Z]")
_INDICES = re.compile(rf"(?:{_INDEX.pattern}|[\s,;>|()\[\]-])++")
_CURE = "pass --answer order, positions or none (in params, `answer`)"

logger = logging.getLogger(__name__)


class Answer(NamedTuple):
    fields: list[int]
    """One that holds a list, or several with an item each: indices, or the sentences again."""
    positions: bool

    def read(self, values: Sequence[Any], found: Found) -> list[int] | None:
        """The true order, if the fields hold each sentence once. Indices start at 0, 1 or A."""
        if order := self._labelled(values, found):
            return order
        sentences = found.sentences
        given, indices = self.items(values)
        if not indices:
            bare = filled(set_aside(sentences)[1])
            return gold_places(given, bare) if sorted(given) == sorted(bare) else None
        numbers = [ord(each) - 64 if each.isalpha() else int(float(each)) for each in indices]
        order = [number - (0 not in numbers) for number in numbers]
        if sorted(order) != list(range(len(sentences))):
            return None
        return sorted(range(len(order)), key=order.__getitem__) if self.positions else order

    def sort(
        self, values: Sequence[Any], found: Found, sentences: list[str], order: Sequence[int]
    ) -> list[Any]:
        """The record with the answer that its `sentences`, which are in `order`, are right."""
        pattern, indices = _INDEX, self.items(values)[1]
        if self._labelled(values, found):
            names = "|".join(map(re.escape, sorted(found.labels, key=len, reverse=True)))
            pattern, rising = re.compile(names), iter([found.labels[index] for index in order])
        elif indices:
            rising = iter(sorted(indices, key=lambda each: each.zfill(9)))
        else:
            held_in = Roles(self.fields, len(self.fields) == 1).find(values, "")
            return held_in.put(sentences, range(len(sentences)))

        def renew(value: Any) -> Any:
            if isinstance(value, list | None):
                return value and list(map(renew, value))
            return type(value)(pattern.sub(lambda _: next(rising), str(value)))

        held = [index for index in self.fields if index < len(values)]
        return replaced(values, held, [renew(values[index]) for index in held])

    def _labelled(self, values: Sequence[Any], found: Found) -> list[int] | None:
        """The order, if the fields give it in the sentences' own ids."""
        if self.positions or not found.labels:
            return None
        items = self.items(values)[0]
        if sorted(items) == sorted(found.labels):
            return list(map(found.labels.index, items))
        return read_order(" ".join(items), found.labels)

    def items(self, values: Sequence[Any]) -> tuple[list[str], list[str]]:
        """What the fields hold, and the indices in that if it holds nothing else."""
        held = [values[index] for index in self.fields if index < len(values)]
        items = filled(str(x) for value in held for x in as_list(value) or [value] if x is not None)
        return items, _INDEX.findall(text) if _INDICES.fullmatch(text := " ".join(items)) else []


def find_answer(sample: Sequence[Record], roles: Roles, given: Meaning | None) -> Answer | None:
    """Fields that differ only in their numbers go together, as do those of a row with no header."""
    place = sample[0].place
    names = sample[0].names or ["id", *(f"column {n + 1}" for n in range(1, roles.runs_on or 0))]
    # What `ordo order --json` prints is in order already.
    if given == "none" or {"order", "sentences", "confidence"} <= set(names):
        return None
    rows = [(each.values, roles.find(each.values, each.place)) for each in sample]
    groups, found = defaultdict(list), []
    for index, (stem, number) in enumerate(map(numbered, names)):
        if index not in roles.text:
            groups[stem, number is None].append((number or 0, index))
    for (stem, _), group in groups.items():
        answer = Answer([index for _, index in sorted(group)], bool(_POSITIONS.match(stem)))
        name, known = names[answer.fields[0]], bool(answer.positions or _ORDER.match(stem))
        orders = [answer.read(values, each) for values, each in rows if len(each.sentences) > 1]
        shuffles = answer.items(rows[0][0])[1] and any(x and x != sorted(x) for x in orders)
        sure = known and orders and re.search("answer|order|positions", stem)
        meant = sure and len(answer.items(rows[0][0])[1]) == len(rows[0][1].sentences) > 1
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
