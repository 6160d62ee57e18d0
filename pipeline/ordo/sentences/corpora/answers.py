"""The fields of a record that give the true order of its shuffled sentences."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.cells import as_list, filled, numbered, share
from ordo.reading.records import Record
from ordo.sentences.corpora.fields import replaced
from ordo.sentences.corpora.roles import Roles
from ordo.sentences.corpora.settings import Meaning
from ordo.sentences.corpora.stored import gold_places

_POSITIONS = re.compile(r"(?!.*shuffl).*(pos|positions?|places?|ranks?)$")
_ORDER = re.compile(r"(?!.*shuffl).*(answer|order|label|gold|target|correct|solution)")
_INDEX = re.compile(r"\d{1,4}(?:\.0)?|[A-Z]", re.ASCII)
_INDICES = re.compile(r"(?:\d{1,4}+(?:\.0)?+|[A-Z]|[\s,;>|()\[\]-])++", re.ASCII)
_CURE = "pass --answer order, positions or none (in params, `answer`)"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    fields: list[int]
    """One that holds a list of indices, or several with an index each."""
    positions: bool = False

    def read(self, values: Sequence[Any], sentences: list[str]) -> list[int] | None:
        """The true order, if the fields hold each index once, from 0, 1 or A, or each sentence."""
        given, sentences = self.items(values), filled(sentences)
        if sorted(given) == sorted(sentences):
            return gold_places(given, sentences)
        if not all(map(_INDEX.fullmatch, given)):
            return None
        found = [ord(each) - 64 if each.isalpha() else int(float(each)) for each in given]
        indices = [number - (0 not in found) for number in found]
        if sorted(indices) != list(range(len(sentences))):
            return None
        return sorted(range(len(indices)), key=indices.__getitem__) if self.positions else indices

    def sort(self, values: Sequence[Any], sentences: list[str]) -> list[Any]:
        """The record with the answer that its sentences are in order."""
        given = self.items(values)
        if not all(map(_INDEX.fullmatch, given)):
            return Roles(self.fields, len(self.fields) == 1).find(values, "").put(sentences)
        rising = iter(sorted(given, key=lambda each: each.zfill(9)))

        def renew(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(renew, value))
            return (
                value
                if value is None
                else type(value)(_INDEX.sub(lambda _: next(rising), str(value)))
            )

        return replaced(values, self.fields, [renew(values[index]) for index in self.fields])

    def items(self, values: Sequence[Any]) -> list[str]:
        held = [values[index] for index in self.fields if index < len(values)]
        items = filled(str(x) for value in held for x in as_list(value) or [value] if x is not None)
        return _INDEX.findall(" ".join(items)) if _INDICES.fullmatch(" ".join(items)) else items


def find_answer(
    place: str,
    sample: Sequence[tuple[Record, list[str]]],
    others: Sequence[int],
    given: Meaning | None,
) -> Answer | None:
    """Among the `others` fields of records, each with its sentences."""
    names = sample[0][0].names
    # What `ordo order --json` prints is in order already.
    if given == "none" or {"order", "sentences", "confidence"} <= set(names):
        return None
    groups = defaultdict(list)
    for index in others:
        stem, number = numbered(names[index]) if names else ("", index)
        groups[stem, number is None or (not names and index == 0)].append((number or 0, index))
    found = {}
    for (stem, _), group in groups.items():
        answer = Answer([index for _, index in sorted(group)], bool(_POSITIONS.match(stem)))
        orders = [answer.read(record.values, texts) for record, texts in sample if len(texts) > 1]
        known = bool(answer.positions or _ORDER.match(stem))
        label = names[answer.fields[0]] if names else f"column {answer.fields[0] + 1}"
        indices = all(map(_INDEX.fullmatch, answer.items(sample[0][0].values)))
        if share(bool, orders) >= 0.5 and (
            known or (indices and any(x and x != sorted(x) for x in orders))
        ):
            found[label] = known, answer
        elif orders and re.search("answer|order|positions", stem):
            logger.warning(
                "%s: `%s` is not an order of the sentences, so it is kept aside", place, label
            )
    named = {label: pair for label, pair in found.items() if pair[0]} or found
    if not named:
        return None
    label, (known, answer) = next(iter(named.items()))
    if len(named) > 1:
        raise OrdoError(
            f"{place}: {' and '.join(named)} may each be the answer; remove all but one"
        )
    if given:
        return Answer(answer.fields, given == "positions")
    if not known:
        raise OrdoError(f"{place}: `{label}` may give the sentences' true order; {_CURE}")
    meaning = "each sentence's place" if answer.positions else "the sentence at each place"
    logger.warning(
        "%s: `%s` is read as the answer, giving %s; to change that, %s",
        place,
        label,
        meaning,
        _CURE,
    )
    return answer
