"""One concept set, as a user writes it or from a plain sentence, and the limits on it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from ordo.concepts.words.alignment import split_words
from ordo.concepts.words.grammar import FUNCTION_WORDS, part_of_speech
from ordo.concepts.words.lexicon import cased, plain, readings, untagged
from ordo.errors import OrdoError
from ordo.permutations.canonical import canonical
from ordo.reading.cells import as_list, filled

MAX_CONCEPTS = 32
MAX_CONCEPT_CHARACTERS = 100

_FEWEST, _MOST = 2, 5
# The marks in `C#` and `1,000` separate nothing.
_SEPARATORS = (r"(?<!\b[A-GJa-gj])#|#(?=\w)", r"\t", r"\|", ";", r"(?<!\d),|,(?!\d{3}\b)")
_BRACKETED = re.compile(r"^[\[({]\s*(.*)[\])}]$", re.DOTALL)


@dataclass(frozen=True)
class Row:
    concepts: list[str]
    references: list[str]
    id: object = field(default=None, compare=False)
    """Its record's own id, if it has one."""
    line: int = field(default=0, compare=False)

    @classmethod
    def parse(cls, concepts: str | Sequence[str], references: Sequence[str], place: str) -> Self:
        return cls(parse_concepts(concepts, place), on_one_line(references))


def on_one_line(references: Sequence[str]) -> list[str]:
    """Put each sentence on one line, as in a file of predictions, with plain spaces."""
    return [re.sub(r"\s", " ", each.strip()) for each in references if each.strip()]


def parse_concepts(given: str | Sequence[str], place: str) -> list[str]:
    """Distinct concepts with their capitals and tags, from a list or text like `dog_N#run_V`."""
    distinct: dict[str, str] = {}
    for item in map(str.strip, _split(given.strip()) if isinstance(given, str) else given):
        try:
            item.encode()
        except UnicodeError:
            raise OrdoError(f"{place}: {item!r:.40} is not UTF-8 text; type it again") from None
        words = unicodedata.normalize("NFC", untagged(item)).replace("_", " ").split()
        if words:
            concept = " ".join(words) + item[len(untagged(item)) :]
            distinct.setdefault(plain(concept), concept)
    concepts = list(distinct.values())
    if not concepts:
        raise OrdoError(f"{place}: no concepts; give at least one")
    if len(concepts) > MAX_CONCEPTS:
        raise OrdoError(f"{place}: {len(concepts)} concepts; a set takes at most {MAX_CONCEPTS}")
    if max(map(len, concepts)) > MAX_CONCEPT_CHARACTERS:
        raise OrdoError(
            f"{place}: a concept has over {MAX_CONCEPT_CHARACTERS} characters; "
            "give words or short phrases"
        )
    return cased(concepts)


def parse_arguments(arguments: Sequence[str]) -> list[str]:
    """A command's concepts. One argument may hold them all; among several, each is one concept."""
    given: str | Sequence[str] = arguments[0] if len(arguments) == 1 else arguments
    # `dog, ice cream, lick` reaches a command cut at its spaces.
    if any(each.rstrip().endswith(",") for each in arguments[:-1]):
        given = re.split(r",(?:\s|$)", " ".join(arguments))
    return parse_concepts(given, "the arguments")


def _split(text: str) -> list[str]:
    text = _BRACKETED.sub(r"\1", re.sub(r"^\d+[.)]\s", "", text))
    if text.startswith(("'", '"')) and (items := as_list(f"[{text}]")):
        return filled(items)
    return re.split(next((mark for mark in _SEPARATORS if re.search(mark, text)), r"\s+"), text)


def concepts_of(sentence: str) -> list[str]:
    """Two to five of its nouns, verbs and names, as in CommonGen, shuffled. Else none."""
    text = split_words(sentence)
    typed = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", sentence))
    # The capital that opens a sentence makes no name of a common word.
    names = {x.lower(): x for n, x in enumerate(typed) if n or not readings(x.lower())}
    found = set()
    for place, word in enumerate(text):
        if word in FUNCTION_WORDS or len(word) < 2 or not word.isalpha():
            continue
        if not names.get(word, word).islower() or not readings(word):
            found.add(names.get(word, word))
        elif part := part_of_speech(text, place):
            # "leaves" is also the plural of `leave`, but an irregular form is the likelier.
            found.add(min(readings(word)[part], key=lambda lemma: word == lemma + "s"))
    return canonical(sorted(found), sentence)[:_MOST] if len(found) >= _FEWEST else []
