"""English lemmas, stems and inflections, and concepts as typed: with capitals, `_N` or `_V`."""

import gzip
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

_PLURALS = {"people": "person", "pence": "penny", "oxen": "ox", "accessories": "accessory"}
"""Those that LemmInflect lacks."""
_TAG = re.compile(r"_([NV])$")


class Verb(NamedTuple):
    past: list[str]
    participle: list[str]
    gerund: list[str]
    present: list[str]
    """The third person singular."""


def lemmas(word: str) -> set[str]:
    """A lower-case word, and all that it may be an inflection of."""
    return {word, *(lemma for found in readings(word).values() for lemma in found)}


def readings(word: str) -> dict[str, list[str]]:
    """A lower-case word's lemmas as a `noun`, `verb`, `aux`, `adj` or `adv`, the usual first."""
    return _lemma_table().get(word, {})


def verb(lemma: str) -> Verb | None:
    return _verb_table().get(lemma)


@cache
def stem(word: str) -> str:
    # A stemmer keeps its word as state, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word)


def inflections(lemma: str) -> list[str]:
    """The lemma and its inflections. One that the table lacks gets the regular plural."""
    plural = lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return sorted({lemma, *_inflection_table().get(lemma, [plural])})


@cache
def _lemma_table() -> dict[str, dict[str, list[str]]]:
    table = {word: {"noun": [lemma]} for word, lemma in _PLURALS.items()}
    for word, part, spellings in _rows("lemma_lu.csv.gz", "lemma_overrides.csv"):
        found = table.setdefault(word, {}).setdefault(part, [])
        found[:] = dict.fromkeys([*spellings.lower().split("/"), *found])
    return table


@cache
def _inflection_table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for word, parts in _lemma_table().items():
        for lemma in {lemma for found in parts.values() for lemma in found}:
            table.setdefault(lemma, []).append(word)
    return table


@cache
def _verb_table() -> dict[str, Verb]:
    verbs = (row for row in _rows("infl_lu.csv.gz") if row[1] == "verb")
    return {
        lemma: Verb(*(each.split("/") for each in (past, participle or past, gerund, present)))
        for lemma, _, past, participle, gerund, present in verbs
    }


def _rows(*names: str) -> Iterator[list[str]]:
    # LemmInflect's own files, since importing it takes seconds: it loads spaCy, and that torch.
    package = find_spec("lemminflect")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'lemminflect'")
    for name in names:
        data = (Path(package.origin).parent / "resources" / name).read_bytes()
        text = (gzip.decompress(data) if name.endswith(".gz") else data).decode()
        yield from (line.strip().split(",") for line in text.splitlines() if line[:1].islower())


def tag(concept: str) -> str | None:
    """`noun` or `verb`."""
    found = _TAG.search(concept)
    return {"N": "noun", "V": "verb"}[found[1]] if found else None


def untagged(concept: str) -> str:
    return _TAG.sub("", concept)


def plain(concept: str) -> str:
    """What tells one concept from another."""
    return untagged(concept).lower()


def cased(concepts: Sequence[str]) -> list[str]:
    """Keep the capitals of names, but not those of `Dog, Ball, Catch` or of `Ice cream`."""
    texts = list(map(untagged, concepts))
    common = [text for text in texts if all(map(readings, text.lower().split())) and text != "I"]
    heading = all(text[:1].isupper() for text in texts) and 2 * len(common) > len(texts)
    shouted = all(text.isupper() for text in texts)
    lowered = {
        text
        for text in common
        if (heading and (shouted or not text.isupper())) or (" " in text and text[1:].islower())
    }
    return [
        text.lower() + concept[len(text) :] if text in lowered else concept
        for concept, text in zip(concepts, texts, strict=True)
    ]
