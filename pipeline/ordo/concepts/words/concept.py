"""A concept as it is typed: with its capitals, and perhaps tagged `_N` (noun) or `_V` (verb)."""

import re
from collections.abc import Sequence

from ordo.concepts.words.lexicon import mistaken_for, readings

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


def spelled(concept: str) -> str:
    """As a generator sees it: with no tag, and a false lemma that is no word mended."""
    text = untagged(concept)
    return text if readings(text) else next(iter(mistaken_for(text)), text)


def cased(concepts: Sequence[str]) -> list[str]:
    """Keep the capitals of names, but not those of a list typed as `Dog, Frisbee, Catch`."""
    texts = list(map(untagged, concepts))
    common = [all(map(readings, text.lower().split())) and text != "I" for text in texts]
    if not all(text[:1].isupper() for text in texts) or 2 * sum(common) <= len(texts):
        return list(concepts)
    shouted = all(text.isupper() for text in texts)
    return [
        text.lower() + concept[len(text) :] if word and (shouted or not text.isupper()) else concept
        for concept, text, word in zip(concepts, texts, common, strict=True)
    ]
