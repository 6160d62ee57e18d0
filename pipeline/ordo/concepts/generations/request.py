"""What a user asks of a generator besides the concepts. No torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from ordo.concepts.generations.constraints import MAX_WORDS, Ban, Constraint, InTense, WordCount
from ordo.concepts.words.alignment import align, covered, split_words
from ordo.concepts.words.grammar import Tense, certain_part_of_speech, part_of_speech
from ordo.concepts.words.lexicon import readings, tag, untagged, verb_forms
from ordo.errors import OrdoError

MAX_SENTENCES = 50

_AUXILIARIES = {"past": "was", "present": "is", "future": "will"}


@dataclass(frozen=True)
class Request:
    count: int = 1
    """The most sentences to give for each set."""
    keep_order: bool = False
    varied: bool = False
    """Whether a set's sentences must differ from each other in three words."""
    tense: Tense | None = None
    min_words: int | None = None
    max_words: int | None = None
    ban: Ban = Ban()  # noqa: RUF009

    def __post_init__(self) -> None:
        if self.tense not in (None, *get_args(Tense)):
            raise OrdoError(f"the tense is {self.tense!r}; use {', '.join(get_args(Tense))}")
        for limit in (self.min_words, self.max_words):
            if limit is not None and not (isinstance(limit, int) and 1 <= limit <= MAX_WORDS):
                raise OrdoError(f"asked for {limit!r} words; ask for 1 to {MAX_WORDS}")
        if (self.min_words or 1) > (self.max_words or MAX_WORDS):
            raise OrdoError("the fewest words are more than the most; swap the two limits")
        if not 1 <= self.count <= MAX_SENTENCES:
            raise OrdoError(f"asked for {self.count} sentences; ask for 1 to {MAX_SENTENCES}")

    @property
    def ban_constraints(self) -> list[Constraint]:
        """The constraints that hold in every search."""
        return [self.ban] if self.ban.phrases else []

    @property
    def style_constraints(self) -> list[Constraint]:
        """The tense and the length, which constrain a search only after a free one fails them."""
        tense: list[Constraint] = [InTense(self.tense)] if self.tense else []
        return [*tense, WordCount(self.min_words, self.max_words)]

    def style_faults(self, concepts: Sequence[str], sentence: str) -> list[str]:
        """Return the faults in tense, length and parts of speech, which a new search may mend."""
        faults = []
        for constraint in self.style_constraints:
            faults += constraint.faults(sentence)
        for concept in _misused(concepts, sentence):
            faults.append(f"lacks `{untagged(concept)}` as a {tag(concept)}")
        return faults

    def faults(self, concepts: Sequence[str], sentence: str) -> list[str]:
        """Return all to warn of, each as the end of "the sentence ...", even a tag in doubt."""
        misused = _misused(concepts, sentence)
        doubts = [
            f"may lack `{untagged(concept)}` as a {tag(concept)}"
            for concept in _unconfirmed(concepts, sentence)
            if concept not in misused
        ]
        return [*self.style_faults(concepts, sentence), *doubts, *self.ban.faults(sentence)]

    def inflected_plan(self, order: Sequence[str], draft: str) -> list[str]:
        """Return the concepts in forms that bring about what `draft` lacks.

        A generator tends to keep the form that it is shown, such as `threw` or `the plant`.
        """
        shown = {concept: untagged(concept) for concept in order}
        misused = _misused(order, draft)
        for concept in misused:
            forms = verb_forms(shown[concept])
            if tag(concept) == "noun":
                shown[concept] = f"the {shown[concept]}"
            elif forms:
                shown[concept] = forms.gerund[0]
        if not self.tense:
            return list(shown.values())

        parts = _parts_of_speech(order, draft)
        verbs = [
            concept
            for concept in order
            if (tag(concept) or parts.get(concept)) == "verb" and verb_forms(untagged(concept))
        ]
        if not verbs:
            first, *rest = shown.values()
            return [first, _AUXILIARIES[self.tense], *rest]
        shown[verbs[0]] = _conjugated(untagged(verbs[0]), self.tense)
        # A generator makes a subject of whichever concept comes first, so a verb must not.
        subject = _first_noun(draft) if order[0] == verbs[0] else None
        if subject and not covered(order, subject):
            return [subject, *shown.values()]
        return list(shown.values())


PLAIN = Request()
"""One sentence for each set, with no constraint."""


def _parts_of_speech(concepts: Sequence[str], sentence: str) -> dict[str, str | None]:
    """Return the part of speech of each one-word concept that the sentence has."""
    words = split_words(sentence)
    return {
        concept: part_of_speech(words, span.start)
        for concept, span in align(concepts, sentence, strict=True).items()
        if len(span) == 1
    }


def _misused(concepts: Sequence[str], sentence: str) -> list[str]:
    """Return the tagged concepts that can be a noun or a verb, and are used as the wrong one."""
    if not any(map(tag, concepts)):
        return []
    return [
        concept
        for concept, part in _parts_of_speech(concepts, sentence).items()
        if tag(concept) not in (None, part)
        and readings(untagged(concept)).keys() >= {"noun", "verb"}
    ]


def _unconfirmed(concepts: Sequence[str], sentence: str) -> list[str]:
    """Return the tagged concepts that the sentence lacks, or does not clearly use as tagged."""
    tagged = list(filter(tag, concepts))
    if not tagged:
        return []
    words = split_words(sentence)
    spans = align(concepts, sentence, strict=True)
    return [
        concept
        for concept in tagged
        if concept not in spans or certain_part_of_speech(words, spans[concept]) != tag(concept)
    ]


def _first_noun(sentence: str) -> str | None:
    words = split_words(sentence)
    nouns = (word for place, word in enumerate(words) if part_of_speech(words, place) == "noun")
    return next(nouns, None)


def _conjugated(lemma: str, tense: Tense) -> str:
    forms = verb_forms(lemma)
    if tense == "future" or not forms:
        return f"will {lemma}"
    if tense == "present":
        return forms.present[0]
    # A generator takes "covered" or "caught" for a participle, and writes a caption with no tense.
    return f"was {forms.gerund[0]}" if forms.past[0] in forms.participle else forms.past[0]
