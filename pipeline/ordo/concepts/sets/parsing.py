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

_FEWEST_DERIVED = 2
_MOST_DERIVED = 5
# The marks in `C#` and `1,000` separate nothing.
_SEPARATORS = (r"(?<!\b[A-GJa-gj])#|#(?=\w)", r"\t", r"\|", ";", r"(?<!\d),|,(?!\d{3}\b)", " / ")
_BRACKETED = re.compile(r"^[\[({]\s*(.*)[\])}]$", re.DOTALL)


@dataclass(frozen=True)
class Row:
    """A concept set and its reference sentences, as one record of a file gives them."""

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
    return [re.sub(r"\s", " ", reference) for reference in filled(references)]


def parse_concepts(given: str | Sequence[str], place: str) -> list[str]:
    """Return the distinct concepts of a list, or of text like `dog_N#run_V`, with any tags."""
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
    """Read a command's concepts. One argument may hold them all; among several, each is one."""
    given: str | Sequence[str] = arguments[0] if len(arguments) == 1 else arguments
    # `dog, ice cream, lick` reaches a command cut at its spaces.
    if any(argument.rstrip().endswith(",") for argument in arguments[:-1]):
        given = re.split(r",(?:\s|$)", " ".join(arguments))
    return parse_concepts(given, "the arguments")


def _split(text: str) -> list[str]:
    """Cut a set at the first kind of separator that it has, or else at its spaces."""
    text = _BRACKETED.sub(r"\1", re.sub(r"^\d+[.)]\s", "", text))
    items = as_list(f"[{text}]") if text.startswith(("'", '"')) else None
    if items:
        return filled(items)
    text = re.sub(r", and (?=[^,]+$)", ", ", text)  # As in `cat, mat, and sit`.
    return re.split(next((mark for mark in _SEPARATORS if re.search(mark, text)), r"\s+"), text)


def concepts_of(sentence: str) -> list[str]:
    """Return up to five of a sentence's nouns, verbs and names, shuffled, or none if under two."""
    words = split_words(sentence)
    typed_words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", sentence))
    # The capital that opens a sentence makes no name of a common word.
    spellings = {
        word.lower(): word
        for index, word in enumerate(typed_words)
        if index or not readings(word.lower())
    }
    concepts = set()
    for index, word in enumerate(words):
        if word in FUNCTION_WORDS or len(word) < 2 or not word.isalpha():
            continue
        spelling = spellings.get(word, word)
        if not spelling.islower() or not readings(word):
            concepts.add(spelling)
        elif part := part_of_speech(words, index):
            # "leaves" is also the plural of `leave`, but an irregular form is the likelier.
            concepts.add(min(readings(word)[part], key=lambda lemma: word == lemma + "s"))
    if len(concepts) < _FEWEST_DERIVED:
        return []
    return canonical(sorted(concepts), sentence)[:_MOST_DERIVED]
