"""The forms in which public corpora are released. An empty list is a document that was lost."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ordo.errors import OrdoError
from ordo.reading.text import open_bytes, read_lines
from ordo.sentences.corpora.forms.lines import read_blocks, unwrap
from ordo.sentences.corpora.prose import split_sentences

_ABSTRACT = re.compile(r"^Abstract *:", re.MULTILINE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def read_aan(path: Path) -> Iterator[list[str]]:
    """A title, its abstract and a blank line, over and over."""
    for (number, _title), *abstract in read_blocks(path):
        yield split_sentences(unwrap(abstract), f"{path}:{number}")


def read_nsf(path: Path) -> Iterator[list[str]]:
    """One award of the UCI collection: fields in Latin-1, of which the abstract is the last."""
    _fields, *abstract = _ABSTRACT.split(path.read_text(encoding="latin-1"), maxsplit=1)
    text = " ".join(_CONTROL.sub("", "".join(abstract)).split())
    yield [] if text.casefold() == "not available" else split_sentences(text, str(path))


def read_listed(path: Path) -> Iterator[list[str]]:
    """Logeswaran et al.'s: `split/NAME` lists files of `txt_tokenized/`, a sentence a line."""
    folder = path.parent.parent / "txt_tokenized"
    if not folder.is_dir():
        raise OrdoError(f"{folder} is missing; it should hold the files that {path} lists")
    files = {file.name: file for file in folder.iterdir()}
    for number, line in read_lines(path):
        if name := line.strip():
            # The NIPS lists give 1234 for a1234.txt.
            file = files.get(name) or files.get(f"a{name}.txt") or files.get(f"{name}.txt")
            if file is None:
                raise OrdoError(f"{path}:{number}: {name} is not in {folder}; put it there")
            yield [text.strip() for _, text in read_lines(file) if text.strip()]


def read_discoeval_position(path: Path) -> Iterator[list[str]]:
    """A row is a place, the sentence that was moved from it, and the others in order."""
    for place, (moved, *others) in _labelled_rows(path):
        yield [*others[:place], moved, *others[place:]]


def read_discoeval_coherence(path: Path) -> Iterator[list[str]]:
    """The rows labelled 1. In the others, a sentence is from another document."""
    return (sentences for label, sentences in _labelled_rows(path) if label == 1)


def read_squad(path: Path) -> Iterator[list[str]]:
    """The paragraphs of SQuAD or XQuAD, without their questions."""
    try:
        with open_bytes(path) as file:
            articles = json.load(file)["data"]
        texts = [each["context"].strip("\ufeff") for a in articles for each in a["paragraphs"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise OrdoError(
            f"{path} is not SQuAD's JSON, with data, paragraphs and context; check its `form`"
        ) from error
    return (split_sentences(text, str(path)) for text in texts)


def _labelled_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in read_lines(path):
        if line.strip():
            label, *sentences = (cell.strip() for cell in line.strip().split("\t"))
            if label not in map(str, range(len(sentences))):
                raise OrdoError(
                    f"{path}:{number}: not a row of DiscoEval, with a number and then "
                    "sentences; check its `form`"
                )
            yield int(label), sentences
