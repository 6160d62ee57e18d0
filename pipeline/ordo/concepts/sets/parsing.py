"""One concept set as a user writes it, and the limits on it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ordo.errors import OrdoError

MAX_CONCEPTS = 32
MAX_CONCEPT_CHARACTERS = 100

CONCEPT_KEYS = ("concept_set", "concepts", "concept", "keywords", "source", "src")
REFERENCE_KEYS = (
    "scene",
    "references",
    "reference",
    "target",
    "sentences",
    "sentence",
    "text",
    "tgt",
)
_SEPARATORS = ("#", "\t", "|", ";", ",")
_PART_OF_SPEECH = re.compile(r"_[NV]$")


@dataclass(frozen=True)
class Row:
    concepts: list[str]
    references: list[str]

    @classmethod
    def parse(cls, concepts: str | Sequence[str], references: Sequence[str], place: str) -> Self:
        """Each reference goes on one line, as in a file of predictions, with plain spaces."""
        sentences = [re.sub(r"\s", " ", each.strip()) for each in references if each.strip()]
        return cls(parse_concepts(concepts, place), sentences)


def parse_concepts(given: str | Sequence[str], place: str) -> list[str]:
    """Distinct lower-case concepts, from a list or from text such as `dog_N#run_V`."""
    if isinstance(given, str):
        given = given.strip()
        given = given.split(next((mark for mark in _SEPARATORS if mark in given), None))
    bare = (_PART_OF_SPEECH.sub("", concept.strip()).replace("_", " ") for concept in given)
    cleaned = (" ".join(unicodedata.normalize("NFC", each).lower().split()) for each in bare)
    concepts = list(dict.fromkeys(filter(None, cleaned)))
    if not concepts:
        raise OrdoError(f"{place}: no concepts; give at least one")
    if len(concepts) > MAX_CONCEPTS:
        raise OrdoError(f"{place}: {len(concepts)} concepts; a set takes at most {MAX_CONCEPTS}")
    if max(map(len, concepts)) > MAX_CONCEPT_CHARACTERS:
        raise OrdoError(
            f"{place}: a concept has over {MAX_CONCEPT_CHARACTERS} characters; "
            "give words or short phrases"
        )
    return concepts
