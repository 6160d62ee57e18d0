"""Words that a user does not want in a sentence, in any inflection. No torch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from ordo.concepts.words.alignment import forms, occurs, split_words
from ordo.concepts.words.lexicon import untagged
from ordo.errors import OrdoError


@dataclass(frozen=True)
class Ban:
    phrases: tuple[str, ...] = ()

    @classmethod
    def parse(cls, given: str | Sequence[str] | None) -> Self:
        """Words or phrases. Commas separate them too."""
        items = [given] if isinstance(given, str) else given or []
        items = list(items) if isinstance(items, Iterable) else [items]
        if not all(isinstance(each, str) and any(map(str.isalnum, each)) for each in items):
            raise OrdoError(f"cannot avoid {given!r:.60}; give words or phrases")
        parts = (untagged(x.strip()).replace("_", " ") for each in items for x in each.split(","))
        return cls(tuple(dict.fromkeys(filter(str.strip, parts))))

    def __bool__(self) -> bool:
        return bool(self.phrases)

    def broken(self, text: str) -> list[str]:
        """The phrases that the text has."""
        words = split_words(text)
        return [each for each in self.phrases if occurs(each, words)]

    def check(self, concepts: Sequence[str], place: str) -> None:
        for concept in map(untagged, concepts):
            if found := self.broken(concept):
                raise OrdoError(
                    f"{place}: avoiding `{found[0]}` bans the concept `{concept}`; drop one of them"
                )

    def allows(self, text: str, ended: bool, concepts: Sequence[str]) -> bool:
        """Until it has `ended`, its last word may be the start of a concept: "car" of "carpet"."""
        if not self.broken(text):
            return True
        *before, last = split_words(text)
        words = (word for each in concepts for form in forms(each) for word in split_words(form))
        begun = not ended and any(word != last and word.startswith(last) for word in words)
        return begun and not any(occurs(each, before) for each in self.phrases)


NO_BAN = Ban()
