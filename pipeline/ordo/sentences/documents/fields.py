"""Take the sentences out of one field or several, and put others in their places."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ordo.errors import OrdoError
from ordo.reading.cells import END_OF_SENTENCE, as_list, filled
from ordo.sentences.documents.markers import is_list, list_items
from ordo.sentences.documents.prose import split_sentences
from ordo.sentences.documents.settings import MAX_SENTENCES

_GAP = re.compile(rf" ?{END_OF_SENTENCE} ?|(?<=[.!?]) ?\|+ ?")


class Found(NamedTuple):
    sentences: list[str]
    put: Callable[[list[str]], Any]
    """What held the sentences, with these in their places."""


def limit_sentences(count: int, place: str) -> None:
    if count > MAX_SENTENCES:
        raise OrdoError(
            f"{place}: a document of {count:,} sentences, "
            f"over the limit of {MAX_SENTENCES}; split it into several"
        )


def in_slots(values: Sequence[Any], indices: Sequence[int], place: str) -> Found:
    """A sentence in each of some values. The blank ones, and all others, stay where they are."""
    limit_sentences(sum(bool(str(values[index] or "").strip()) for index in indices), place)
    slots = []
    for index in indices:
        if not isinstance(value := values[index], str | None):
            raise OrdoError(f"{place}: a sentence should be text, not {value!r:.40}")
        if value and value.strip():
            slots.append(index)
    return Found([values[slot] for slot in slots], lambda new: replaced(values, slots, new))


def in_value(value: Any, place: str) -> Found:
    """All of a document in one value: a list, marked sentences, numbered lines or prose."""
    if value is None or isinstance(value, list):
        found = in_slots(value or [], range(len(value or [])), place)
        return found if value else Found([], lambda _: value)
    if not isinstance(value, str):
        raise OrdoError(f"{place}: expected text or a list of sentences, not {value!r:.40}")
    if (listed := as_list(value)) is not None:
        found = in_value(listed, place)
        return Found(found.sentences, lambda new: json.dumps(found.put(new), ensure_ascii=False))
    if re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", value.strip(), re.DOTALL):
        raise OrdoError(f"{place}: a list that cannot be read; write it as JSON")
    if gap := _GAP.search(value):
        return _joined(value, filled(_GAP.split(value)), gap[0])
    if "\n" in value and (items := list_items([x for x in value.split("\n") if x.strip()])):
        return _joined(value, items[1], "\n", items[0])
    return in_prose(value, place)


def in_prose(text: str, place: str) -> Found:
    sentences = split_sentences(text, place)
    gap = next((gap for gap in ("", "\n") if gap.join(sentences) == text.strip()), " ")
    heading = sentences[:1] if is_list(sentences[1:]) and sentences[0].endswith(":") else []
    return _joined(text, sentences[len(heading) :], gap, heading)


def holds_several(value: Any) -> bool:
    """Whether a value is plainly a whole document."""
    return bool(as_list(value)) or (isinstance(value, str) and END_OF_SENTENCE in value)


def replaced(values: Sequence[Any], indices: Iterable[int], new: Iterable[Any]) -> list[Any]:
    changes = dict(zip(indices, new, strict=True))
    return [changes.get(index, value) for index, value in enumerate(values)]


def _joined(text: str, sentences: list[str], gap: str, heading: Sequence[str] = ()) -> Found:
    return Found(sentences, lambda new: text if new == sentences else gap.join([*heading, *new]))
