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
_WORD_OR_CLITIC = re.compile(rf"(?<=\w)'(?:s|d|m|ll|re|ve)\b|[^\W_{UNSPACED}]+|\S")
_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2011](?=\w)")
_NEGATED = re.compile(r"\b(\w+?) ?n't\b")
_CLIPPED = {"wo": "will", "ca": "can", "sha": "shall", "ai": "is"}
"""The verbs that "n't" shortens."""

_NO_MATCH = 0
_SAME_STEM = 1
_SAME_LEMMA = 2


def words(text: str) -> list[str]:
    """Return a text's words and marks, in lower case."""
    return _WORD.findall(_normalised(text))


def split_words(text: str) -> list[str]:
    """Return the words that concepts match: "won't" is "will not", and a hyphen is a space."""
    text = _normalised(text)
    if "n't" in text:
        text = _NEGATED.sub(lambda match: f"{_CLIPPED.get(match[1], match[1])} not", text)
    return _WORD_OR_CLITIC.findall(_HYPHEN.sub(" ", text))


def align(concepts: Sequence[str], sentence: str, strict: bool = False) -> dict[str, range]:
    """Return the places of the words that express each concept. No word serves two concepts.

    A concept matches the first word that has it as a lemma or, failing that, shares its stem.
    If `strict`, a stem will do only for a regular inflection where the lemma table lacks a word.
    """
    options = {concept: _spans(concept, sentence, strict) for concept in sorted(concepts)}
    spans: dict[str, range] = {}
    taken: set[int] = set()
    # Whichever concept has the least choice goes first: "leaves" may be `leaf` or `leave`.
    for concept in sorted(options, key=lambda concept: len(options[concept])):
        for span in options[concept]:
            if taken.isdisjoint(span):
                spans[concept] = span
                taken.update(span)
                break
    return spans


def mentioned(concepts: Sequence[str], sentence: str, strict: bool = False) -> list[str]:
    """Return the concepts that the sentence has, in its order."""
    spans = align(concepts, sentence, strict)
    return sorted(spans, key=lambda concept: spans[concept].start)


def covered(concepts: Sequence[str], sentence: str) -> list[str]:
    """Return those that count for coverage: "decorated" covers `decorate`, but not "decoration"."""
    return mentioned(concepts, sentence, strict=True)


def occurs(phrase: str, text: Sequence[str]) -> bool:
    """Return whether the words of `text` have any form of a phrase, even an inflected phrase."""
    phrase_words = _concept_words(phrase)
    return any(
        all(map(_are_forms_of_one_word, phrase_words, text[start:]))
        for start in range(len(text) - len(phrase_words) + 1)
    )


def completed(order: Sequence[str], concepts: Sequence[str]) -> list[str]:
    """Return `order`, followed by the concepts that it lacks."""
    return [*order, *(concept for concept in concepts if concept not in order)]


@lru_cache(maxsize=1 << 12)
def forms(concept: str) -> list[str]:
    """Return the ways to write a concept. A phrase inflects its first word or its last."""
    text = untagged(concept)
    if text != text.lower():
        return [text]  # A name is not inflected.
    parts = text.split()
    inflected = {" ".join([*parts[:-1], form]) for form in inflections(parts[-1])}
    inflected |= {" ".join([form, *parts[1:]]) for form in inflections(parts[0])}
    return sorted(form for form in inflected if covered([concept], form))


def with_capitals(sentence: str, concepts: Sequence[str]) -> str:
    """Give each name in the sentence the capitals that it was typed with."""
    for name in sorted(map(untagged, concepts), key=len):
        if name != name.lower():
            pattern = rf"(?<!\w){re.escape(name)}(?=s?(?!\w))"
            if not re.search(pattern, sentence):
                sentence = re.sub(pattern, name.replace("\\", r"\\"), sentence, flags=re.IGNORECASE)
    return sentence


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("\u2019", "'")


@lru_cache(maxsize=1 << 16)
def _concept_words(concept: str) -> list[str]:
    return split_words(untagged(concept))


@lru_cache(maxsize=64)
def _indexed(sentence: str) -> tuple[list[str], dict[str, list[int]]]:
    """Return a sentence's words, and the places of each lemma and stem among them."""
    text = split_words(sentence)
    places: dict[str, list[int]] = {}
    for place, word in enumerate(text):
        for key in _lemmas_and_stem(word):
            places.setdefault(key, []).append(place)
    return text, places


@lru_cache(maxsize=1 << 16)
def _lemmas_and_stem(word: str) -> set[str]:
    return {*lemmas(word), stem(word)}


def _spans(concept: str, sentence: str, strict: bool) -> list[range]:
    """Return where a concept may be: its closest matches first, and among those the earliest."""
    text, places = _indexed(sentence)
    concept_words = _concept_words(concept)
    first = concept_words[0]
    matches = []
    for start in {*places.get(first, ()), *places.get(stem(first), ())}:
        if start + len(concept_words) > len(text):
            continue
        if strict and _is_another_noun(first, text, start):
            continue
        closeness = min(map(_closeness, concept_words, text[start:], repeat(strict)))
        if closeness != _NO_MATCH:
            matches.append((-closeness, start))
    return [range(start, start + len(concept_words)) for _, start in sorted(matches)]


def _is_another_noun(lemma: str, text: list[str], place: int) -> bool:
    """After an article, "building" is no form of `build`, and "ground" is none of `grind`."""
    by_part = readings(text[place])
    return (
        place > 0
        and text[place - 1] in ARTICLES
        and "noun" in by_part
        and lemma not in (text[place], *by_part["noun"])
        and lemma in by_part.get("verb", ())
    )


@lru_cache(maxsize=1 << 16)
def _closeness(lemma: str, word: str, strict: bool) -> int:
    if lemma in lemmas(word):
        return _SAME_LEMMA
    both_in_table = readings(word) and readings(lemma)
    may_be_inflection = word.endswith(("s", "ed", "ing")) and not both_in_table
    if stem(lemma) == stem(word) and (may_be_inflection or not strict):
        return _SAME_STEM
    return _NO_MATCH


@lru_cache(maxsize=1 << 16)
def _are_forms_of_one_word(first: str, second: str) -> bool:
    if lemmas(first) & lemmas(second):
        return True
    return max(_closeness(first, second, True), _closeness(second, first, True)) != _NO_MATCH
