"""Find concepts in a sentence, in any inflection."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

from ordo.concepts.words.grammar import ARTICLES
from ordo.concepts.words.lexicon import inflections, lemmas, readings, stem, untagged

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
UNSPACED = f"{HAN}\u3040-\u30ff\uff66-\uff9f\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
"""Scripts with no spaces between words: Han, kana, Thai, Lao, Tibetan, Burmese and Khmer.

Each of their characters counts as a word, so that a concept is found as a phrase is.
"""

_WORD = re.compile(r"[^\W_]+|\S")
_PART = re.compile(rf"(?<=\w)'(?:s|d|m|ll|re|ve)\b|[^\W_{UNSPACED}]+|\S")
_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2011](?=\w)")
_NEGATED = re.compile(r"\b(\w+?) ?n't\b")
_CLIPPED = {"wo": "will", "ca": "can", "sha": "shall", "ai": "is"}


def words(text: str) -> list[str]:
    return _WORD.findall(_normal(text))


def split_words(text: str) -> list[str]:
    """The words that concepts match: "won't" is "will not", and a hyphen is a space."""
    if "n't" in (whole := _normal(text)):
        whole = _NEGATED.sub(lambda found: f"{_CLIPPED.get(found[1], found[1])} not", whole)
    return _PART.findall(_HYPHEN.sub(" ", whole))


def align(concepts: Sequence[str], sentence: str, strict: bool = False) -> dict[str, range]:
    """The words that express each concept that was found. No word serves two concepts.

    A concept matches the first word that has it as a lemma or, failing that, shares its stem.
    If `strict`, a stem will do only for a regular inflection where the lemma table lacks a word.
    """
    options: dict[str, list[range]] = {}
    text, places = _index(sentence)
    for concept in sorted(concepts):
        parts = _parts(concept)
        starts = {place for key in (parts[0], stem(parts[0])) for place in places.get(key, ())}
        options[concept] = _spans(parts, text, starts, strict)
    found: dict[str, range] = {}
    # Whichever concept has the least choice goes first: "leaves" may be `leaf` or `leave`.
    for concept in sorted(options, key=lambda concept: len(options[concept])):
        taken = {place for span in found.values() for place in span}
        if span := next((span for span in options[concept] if taken.isdisjoint(span)), None):
            found[concept] = span
    return found


def mentioned(concepts: Sequence[str], sentence: str, strict: bool = False) -> list[str]:
    """The concepts that the sentence has, in its order."""
    found = align(concepts, sentence, strict)
    return sorted(found, key=lambda concept: found[concept].start)


def covered(concepts: Sequence[str], sentence: str) -> list[str]:
    """Those that count for coverage: "decorated" covers `decorate`, and "decoration" does not."""
    return mentioned(concepts, sentence, strict=True)


def occurs(phrase: str, text: Sequence[str]) -> bool:
    """Whether these words have any form of a phrase, which may itself be inflected."""
    parts = _parts(phrase)
    runs = zip(*(text[start:] for start in range(len(parts))), strict=False)
    return any(all(map(_akin, parts, run)) for run in runs)


def completed(order: Sequence[str], concepts: Sequence[str]) -> list[str]:
    """`order`, and then the concepts that it lacks."""
    return [*order, *(concept for concept in concepts if concept not in order)]


@lru_cache(maxsize=1 << 12)
def forms(concept: str) -> list[str]:
    """Ways to write a concept. A phrase inflects its first word or its last, and a name neither."""
    text = untagged(concept)
    if text != text.lower():
        return [text]
    parts = text.split()
    found = {" ".join([*parts[:-1], form]) for form in inflections(parts[-1])}
    found |= {" ".join([form, *parts[1:]]) for form in inflections(parts[0])}
    return sorted(form for form in found if covered([concept], form))


def with_capitals(sentence: str, concepts: Sequence[str]) -> str:
    """Give each name in the sentence the capitals that it was typed with."""
    for name in sorted(map(untagged, concepts), key=len):
        if name != name.lower():
            pattern = rf"(?<!\w){re.escape(name)}(?=s?(?!\w))"
            if not re.search(pattern, sentence):
                sentence = re.sub(pattern, name.replace("\\", r"\\"), sentence, flags=re.IGNORECASE)
    return sentence


@lru_cache(maxsize=64)
def _index(sentence: str) -> tuple[list[str], dict[str, list[int]]]:
    """Its words, and where each lemma and stem is among them."""
    text = split_words(sentence)
    places: dict[str, list[int]] = {}
    for place, word in enumerate(text):
        for key in _keys(word):
            places.setdefault(key, []).append(place)
    return text, places


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("\u2019", "'")


@lru_cache(maxsize=1 << 16)
def _parts(concept: str) -> list[str]:
    return split_words(untagged(concept))


@lru_cache(maxsize=1 << 16)
def _keys(word: str) -> set[str]:
    """A word can match only a part that is one of these, or has it as its stem."""
    return {*lemmas(word), stem(word)}


def _spans(parts: list[str], text: list[str], starts: set[int], strict: bool) -> list[range]:
    """Where a concept may be: its closest matches first, and among those the earliest."""
    found = []
    for start in starts:
        if start + len(parts) <= len(text) and not (
            strict and _is_other_noun(parts[0], text, start)
        ):
            closeness = min(map(_match, parts, text[start:], repeat(strict)))
            found += [(-closeness, start)] if closeness else []
    return [range(start, start + len(parts)) for _, start in sorted(found)]


def _is_other_noun(part: str, text: list[str], place: int) -> bool:
    """After an article, "building" is no form of `build`, nor "ground" of `grind`."""
    found = readings(text[place])
    return (
        place > 0
        and text[place - 1] in ARTICLES
        and "noun" in found
        and part not in (text[place], *found["noun"])
        and part in found.get("verb", ())
    )


@lru_cache(maxsize=1 << 16)
def _match(part: str, word: str, strict: bool) -> int:
    """2 for a lemma of the word, 1 for its stem, and else 0."""
    if part in lemmas(word):
        return 2
    inflected = word.endswith(("s", "ed", "ing")) and not (readings(word) and readings(part))
    return int(stem(part) == stem(word) and (inflected or not strict))


@lru_cache(maxsize=1 << 16)
def _akin(one: str, other: str) -> bool:
    regular = _match(one, other, True) or _match(other, one, True)
    return bool(regular or lemmas(one) & lemmas(other))
