"""Constraints on a sentence, which a search checks after every token. No torch."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ordo.concepts.words.alignment import covered, forms, occurs, split_words
from ordo.concepts.words.grammar import ARTICLES, Tense, find_tense
from ordo.concepts.words.lexicon import lemmas, untagged
from ordo.errors import OrdoError

MAX_WORDS = 60

_MIN_DIFFERENCE = 3
"""Varied sentences differ in this many words besides articles."""
_FULL_STOP = re.compile(r"[.!?][\"')]*$")
_ABBREVIATION = re.compile(r"(\d|\b([A-Za-z]|Dr|Mr|Mrs|Ms|St|Prof))\.$")


@dataclass(frozen=True)
class Prefix:
    """A sentence as far as a search has written it."""

    text: str
    previous_text: str = ""
    """The text before the last token."""
    ended: bool = False
    """Whether the last token is the one that ends the generator's output."""
    concepts: Sequence[str] = ()
    """The concepts that the sentence is written from."""
    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0

    @cached_property
    def closed(self) -> bool:
        """Whether the text ends in a full stop, so that it is a whole sentence."""
        return closes(self.text, self.ended)

    @cached_property
    def concepts_covered(self) -> int:
        return len(covered(self.concepts, self.text))


class Constraint(ABC):
    """A condition on a sentence. A search drops every prefix that it does not allow."""

    @abstractmethod
    def allows(self, prefix: Prefix) -> bool:
        """Return whether the search may go on with this prefix or, if it has ended, keep it."""

    def faults(self, sentence: str) -> list[str]:
        """Return what to warn a user of, each as the end of "the sentence ..."."""
        return []

    def for_clause(self, clauses: int) -> Self:
        """Return the constraint on each clause of a sentence that has this many."""
        return self


class OneSentence(Constraint):
    """The output ends at its first full stop, and not before."""

    def allows(self, prefix: Prefix) -> bool:
        if prefix.closed:
            return True
        return not prefix.ended and not closes(prefix.previous_text)


class Capitalised(Constraint):
    """The sentence does not start in lower case."""

    def allows(self, prefix: Prefix) -> bool:
        return not prefix.text[:1].islower()


class AllConcepts(Constraint):
    """The sentence may not close before it has every concept."""

    def allows(self, prefix: Prefix) -> bool:
        return not prefix.closed or prefix.concepts_covered == len(prefix.concepts)


@dataclass(frozen=True)
class InTense(Constraint):
    """The first finite verb has this tense."""

    tense: Tense

    def allows(self, prefix: Prefix) -> bool:
        if prefix.closed:
            return not self.faults(prefix.text)
        finished_words = split_words(prefix.text)[:-1]
        return find_tense(finished_words) in (None, self.tense)

    def faults(self, sentence: str) -> list[str]:
        if find_tense(split_words(sentence)) == self.tense:
            return []
        return [f"is not in the {self.tense} tense"]


@dataclass(frozen=True)
class WordCount(Constraint):
    """The sentence has this many words, counted at spaces. A search stops at `MAX_WORDS`."""

    fewest: int | None = None
    most: int | None = None

    def allows(self, prefix: Prefix) -> bool:
        if len(prefix.text.split()) > (self.most or MAX_WORDS):
            return False
        return not prefix.closed or not self.faults(prefix.text)

    def faults(self, sentence: str) -> list[str]:
        count = len(sentence.split())
        if self.fewest and count < self.fewest:
            return [f"has under {self.fewest} words"]
        if self.most and count > self.most:
            return [f"has over {self.most} words"]
        return []

    def for_clause(self, clauses: int) -> Self:
        fewest = math.ceil(self.fewest / clauses) if self.fewest else None
        most = max(self.most // clauses, fewest or 1) if self.most else None
        return replace(self, fewest=fewest, most=most)


@dataclass(frozen=True)
class DifferentFrom(Constraint):
    """The sentence differs from each of these in three words or more."""

    sentences: tuple[str, ...]

    def allows(self, prefix: Prefix) -> bool:
        return not prefix.closed or is_varied(prefix.text, self.sentences)


@dataclass(frozen=True)
class Ban(Constraint):
    """The sentence has none of these words or phrases, in any inflection."""

    phrases: tuple[str, ...] = ()

    @classmethod
    def parse(cls, given: str | Sequence[str] | None) -> Self:
        """Read what a user asks to avoid: a word or phrase, or several in a list or with commas."""
        items: list[object]
        if isinstance(given, Iterable) and not isinstance(given, str):
            items = list(given)
        else:
            items = [] if given is None else [given]
        phrases = []
        for item in items:
            if not isinstance(item, str) or not any(map(str.isalnum, item)):
                raise OrdoError(f"cannot avoid {given!r:.60}; give words or phrases")
            phrases += [untagged(part.strip()).replace("_", " ") for part in item.split(",")]
        return cls(tuple(dict.fromkeys(phrase for phrase in phrases if phrase.strip())))

    def allows(self, prefix: Prefix) -> bool:
        if not self.phrases_in(prefix.text):
            return True
        # A banned last word may yet grow into a concept, as "car" does into "carpet".
        *earlier_words, last_word = split_words(prefix.text)
        if prefix.ended or any(occurs(phrase, earlier_words) for phrase in self.phrases):
            return False
        return any(
            word != last_word and word.startswith(last_word)
            for concept in prefix.concepts
            for form in forms(concept)
            for word in split_words(form)
        )

    def faults(self, sentence: str) -> list[str]:
        return [f"has `{phrase}`, which it was to avoid" for phrase in self.phrases_in(sentence)]

    def phrases_in(self, text: str) -> list[str]:
        words = split_words(text)
        return [phrase for phrase in self.phrases if occurs(phrase, words)]

    def check(self, concepts: Sequence[str], place: str) -> None:
        """Refuse a concept set that has a banned concept. `place` names the set in the error."""
        for concept in map(untagged, concepts):
            banned = self.phrases_in(concept)
            if banned:
                raise OrdoError(
                    f"{place}: avoiding `{banned[0]}` bans the concept `{concept}`; "
                    "drop one of them"
                )


def closes(text: str, ended: bool = False) -> bool:
    """Return whether a sentence closes here. After "Dr." or "3." it may go on, unless `ended`."""
    return bool(_FULL_STOP.search(text)) and (ended or not _ABBREVIATION.search(text))


def is_varied(sentence: str, others: Iterable[str]) -> bool:
    return all(word_difference(sentence, other) >= _MIN_DIFFERENCE for other in others)


def word_difference(first: str, second: str) -> int:
    """Count the words of one sentence that the other has in no inflection, whichever are more.

    Articles do not count.
    """
    first_words = _lemmas_by_word(first)
    second_words = _lemmas_by_word(second)
    only_in_first = sum(word.isdisjoint(set().union(*second_words)) for word in first_words)
    only_in_second = sum(word.isdisjoint(set().union(*first_words)) for word in second_words)
    return max(only_in_first, only_in_second)


def _lemmas_by_word(sentence: str) -> list[set[str]]:
    return [lemmas(word) for word in set(split_words(sentence)) - ARTICLES if word.isalnum()]
