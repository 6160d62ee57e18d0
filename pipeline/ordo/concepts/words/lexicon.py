"""English lemmas, stems and inflections."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("english")


def lemmas(word: str) -> set[str]:
    """A lower-case word, and all that it may be an inflection of."""
    return {word, *_lemma_table().get(word, ())}


def is_listed(word: str) -> bool:
    return word in _lemma_table()


@cache
def stem(word: str) -> str:
    return _STEMMER.stemWord(word)


def inflections(lemma: str) -> list[str]:
    """The lemma and its inflections. One that the table lacks gets the regular plural."""
    plural = lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return sorted({lemma, *_inflection_table().get(lemma, [plural])})


@cache
def _lemma_table() -> dict[str, set[str]]:
    # LemmInflect's own files, since importing it takes seconds: it loads spaCy, and that torch.
    package = find_spec("lemminflect")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'lemminflect'")
    folder = Path(package.origin).parent / "resources"
    lines = gzip.decompress((folder / "lemma_lu.csv.gz").read_bytes()).decode().splitlines()
    lines += (folder / "lemma_overrides.csv").read_text(encoding="utf-8").splitlines()
    table: dict[str, set[str]] = {}
    for line in lines:
        if line[:1].islower():
            word, _, spellings = line.strip().split(",")
            table.setdefault(word, set()).update(spellings.lower().split("/"))
    return table


@cache
def _inflection_table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for word, found in _lemma_table().items():
        for lemma in found:
            table.setdefault(lemma, []).append(word)
    return table
