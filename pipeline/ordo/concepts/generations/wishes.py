"""What a user may ask of a sentence besides its concepts. No torch."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

from ordo.concepts.generations.bans import NO_BAN, Ban
from ordo.concepts.words.alignment import align, covered, split_words
from ordo.concepts.words.grammar import ARTICLES, Tense, clear_part, part_of_speech, tense
from ordo.concepts.words.lexicon import lemmas, readings, tag, untagged, verb
from ordo.errors import OrdoError

MAX_WORDS, MAX_SENTENCES = 60, 50
_APART = 3
"""Varied sentences differ in this many words besides articles."""
_STOP = re.compile(r"[.!?][\"')]*$")
_SHORTENED = re.compile(r"(\d|\b([A-Za-z]|Dr|Mr|Mrs|Ms|St|Prof))\.$")
_AUXILIARIES = {"past": "was", "present": "is", "future": "will"}


@dataclass(frozen=True)
class Wishes:
    tense: Tense | None = None
    min_words: int | None = None
    max_words: int | None = None
    unlike: tuple[str, ...] = ()
    """Sentences to differ from."""

    def __post_init__(self) -> None:
        if self.tense not in (None, *get_args(Tense)):
            raise OrdoError(f"the tense is {self.tense!r}; use {', '.join(get_args(Tense))}")
        for limit in (self.min_words, self.max_words):
            if limit is not None and not (isinstance(limit, int) and 1 <= limit <= MAX_WORDS):
                raise OrdoError(f"asked for {limit!r} words; ask for 1 to {MAX_WORDS}")
        if (self.min_words or 1) > (self.max_words or MAX_WORDS):
            raise OrdoError("the fewest words are more than the most; swap the two limits")

    def unmet(self, concepts: Sequence[str], sentence: str) -> list[str]:
        """What the sentence fails in, each as the end of "the sentence ..."."""
        length = len(sentence.split())
        faults = {
            f"is not in the {self.tense} tense": self.tense
            and tense(split_words(sentence)) != self.tense,
            f"has under {self.min_words} words": length < (self.min_words or 0),
            f"has over {self.max_words} words": length > (self.max_words or length),
        }
        misused = (f"lacks `{untagged(x)}` as a {tag(x)}" for x in _misused(concepts, sentence))
        return [*(fault for fault, found in faults.items() if found), *misused]

    def for_clause(self, clauses: int) -> Self:
        """For each of so many clauses of one sentence."""
        fewest = self.min_words and math.ceil(self.min_words / clauses)
        most = self.max_words and max(self.max_words // clauses, fewest or 1)
        return replace(self, min_words=fewest, max_words=most)

    def is_new(self, sentence: str) -> bool:
        return all(difference(sentence, other) >= _APART for other in self.unlike)

    def allows(self, text: str, closed: bool) -> bool:
        """Whether a search should go on with this beginning or, if `closed`, this sentence."""
        if len(text.split()) > (self.max_words or MAX_WORDS):
            return False
        if closed:
            return not self.unmet([], text) and self.is_new(text)
        # The last word may be unfinished.
        return not self.tense or tense(split_words(text)[:-1]) in (None, self.tense)

    def restated(self, order: Sequence[str], draft: str) -> list[str]:
        """The concepts in forms that bring about what `draft` lacks: `threw`, or `the plant`."""
        shown = {each: untagged(each) for each in order}
        misused = _misused(order, draft)
        for each in misused:
            if tag(each) == "noun":
                shown[each] = f"the {shown[each]}"
            elif forms := verb(shown[each]):
                shown[each] = forms.gerund[0]
        if not self.tense:
            return list(shown.values())
        roles = {each: role for each, role in _roles(order, draft).items() if each not in misused}
        verbs = [x for x in order if (tag(x) or roles.get(x)) == "verb" and verb(untagged(x))]
        if not verbs:
            first, *rest = shown.values()
            return [first, _AUXILIARIES[self.tense], *rest]
        shown[verbs[0]] = _conjugated(untagged(verbs[0]), self.tense)
        # Or the generator would make a subject of whichever concept comes first.
        subject = _subject(draft) if order[0] == verbs[0] else []
        return [*(each for each in subject if not covered(order, each)), *shown.values()]


@dataclass(frozen=True)
class Request:
    """All that a user asks of a generator besides the concepts."""

    count: int = 1
    keep_order: bool = False
    varied: bool = False
    wishes: Wishes = Wishes()
    ban: Ban = NO_BAN

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MAX_SENTENCES:
            raise OrdoError(f"asked for {self.count} sentences; ask for 1 to {MAX_SENTENCES}")

    def faults(self, concepts: Sequence[str], sentence: str) -> list[str]:
        """All to warn of, each as the end of "the sentence ...". A tag in any doubt is among it."""
        misused = _misused(concepts, sentence)
        doubts = [each for each in _unconfirmed(concepts, sentence) if each not in misused]
        return [
            *self.wishes.unmet(concepts, sentence),
            *(f"may lack `{untagged(each)}` as a {tag(each)}" for each in doubts),
            *(f"has `{each}`, which it was to avoid" for each in self.ban.broken(sentence)),
        ]


PLAIN = Request()


def closes(text: str, ended: bool = False) -> bool:
    """Whether a sentence closes here. After "Dr." or "3." it may go on, unless it has `ended`."""
    return bool(_STOP.search(text)) and (ended or not _SHORTENED.search(text))


def difference(one: str, other: str) -> int:
    """How many words, besides articles, one sentence has in no form that the other has."""
    sides = [
        [lemmas(word) for word in set(split_words(text)) - ARTICLES if word.isalnum()]
        for text in (one, other)
    ]
    return max(
        sum(all(word.isdisjoint(each) for each in theirs) for word in ours)
        for ours, theirs in (sides, sides[::-1])
    )


def _roles(concepts: Sequence[str], sentence: str) -> dict[str, str | None]:
    text = split_words(sentence)
    spans = align(concepts, sentence, strict=True).items()
    return {each: part_of_speech(text, span.start) for each, span in spans if len(span) == 1}


def _misused(concepts: Sequence[str], sentence: str) -> list[str]:
    """The tagged concepts that can be either part of speech, and are the wrong one."""
    if not any(map(tag, concepts)):
        return []
    return [
        each
        for each, role in _roles(concepts, sentence).items()
        if tag(each) not in (None, role) and readings(untagged(each)).keys() >= {"noun", "verb"}
    ]


def _unconfirmed(concepts: Sequence[str], sentence: str) -> list[str]:
    """The tagged concepts that the sentence lacks, or does not clearly have as they are tagged."""
    if not (tagged := list(filter(tag, concepts))):
        return []
    text, spans = split_words(sentence), align(concepts, sentence, strict=True)
    return [x for x in tagged if x not in spans or clear_part(text, spans[x]) != tag(x)]


def _subject(sentence: str) -> list[str]:
    """Its first noun, if it has one."""
    text = split_words(sentence)
    return [word for place, word in enumerate(text) if part_of_speech(text, place) == "noun"][:1]


def _conjugated(lemma: str, wanted: Tense) -> str:
    forms = verb(lemma)
    if wanted == "future" or not forms:
        return f"will {lemma}"
    if wanted == "present":
        return forms.present[0]
    # A generator takes "covered" or "caught" for a participle, and writes a caption with no tense.
    return f"was {forms.gerund[0]}" if forms.past[0] in forms.participle else forms.past[0]
