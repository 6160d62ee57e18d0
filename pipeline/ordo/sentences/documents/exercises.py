"""Lists as exercises have them: an instruction, labelled sentences, and orders to choose from."""

import random
import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from ordo.sentences.documents.markers import MARKER, is_list, labels_of, runs_on, set_aside

_OPTION = re.compile(r"(?<![^\s,;])([(\[]?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})[.):\]])\s*(?=\S)")
_LABELS = re.compile(r"[^\W_]+")
_HEADING = re.compile(r"\s*#.*|.*:\s*|[^.!?]{1,80}")
_HEADING_MARKERS = 3
"""So many lines above a list may have a marker too, as a question's number is."""


class Option(NamedTuple):
    name: str
    """Such as `(1)`."""
    text: str
    order: list[int] | None
    """None if the text does not give each label once."""


class Listed(NamedTuple):
    """The lines above `start`, and those from `end` on, stay where they are."""

    start: int
    items: list[str]
    end: int
    options: list[Option]


def read_order(text: str, labels: Sequence[str]) -> list[int] | None:
    """`CAB`, `C A B` or `c-a-b` as indices into `labels`, if it gives each of them once."""
    known, words = [each.casefold() for each in labels], _words(text)
    return list(map(known.index, words)) if words and sorted(words) == sorted(known) else None


def find_list(lines: Sequence[str]) -> Listed | None:
    """If the lines hold a list, its items, which may run over several, and any options under it."""
    marked = [index for index, line in enumerate(lines) if MARKER.match(line)]
    for start in marked[:_HEADING_MARKERS]:
        items: list[str] = []
        end, count = len(lines), 0
        for index in range(start, len(lines)):
            if _is_option(line := lines[index], items[:count]):
                end = index
                break
            if items and runs_on(line, items[-1]):
                items[-1] += "\n" + line
            else:
                items.append(line)
                count = len(items) if _kind(line) == _kind(items[0]) else count
        above, below = lines[:start], items[count:]
        if not is_list(items[:count]):
            continue
        if end < len(lines) or len(above) + len(below) <= sum(start <= x for x in marked):
            end -= sum(item.count("\n") + 1 for item in below)
            return Listed(start, items[:count], end, _options(lines[end:], items[:count]))
        # A few items among many sentences.
        if all(map(_HEADING.fullmatch, above)):
            return Listed(start, items, end, []) if is_list(items) else None
        return Listed(0, [*above, *items], end, []) if is_list([*above, *items]) else None
    return None


def make_exercise(sentences: Sequence[str], seed: int) -> tuple[list[str], list[str]] | None:
    """Labelled lines that don't read as the sentences do, and the labels in the true order.

    None unless two of the sentences differ.
    """
    texts, size = [" ".join(each.split()) for each in sentences], len(sentences)
    if len(set(texts)) < 2:
        return None
    order, draws = list(range(size)), random.Random(repr((seed, texts)))
    while [texts[index] for index in order] == texts:
        draws.shuffle(order)
    labels = list(ascii_uppercase) if size <= 26 else [str(n + 1) for n in range(size)]
    lines = [f"{labels[place]}) {texts[index]}" for place, index in enumerate(order)]
    return lines, [labels[order.index(index)] for index in range(size)]


def _kind(line: str) -> int | None:
    """Which of the markers' patterns it opens with."""
    return (match.lastindex or 0) if (match := MARKER.match(line)) else None


def _words(text: str) -> list[str]:
    words = _LABELS.findall(text.casefold())
    return list(words[0]) if len(words) == 1 else words


def _named(line: str) -> list[tuple[str, str]]:
    """The name and the text of each option on a line."""
    before, *rest = _OPTION.split(re.sub(r"(?i)^\s*(options|choices)\W*:", "", line))
    return [] if before.strip() else list(zip(rest[::2], rest[1::2], strict=True))


def _is_option(line: str, items: list[str]) -> bool:
    words = _words(named[0][1]) if (named := _named(line)) else []
    if len(words) < 2 or max(map(len, words)) > 5:
        return False
    labels = {each.casefold() for each in labels_of(set_aside(items)[0])}
    return len(labels.intersection(words)) >= max(len(set(words)) - 1, len(labels) - 1, 2)


def _options(lines: Sequence[str], items: list[str]) -> list[Option]:
    labels = labels_of(set_aside(items)[0])
    found = [
        Option(name, text.strip(" ,;\t"), read_order(text, labels))
        for line in lines
        for name, text in _named(line) or [("", line)]
    ]
    return [x for x in found if x.name or x.order] if any(x.order for x in found) else []
