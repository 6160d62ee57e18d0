"""Find concepts in a sentence, in any inflection."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

from ordo.concepts.words.lexicon import inflections, is_listed, lemmas, stem

_WORD = re.compile(r"[^\W_]+|\S")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower().replace("\u2019", "'"))


def align(concepts: Sequence[str], sentence: str, strict: bool = False) -> dict[str, range]:
    """The words that express each concept that was found. No word serves two concepts.

    A concept matches the first word that has it as a lemma or, failing that, shares its stem.
    If `strict`, a stem will do only for a regular inflection that the lemma table lacks.
    """
    text = words(sentence)
    options = {concept: _spans(concept, text, strict) for concept in sorted(concepts)}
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


def completed(order: Sequence[str], concepts: Sequence[str]) -> list[str]:
    """`order`, and then the concepts that it lacks."""
    return [*order, *(concept for concept in concepts if concept not in order)]


def forms(concept: str) -> list[str]:
    """Ways to write a concept. A phrase inflects its first word or its last."""
    parts = concept.split()
    found = {" ".join([*parts[:-1], form]) for form in inflections(parts[-1])}
    found |= {" ".join([form, *parts[1:]]) for form in inflections(parts[0])}
    return sorted(form for form in found if covered([concept], form))


def _spans(concept: str, text: list[str], strict: bool) -> list[range]:
    """Where the concept may be: its closest matches first, and among those the earliest."""
    parts = words(concept)
    found = []
    for start in range(len(text) - len(parts) + 1):
        if _match(parts[0], text[start], strict):
            closeness = min(map(_match, parts, text[start:], repeat(strict)))
            found += [(-closeness, start)] if closeness else []
    return [range(start, start + len(parts)) for _, start in sorted(found)]


@lru_cache(maxsize=1 << 16)
def _match(part: str, word: str, strict: bool) -> int:
    """2 for a lemma of the word, 1 for its stem, and else 0."""
    if part in lemmas(word):
        return 2
    inflected = word.endswith(("s", "ed", "ing")) and not is_listed(word)
    return int(stem(part) == stem(word) and (inflected or not strict))
