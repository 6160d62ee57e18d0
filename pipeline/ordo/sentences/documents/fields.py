"""Take the sentences out of one field or several, and put others in their places."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import END_OF_SENTENCE, as_list, ends_sentence, filled, key
from ordo.sentences.documents.exercises import Option, find_list
from ordo.sentences.documents.markers import is_list
from ordo.sentences.documents.prose import split_sentences
from ordo.sentences.documents.settings import MAX_SENTENCES

_GAP = re.compile(rf" ?{END_OF_SENTENCE} ?|(?<=[.!?]) ?\|+ ?")

_TEXT = ("text", "sentence", "sent", "content", "value")
_LABEL = ("label", "id", "sentenceid", "sentid", "key")
POSITION = (
    *("position", "order", "sentenceid", "sentenceindex", "sentencenumber", "sentencenum"),
    *("sentenceidx", "sentid", "goldposition", "goldorder", "correctorder"),
)


class NoRoomError(OrdoError):
    """The form cannot hold one more sentence."""


class Found(NamedTuple):
    sentences: list[str]
    put: Callable[[list[str], Sequence[int]], Any]
    """What held the sentences, with these in their places, given the order that they are in.

    There may be one more, whose index is the last.
    """
    labels: Sequence[str] = ()
    """Each sentence's own id, which moves with it."""
    options: Sequence[Option] = ()

    def then(self, wrap: Callable[[Any], Any]) -> "Found":
        return self._replace(put=lambda new, order: wrap(self.put(new, order)))


def limit_sentences(count: int, place: str) -> None:
    if count > MAX_SENTENCES:
        raise OrdoError(
            f"{place}: a document of {count:,} sentences, "
            f"over the limit of {MAX_SENTENCES}; split it into several"
        )


def in_slots(values: Sequence[Any], indices: Sequence[int], place: str, grows: bool) -> Found:
    """A sentence in each of some values. The blank ones, and all others, stay where they are.

    One more sentence takes a blank value or, if the values can grow, a new one.
    """
    limit_sentences(sum(bool(str(values[index] or "").strip()) for index in indices), place)
    slots = []
    for index in indices:
        if not isinstance(value := values[index], str | None):
            raise OrdoError(f"{place}: a sentence should be text, not {value!r:.40}")
        if value and value.strip():
            slots.append(index)

    def put(new: list[str], _: Sequence[int]) -> list[Any]:
        if len(new) == len(slots):
            return replaced(values, slots, new)
        if spare := [index for index in indices if index not in slots]:
            return replaced(values, [x for x in indices if x in slots or x == spare[0]], new)
        if not grows:
            raise NoRoomError(f"{place}: no column is free for one more sentence")
        changed, at = replaced(values, slots, new[:-1]), slots[-1] + 1
        return [*changed[:at], new[-1], *changed[at:]]

    return Found([values[slot] for slot in slots], put)


def in_value(value: Any, place: str, abbreviations: Sequence[str] = ()) -> Found:
    """All of a document in one value: a list, marked sentences, numbered lines or prose."""
    if value and isinstance(value, list) and all(isinstance(each, dict) for each in value):
        return _in_objects(value, place)
    if value is None or isinstance(value, list):
        found = in_slots(value or [], range(len(value or [])), place, grows=True)
        return found if value else Found([], lambda *_: value)
    if not isinstance(value, str):
        raise OrdoError(f"{place}: expected text or a list of sentences, not {value!r:.40}")
    if (listed := as_list(value)) is not None:
        return in_value(listed, place).then(lambda new: json.dumps(new, ensure_ascii=False))
    if re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", value.strip(), re.DOTALL):
        raise OrdoError(f"{place}: a list that cannot be read; write it as JSON")
    if gap := _GAP.search(value):
        return _joined(value, filled(_GAP.split(value)), gap[0])
    lines = [pair for pair in enumerate(value.split("\n")) if pair[1].strip()]
    return in_list(lines) or in_prose(value, place, abbreviations)


def in_list(numbered: Sequence[tuple[int, str]]) -> Found | None:
    """If the lines hold a list, its items. What stands above and below them stays."""
    if len(numbered) < 2 or not (found := find_list([line for _, line in numbered])):
        return None
    breaks = ["\n\n" if b > a + 1 else "\n" for (a, _), (b, _) in pairwise(numbered)]
    head = "".join(numbered[at][1] + breaks[at] for at in range(found.start))
    foot = "".join(breaks[at - 1] + numbered[at][1] for at in range(found.end, len(numbered)))
    gap = max(breaks[found.start : found.end - 1])
    return Found(found.items, lambda new, _: head + gap.join(new) + foot, options=found.options)


def in_prose(text: str, place: str, abbreviations: Sequence[str] = ()) -> Found:
    sentences = split_sentences(text, place, abbreviations)
    tight = len(sentences) > 1
    gap = next((gap for gap in ("", "\n") if tight and gap.join(sentences) == text.strip()), " ")
    heading = sentences[:1] if is_list(sentences[1:]) and sentences[0].endswith(":") else []
    return _joined(text, sentences[len(heading) :], gap, heading)


def first_of(names: Iterable[str], wanted: Sequence[str]) -> int | None:
    """The index of the first wanted name that is there."""
    keys = list(map(key, names))
    return next((keys.index(name) for name in wanted if name in keys), None)


def _in_objects(objects: list[dict[str, Any]], place: str) -> Found:
    """A sentence in each. The objects move whole, but leave their position."""
    names = [name for name in objects[0] if all(name in each for each in objects)]
    ending = [x for x in names if isinstance(objects[0][x], str) and ends_sentence(objects[0][x])]
    text, label, position = (
        None if (index := first_of(names, wanted)) is None else names[index]
        for wanted in ([*_TEXT, *map(key, ending * (len(ending) == 1))], _LABEL, POSITION)
    )
    if text is None:
        raise OrdoError(f"{place}: cannot tell which key holds each sentence; name it `text`")
    if not all(isinstance(each[text], str) and each[text].strip() for each in objects):
        raise OrdoError(f"{place}: each object's `{text}` should be a sentence")
    stays = [position] if position and all(type(x[position]) is int for x in objects) else []
    objects = sorted(objects, key=lambda each: [each[name] for name in stays])
    places = [{name: each[name] for name in stays} for each in objects]
    places.append({name: objects[-1][name] + 1 for name in stays})

    def put(new: list[str], order: Sequence[int]) -> list[dict[str, Any]]:
        moved = [*objects, dict.fromkeys(names)]
        return [moved[i] | places[at] | {text: new[at]} for at, i in enumerate(order)]

    labels = [str(each[label]) for each in objects] if label and label not in stays else []
    return Found([x[text] for x in objects], put, labels * (len(set(labels)) == len(labels)))


def holds_several(value: Any) -> bool:
    """Whether a value is plainly a whole document."""
    return bool(as_list(value)) or (isinstance(value, str) and END_OF_SENTENCE in value)


def replaced(values: Sequence[Any], indices: Iterable[int], new: Iterable[Any]) -> list[Any]:
    changes = dict(zip(indices, new, strict=True))
    return [changes.get(index, value) for index, value in enumerate(values)]


def _joined(text: str, sentences: list[str], gap: str, heading: Sequence[str] = ()) -> Found:
    return Found(sentences, lambda new, _: text if new == sentences else gap.join([*heading, *new]))
