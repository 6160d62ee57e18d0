"""English lemmas, stems and inflections."""

import gzip
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

_PLURALS = {"people": "person", "pence": "penny", "oxen": "ox", "accessories": "accessory"}
"""Those that LemmInflect lacks."""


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
