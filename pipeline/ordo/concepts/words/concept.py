"""A concept as it is typed: with its capitals, and perhaps tagged `_N` (noun) or `_V` (verb)."""

import re
from collections.abc import Sequence

from ordo.concepts.words.lexicon import readings

_TAG = re.compile(r"_([NV])$")


def tag(concept: str) -> str | None:
    """`noun` or `verb`."""
    found = _TAG.search(concept)
    return {"N": "noun", "V": "verb"}[found[1]] if found else None


def untagged(concept: str) -> str:
    return _TAG.sub("", concept)


def plain(concept: str) -> str:
    """What tells one concept from another."""
    return untagged(concept).lower()


def cased(concepts: Sequence[str]) -> list[str]:
    """Keep the capitals of names, but not those of `Dog, Ball, Catch` or of `Ice cream`."""
    texts = list(map(untagged, concepts))
    common = [text for text in texts if all(map(readings, text.lower().split())) and text != "I"]
    heading = all(text[:1].isupper() for text in texts) and 2 * len(common) > len(texts)
    shouted = all(text.isupper() for text in texts)
    lowered = {
        text
        for text in common
        if (heading and (shouted or not text.isupper())) or (" " in text and text[1:].islower())
    }
    return [
        text.lower() + concept[len(text) :] if text in lowered else concept
        for concept, text in zip(concepts, texts, strict=True)
    ]
