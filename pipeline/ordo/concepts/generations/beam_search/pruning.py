"""Constraints that compare a prefix with the others of its search, to make better use of beams.

Each object serves one search, which shows it the prefixes of every step from the likeliest down.
"""

import math
from functools import lru_cache

from ordo.concepts.generations.constraints import Constraint, Prefix
from ordo.concepts.words.lexicon import lemmas

_PEOPLE = "man woman person boy girl child kid lady guy he she they i we someone"
_FILLERS = "a an the his her their its my some is are was were young little"
_SYNONYMS = dict.fromkeys(_PEOPLE.split(), "someone") | dict.fromkeys(_FILLERS.split(), "")


class ParaphraseFilter(Constraint):
    """Refuse a prefix if a likelier one says the same, so that beams differ in who does what."""

    def __init__(self) -> None:
        self._best_by_meaning: dict[tuple[str, ...], float] = {}

    def allows(self, prefix: Prefix) -> bool:
        if prefix.text == prefix.previous_text:
            return True  # The last token is a space, or the end.
        # The last word may be unfinished, so it is compared as it is written.
        *finished_words, last_word = prefix.text.lower().split() or [""]
        meaning = (*filter(None, map(_word_meaning, finished_words)), last_word)
        if prefix.log_probability < self._best_by_meaning.get(meaning, -math.inf):
            return False
        self._best_by_meaning[meaning] = prefix.log_probability
        return True


@lru_cache(1 << 14)
def _word_meaning(word: str) -> str:
    """Return a word's lemma, "someone" for any person, or nothing for a filler."""
    lemma = min(sorted(lemmas(word)), key=len)
    return _SYNONYMS.get(word, _SYNONYMS.get(lemma, lemma))


class Margin(Constraint):
    """Refuse a prefix whose log-probability is over `size` below a rival's with as many concepts.

    Its rivals are the open prefixes of its length, and the sentences that have every concept.
    """

    def __init__(self, size: float):
        self._size = size
        self._best_complete = -math.inf
        self._open_by_length: dict[int, list[Prefix]] = {}

    def allows(self, prefix: Prefix) -> bool:
        out_of_reach = prefix.log_probability + self._size
        if not prefix.ended and self._best_complete > out_of_reach:
            return False
        finished = prefix.ended or prefix.closed
        if finished and prefix.concepts_covered == len(prefix.concepts):
            self._best_complete = max(self._best_complete, prefix.log_probability)
            return True
        rivals = self._open_by_length.setdefault(len(prefix.tokens), [])
        if not prefix.ended and any(
            rival.log_probability > out_of_reach
            and rival.concepts_covered >= prefix.concepts_covered
            for rival in rivals
        ):
            return False
        if not finished:
            rivals.append(prefix)
        return True
