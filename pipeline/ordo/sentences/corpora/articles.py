"""Public collections of whole articles, cut into passages to learn from.

A reader gives each paragraph with its article's name. It gives an empty one for whatever is not
plain prose, so that no passage runs across a heading or a gap.
"""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import groupby

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import load_json
from ordo.reading.text import MAX_BYTES, File, read_lines
from ordo.sentences.corpora.settings import Collection
from ordo.sentences.documents.prose import split_sentences

Paragraphs = Iterator[tuple[str, str]]

_SHORTEST = 3
"""The fewest sentences in a passage."""
_STRETCH = 100
"""So many paragraphs of a book count as one article."""

# WikiExtractor deletes templates, which leaves holes: "an area of , about".
_HOLE = re.compile(r" [,.;:)]|  |[(\uff08][,;. ]*[)\uff09]|\([,; ]|formula_\d|[<>{}|\[\]]")
_ASIDE = re.compile(r"^\s*[-\u2013\u2014]|\[")
_BOOK = re.compile(r"(?ms)^\*\*\* ?START.*?$(.*?)(?:^\*\*\* ?END|^End of .*Gutenberg|\Z)")
_EXERCISES = re.compile(r"(?m)^#+ .*(?:Summary|Questions|References|Glossary)")
_KRAMDOWN = re.compile(r"\{:[^}]*\}| ?\(\[\\\[link\\\]\]\([^)]*\)\)|(?<=\S)\*+|\*+(?=\S)")


def read_passages(file: File, collection: Collection, join: int) -> Iterator[tuple[str, list[str]]]:
    """Yield each passage's article and sentences. Paragraphs are joined until they have `join`."""
    try:
        paragraphs = list(COLLECTIONS[collection](file))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, csv.Error) as error:
        raise OrdoError(f"{file} is not laid out as {collection}; check `articles`") from error
    for article, group in groupby(paragraphs, key=lambda pair: pair[0]):
        passage: list[str] = []
        for _, paragraph in group:
            text = " ".join(paragraph.split())
            is_prose = bool(text) and not text[0].islower() and ends_sentence(text)
            passage = passage + split_sentences(text, str(file)) if is_prose else []
            if len(passage) >= join:
                if len(passage) >= _SHORTEST:
                    yield article, passage
                passage = []


def _wikiextractor(file: File) -> Paragraphs:
    """Read `<doc>` elements or JSON lines, with a paragraph a line and blank ones for headings."""
    text = _text(file)
    documents = text.split("<doc ")[1:]
    if not documents:
        documents = ["{title}\n{text}".format_map(json.loads(line)) for line in text.split("\n")]
    for document in documents:
        tag, _title, *lines = document.split("\n")
        for line in map(html.unescape, lines):
            yield tag, "" if _HOLE.search(line) else line


def _gutenberg(file: File) -> Paragraphs:
    """Read a book, less its indented verse and tables, and its notes in square brackets."""
    for number, block in enumerate(_book(file)):
        article = f"{file.path.name} {number // _STRETCH}"
        yield article, "" if block[0].isspace() or "[" in block else block.replace("_", "")


def _beeton(file: File) -> Paragraphs:
    """Read the method of each recipe in The Book of Household Management."""
    for number, block in enumerate(_book(file)):
        if method := re.fullmatch(r"(?s)_Mode_\.--(.*)", block):
            yield str(number), method[1].replace("_", "")


def _wikinews(file: File) -> Paragraphs:
    """Read CSV with a `url` and a `text`, less the turns of interviews and the site's notices."""
    for row in csv.DictReader(io.StringIO(file.exact, newline=None)):
        for line in filter(str.strip, row["text"].split("\n")):
            is_aside = re.match(r"[^.:]{1,30}:", line) or "Wikinews" in line
            yield row["url"], "" if is_aside else line


def _ntrex(file: File) -> Paragraphs:
    """Read a sentence a line, less headlines. That line of DOCUMENT_IDS.tsv names its article."""
    names = [name for _, name in read_lines(file.path.with_name("DOCUMENT_IDS.tsv"))]
    for name, before, (_, line) in zip(names, ["", *names[:-1]], file.lines(), strict=True):
        yield name, line if name == before else ""


def _state_of_the_union(file: File) -> Paragraphs:
    """Read lines of an id, a year and a paragraph, between tabs."""
    for _, line in file.lines():
        _, year, text = line.split("\t")
        yield year, text.replace("(Applause.)", "")


def _openstax(file: File) -> Paragraphs:
    """Read a section of a textbook in Markdown, up to its exercises."""
    for block in _EXERCISES.split(_text(file))[0].split("\n\n"):
        text = _KRAMDOWN.sub("", block.strip())
        yield file.path.name, "" if re.search(r"\A\W|[<>\[\]{}|\\\n]", text) else text


def _squad(file: File) -> Paragraphs:
    """Read SQuAD's JSON. JSQuAD puts a title before each paragraph, and NorQuAD joins several."""
    for article in load_json(file, MAX_BYTES)["data"]:
        for context in dict.fromkeys(paragraph["context"] for paragraph in article["paragraphs"]):
            lines = context.split("[SEP]")[-1].split("\n")
            yield from ((article.get("title") or lines[0], line) for line in [*lines, ""])


def _paragraphs(file: File) -> Paragraphs:
    """Read a paragraph a line, less dialogue that opens with a dash, and notes in brackets."""
    for number, line in file.lines():
        yield f"{file.path.name} {number // _STRETCH}", "" if _ASIDE.search(line) else line


def _text(file: File) -> str:
    return "\n".join(line for _, line in file.lines())


def _book(file: File) -> list[str]:
    """Return the blocks of a Project Gutenberg book, between its header and its licence."""
    body = _BOOK.findall(_text(file))[0]
    return list(filter(None, re.split(r"\n\s*\n", body)))


COLLECTIONS: dict[Collection, Callable[[File], Paragraphs]] = {
    "wikiextractor": _wikiextractor,
    "gutenberg": _gutenberg,
    "beeton": _beeton,
    "wikinews": _wikinews,
    "ntrex": _ntrex,
    "state-of-the-union": _state_of_the_union,
    "openstax": _openstax,
    "squad": _squad,
    "paragraphs": _paragraphs,
}
