"""How `ordo order` answers an exercise: among its options, and between its given sentences."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from ordo.errors import OrdoError
from ordo.sentences.documents.entries import Entry
from ordo.sentences.orderings.settings import check_pins

if TYPE_CHECKING:
    from ordo.sentences.orderer import Orderer
    from ordo.sentences.orderings.decode import Ordering

Orders = list[list[int]]

_LEAST_CHANCE = 1e-9

logger = logging.getLogger(__name__)


class Solution(NamedTuple):
    """One answer for a document or an exercise."""

    ordering: "Ordering"
    """The order of the items, with no given text. Where the odd one is asked for, they stay."""
    odd_one: int | None = None
    """The index of the item that does not belong, if that was the question."""

    def labels(self, entry: Entry) -> list[str]:
        """Return the answer in the input's own labels."""
        return entry.labels_for(self.ordering.order if self.odd_one is None else [self.odd_one])

    def option(self, entry: Entry) -> str | None:
        """Return the option that says the same, if there is one."""
        for option in entry.options:
            is_order = self.odd_one is None and option.order == self.ordering.order
            if is_order or (self.odd_one is not None and option.item == self.odd_one):
                return f"{option.name} {option.text}".strip()
        return None

    def exercise_keys(self, entry: Entry, with_labels: bool) -> dict[str, object]:
        """Return what `--json` says besides the order."""
        exercise = entry.exercise
        is_question = exercise is not None and exercise.is_question
        keys = {
            "labels": self.labels(entry) if with_labels or is_question else None,
            "option": self.option(entry),
            "odd_one": self.odd_one,
            "before": exercise and exercise.before,
            "after": exercise and exercise.after,
        }
        return {name: value for name, value in keys.items() if value not in (None, [])}

    def announce(self, entry: Entry) -> None:
        """Say what the ordered text does not show."""
        place = entry.place
        if self.odd_one is not None:
            sentence = entry.sentences[self.odd_one]
            logger.info('%s: %s does not belong: "%s"', place, *self.labels(entry), sentence)
        if option := self.option(entry):
            logger.info("%s: the best option is %s", place, option)


@dataclass(frozen=True)
class Solver:
    """The flags of `ordo order` that say what an answer must be like."""

    count: int = 1
    first: int | None = None
    last: int | None = None
    among: str | None = None

    def offers(self, entry: Entry) -> Orders:
        """Return the orders to choose from, by the flag or else under the question, if any."""
        check_pins(len(entry.written), self.first, self.last)
        if self.count > 1 or _asks_odd_one(entry):
            return []
        if self.among is None:
            for option in entry.options:
                if not option.order and option.item is None:
                    shown = f"{entry.place}: `{option.name} {option.text:.40}`"
                    logger.warning("%s is no order of the labels, so it cannot be chosen", shown)
            orders = [option.order for option in entry.options if option.order]
        else:
            texts = re.split(";" if ";" in self.among else ",", self.among)
            orders = list(map(entry.order_of, texts))
        allowed = [
            order
            for order in orders
            if self.first in (None, order[0]) and self.last in (None, order[-1])
        ]
        if orders and not allowed:
            raise OrdoError("none of the orders to choose from fits --first and --last")
        return allowed

    def solve(
        self, orderer: "Orderer", batch: Sequence[tuple[Entry, Orders]]
    ) -> Iterator[list[Solution]]:
        """Yield each entry's best answers. Those with nothing special are ordered in one batch."""
        are_plain = [
            self.count == 1 and not (offers or _asks_odd_one(entry) or any(_given(entry)))
            for entry, offers in batch
        ]
        plain = [
            entry.written for (entry, _), is_plain in zip(batch, are_plain, strict=True) if is_plain
        ]
        orderings = iter(orderer.order_batch(plain, self.first, self.last))
        for (entry, offers), is_plain in zip(batch, are_plain, strict=True):
            if is_plain:
                yield [Solution(next(orderings))]
            elif _asks_odd_one(entry):
                yield [_odd_one(orderer, entry)]
            else:
                yield list(map(Solution, self._between_given(orderer, entry, offers)))

    def _between_given(self, orderer: "Orderer", entry: Entry, offers: Orders) -> list["Ordering"]:
        """Order the items, with the given text pinned to each end of the document."""
        before, after = _given(entry)
        sentences = list(entry.written)
        first = _pin(sentences, self.first, before, "{given} {item}")
        last = _pin(sentences, self.last, after, "{item} {given}")
        size = len(entry.written)
        if offers:
            opening = [first] if first is not None and first >= size else []
            closing = [last] if last is not None and last >= size else []
            orderings = [orderer.choose(sentences, [opening + order + closing for order in offers])]
        else:
            orderings = orderer.alternatives(sentences, self.count, first, last)
        return [_of_items(ordering, entry.written) for ordering in orderings]


def _asks_odd_one(entry: Entry) -> bool:
    return entry.exercise is not None and entry.exercise.asks_odd_one


def _given(entry: Entry) -> tuple[str, str]:
    """Return the given text before an exercise's items, and that after them."""
    exercise = entry.exercise
    return (" ".join(exercise.before), " ".join(exercise.after)) if exercise else ("", "")


def _pin(sentences: list[str], pinned: int | None, given: str, template: str) -> int | None:
    """Add the given text to the sentences, and return the index of what must stand at that end.

    If the user has `pinned` an item there, the template joins the given text to that item.
    """
    if not given:
        return pinned
    if pinned is None:
        sentences.append(given)
        return len(sentences) - 1
    sentences[pinned] = template.format(given=given, item=sentences[pinned])
    return pinned


def _of_items(ordering: "Ordering", items: list[str]) -> "Ordering":
    """Leave out the given text, whose indices follow the items'."""
    size = len(items)
    order = [index for index in ordering.order if index < size]
    probabilities = [row[:size] for row in ordering.probabilities[:size]]
    sentences = [items[index] for index in order]
    return replace(ordering, sentences=sentences, order=order, probabilities=probabilities)


def _odd_one(orderer: "Orderer", entry: Entry) -> Solution:
    """Find the item that belongs least. The confidence assumes that exactly one does not."""
    items = entry.written
    chances = orderer.belonging([*items, *filter(None, _given(entry))])
    offered = {option.item for option in entry.options if option.item is not None}
    odds = {
        index: max(1 - chances[index], _LEAST_CHANCE) / max(chances[index], _LEAST_CHANCE)
        for index in offered or range(len(items))
    }
    odd_one = max(odds, key=lambda index: (odds[index], items[index]))
    as_shown = orderer.choose(items, [range(len(items))])
    confidence = round(odds[odd_one] / sum(odds.values()), 4)
    return Solution(replace(as_shown, confidence=confidence), odd_one)
