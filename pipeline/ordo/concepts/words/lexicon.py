"""English lemmas, stems and inflections, and concepts as typed: with capitals, `_N` or `_V`."""

import gzip
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

_MISSING_PLURALS = {"people": "person", "pence": "penny", "oxen": "ox", "accessories": "accessory"}
"""The plurals that LemmInflect lacks."""
_TAG = re.compile(r"_([NV])$")


class VerbForms(NamedTuple):
    """A verb's inflections. Each has its spellings, the usual one first."""

    past: list[str]
    participle: list[str]
    gerund: list[str]
    present: list[str]
    """The third person singular."""


def lemmas(word: str) -> set[str]:
    """Return a lower-case word, and all that it may be an inflection of."""
    return {word}.union(*readings(word).values())


def readings(word: str) -> dict[str, list[str]]:
    """Return a lower-case word's lemmas as a `noun`, `verb`, `aux`, `adj` or `adv`, usual first."""
    return _lemma_table().get(word, {})


def verb_forms(lemma: str) -> VerbForms | None:
    return _verb_table().get(lemma)


@cache
def stem(word: str) -> str:
    # A stemmer keeps its word as state, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word)


def inflections(lemma: str) -> list[str]:
    """Return the lemma and its inflections. One that the table lacks gets the regular plural."""
    plural = lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return sorted({lemma, *_inflection_table().get(lemma, [plural])})


@cache
def _lemma_table() -> dict[str, dict[str, list[str]]]:
    table = {plural: {"noun": [lemma]} for plural, lemma in _MISSING_PLURALS.items()}
    for word, part, spellings in _table_rows("lemma_lu.csv.gz", "lemma_overrides.csv"):
        by_part = table.setdefault(word, {})
        row_lemmas = spellings.lower().split("/")
        if part in by_part:  # A later row overrides an earlier one, so its lemmas go first.
            row_lemmas += [lemma for lemma in by_part[part] if lemma not in row_lemmas]
        by_part[part] = row_lemmas
    return table


@cache
def _inflection_table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for word, by_part in _lemma_table().items():
        for lemma in set().union(*by_part.values()):
            table.setdefault(lemma, []).append(word)
    return table


@cache
def _verb_table() -> dict[str, VerbForms]:
    table = {}
    for lemma, part, *columns in _table_rows("infl_lu.csv.gz"):
        if part == "verb":
            past, participle, gerund, present = columns
            forms = (past, participle or past, gerund, present)
            table[lemma] = VerbForms(*(spellings.split("/") for spellings in forms))
    return table


def _table_rows(*file_names: str) -> Iterator[list[str]]:
    """Read LemmInflect's files directly. Importing it takes seconds, as it loads spaCy."""
    package = find_spec("lemminflect")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'lemminflect'")
    for name in file_names:
        data = (Path(package.origin).parent / "resources" / name).read_bytes()
        text = (gzip.decompress(data) if name.endswith(".gz") else data).decode()
        yield from (line.strip().split(",") for line in text.splitlines() if line[:1].islower())


def tag(concept: str) -> str | None:
    """Return `noun` for a concept that ends in `_N`, and `verb` for one that ends in `_V`."""
    match = _TAG.search(concept)
    return {"N": "noun", "V": "verb"}[match[1]] if match else None


def untagged(concept: str) -> str:
    return _TAG.sub("", concept)


def plain(concept: str) -> str:
    """Return the form in which concepts are compared: in lower case, and with no tag."""
    return untagged(concept).lower()


def cased(concepts: Sequence[str]) -> list[str]:
    """Keep the capitals of names, but not those of `Dog, Ball, Catch` or of `Ice cream`."""
    texts = list(map(untagged, concepts))
    common = [text for text in texts if all(map(readings, text.lower().split())) and text != "I"]
    in_title_case = all(text[:1].isupper() for text in texts) and 2 * len(common) > len(texts)
    in_upper_case = all(text.isupper() for text in texts)

    def is_no_name(text: str) -> bool:
        is_acronym = text.isupper() and not in_upper_case
        in_sentence_case = " " in text and text[1:].islower()
        return text in common and ((in_title_case and not is_acronym) or in_sentence_case)

    return [
        text.lower() + concept.removeprefix(text) if is_no_name(text) else concept
        for concept, text in zip(concepts, texts, strict=True)
    ]
