"""The prose of a Markdown file. Only sentences move, and every other character stays."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.records import EXTENSIONS
from ordo.reading.text import File, extension
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.documents.exercises import Option, find_list
from ordo.sentences.documents.prose import Span, sentence_spans
from ordo.sentences.documents.settings import Reading
from ordo.sentences.documents.spans import line_starts

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_MARKDOWN = 10_000_000
"""Bytes in a file, which is parsed whole."""

_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
_SIGNS = re.compile(r"(?m)^(?:#{1,6} \S|```|~~~\w|> \S|\|? ?:?-{3,}:? ?\|)|\]\((?:https?:|[#.])")
_FENCED_DATA = re.compile(r"```\w*\n(?:(?!```).*\n)*+```\s*\Z")
# Front matter and display maths, which CommonMark lacks.
_NOT_COMMONMARK = re.compile(
    r"(?ms)\A\ufeff?(---|\+\+\+)[ \t]*\r?\n(?!\s*?\n).*?^(?:\1|\.\.\.)[ \t\r]*$"
    r"|^\$\$[ \t\r]*$(?:(?!\n\r?\n).)*?^\$\$[ \t\r]*$|^(?::::|!!! )[^\r\n]*"
)
# What opens a paragraph and is no part of its first sentence: a task's box, an alert's kind,
# a footnote's name, or a heading in bold.
_LEAD = re.compile(
    r"(?:\[[ xX]\]\s+|\[![A-Za-z]+\]\s+|\[\^[^\]]+\]:\s+"
    r"|\*\*(?=\S)[^*.!?]{1,40}(?:[.:]\*\*|\*\*[.:])\s+)*"
)
_OPENS_BLOCK = re.compile(
    r"(?:[-+*]|\d+[.)]|#+)(?!\S)|[>|]|```|~~~|<[!?/]|\[[^\]]*\]:|[-=*_\s]+$"
    r"|<(?!(?:a|b|i|em|strong|code|kbd|span|su[bp])\b)[A-Za-z][\w-]*[\s/>]"
)
_OPAQUE = re.compile(r"(?s)(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(?<=\]\()[^()\s]+|<\w+:[^<>\s]*>")
_LINK = re.compile(r"(?<![^\s*_])(!?\[)([^\[\]]*)(\](?:\([^()]*\)|\[[^\]]*\]))")
_TAG = re.compile(r"<(/?)(?!(?:br|img|wbr|hr|input)\b)[A-Za-z][^<>]*(?<!/)>")
_BREAK = re.compile(r"\r\n|\r|\n")

logger = logging.getLogger(__name__)


def is_markdown(file: File, reading: Reading) -> bool:
    """By its extension or, under one that says nothing, by markup that other forms lack."""
    if reading.form not in ("auto", "prose") or reading.columns or reading.header is not None:
        return reading.form == "markdown"
    if (suffix := extension(file.path)) in _SUFFIXES:
        return True
    with file.bytes() as stream:
        binary = stream.read(4).startswith((b"PAR1", b"PK\x03", b"\xd0\xcf", b"%PDF"))
    if binary or (suffix in EXTENSIONS and suffix != ".txt") or _FENCED_DATA.match(file.start):
        return False
    if re.match(r'\s*[\[{]\s*["\[{]', file.start) or re.search(r"\S\t|<eos>", file.start):
        return False
    signs = {each[0][0] for each in _SIGNS.finditer(file.start)}
    # A lone comment may stand above a table, and a text file of lists may have headings.
    enough = signs - {"#"} or (
        signs and suffix != ".txt" and not re.search(r"\.[,;]\S", file.start)
    )
    return bool(enough or _NOT_COMMONMARK.match(file.start))


def read_markdown(file: File, reading: Reading) -> DocumentFile:
    file.limit(MAX_MARKDOWN)
    text, links = file.exact, dict[str, Any]()
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise OrdoError(f"{file}:{line}: a NUL byte; save the file as UTF-8 text")
    if reading.form != "markdown" and extension(file.path) not in _SUFFIXES:
        logger.info("%s: read as Markdown; if it is not, pass --lines (`form: lines`)", file)
    seen = _NOT_COMMONMARK.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), text)
    tokens = _parser().parse(seen.removeprefix("\ufeff"), links)
    page = _Page(file, text, line_starts(text), links, reading.abbreviations)
    prose = [
        found
        for opening, token in pairwise(tokens)
        if opening.type == "paragraph_open" and (found := page.paragraph(token))
    ]
    blocks = (reading.form != "prose" and page.lists(tokens, prose)) or prose
    entries, done = [], 0
    for block in blocks:
        entries.append(page.entry(block, done))
        done = block.spans[-1][1]
    return DocumentFile(file, entries, tail=text[done:], kind="markdown")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass(frozen=True)
class _Block:
    line: int
    spans: list[Span]
    texts: list[str]
    """The sentences as a model reads them, or a list's items with their markers."""
    level: int = 0
    """How deep it stands in lists and quotations."""
    options: Sequence[Option] = ()
    listed: bool = False


@dataclass(frozen=True)
class _Page:
    file: File
    text: str
    starts: list[int]
    """The offset of each line, and of the end."""
    links: dict[str, Any]
    """The parser's table of link references."""
    abbreviations: Sequence[str]

    def line(self, index: int) -> str:
        return self.text[self.starts[index] : self.starts[index + 1]].rstrip("\r\n")

    def html(self, text: str) -> str:
        return " ".join(_parser().renderInline(text, self.links).split())

    def paragraph(self, token: "Token") -> _Block | None:
        """Its sentences, but for a last one with no full stop, such as one that leads to code."""
        first, content = (token.map or [0])[0], token.content
        offsets: list[int] = []
        for index, part in enumerate(content.split("\n"), first):
            # The parser has taken the containers' marks off the start of each line.
            end = self.starts[index] + len(self.line(index).rstrip()) - len(part.rstrip())
            offsets += range(end, end + len(part) + 1)
        spans = self.sentences(content, f"{self.file}:{first + 1}")
        while spans and not ends_sentence(_plain(content[slice(*spans[-1])], self.links)):
            spans.pop()
        texts = [_plain(content[start:end], self.links) for start, end in spans]
        if not spans or not all(texts):
            return None
        return _Block(
            first + 1, [(offsets[a], offsets[b - 1] + 1) for a, b in spans], texts, token.level
        )

    def sentences(self, content: str, place: str) -> list[Span]:
        """No border falls inside markup, or before words that would open a block on a new line."""
        lead = len(match[0]) if (match := _LEAD.match(content)) else 0
        copy = _OPAQUE.sub(lambda x: "X" * len(x[0]), content[lead:]).replace("\n", " ")
        copy = _LINK.sub(lambda x: " " * len(x[1]) + x[2] + " " * len(x[3]), copy)
        copy = re.sub(r"\\(?= |$)", " ", re.sub(r"[*_~]", " ", copy))
        cuts = [lead + start for start, _ in sentence_spans(copy, place, self.abbreviations)[1:]]
        spans, start, whole = [], lead, self.html(content[lead:])
        for cut in (len(content[:cut].rstrip("*_~[").removesuffix("!")) for cut in cuts):
            piece = re.sub(r"\\\n\s*$", "", content[start:cut]).rstrip()
            html = self.html(piece)
            closed = sum(-1 if tag else 1 for tag in _TAG.findall(html)) == 0
            apart = content[cut - 1].isspace() or not piece[-1:].isascii()
            free = apart and not _OPENS_BLOCK.match(content, cut)
            if piece and closed and free and whole.startswith(html):
                spans.append((start, start + len(piece)))
                start, whole = cut, whole[len(html) :].lstrip().removeprefix("<br />").lstrip()
        return [*spans, (start, len(content))] if content[start:].strip() else spans

    def lists(self, tokens: Sequence["Token"], prose: list[_Block]) -> list[_Block]:
        """The items, if the file is one list or is exercises, with headings and instructions."""
        top = [each for each in tokens if each.level == 0 and each.map]
        runs = [x for x in top if x.type.endswith("list_open")]
        if any(x.type not in ("heading_open", "paragraph_open") for x in top if x not in runs):
            return []
        if lettered := self.lettered(top):
            return lettered
        outside = [each for each in prose if each.level == 1]
        if len(runs) != 1 or len(outside) > 1 or any(len(each.texts) > 1 for each in outside):
            return []
        items = [x for x in tokens if x.type == "list_item_open" and x.level == 1]
        blocks = [
            self.items([each.map or [0, 0] for each in run]) for run in self.restarting(items)
        ]
        return blocks if any(len(each.texts) > 1 for each in blocks) else []

    def lettered(self, top: Sequence["Token"]) -> list[_Block]:
        """One list whose labels CommonMark doesn't know, or that has options under it."""
        rows = [i for x in top for i in range(*x.map or [0]) if self.line(i).strip()]
        found = find_list([self.line(row) for row in rows])
        if not found or not (found.options or found.items[0].lstrip(" ([")[0].isalpha()):
            return []
        at, maps = found.start, []
        for item in found.items:
            maps.append([rows[at], rows[(at := at + item.count("\n") + 1) - 1] + 1])
        others = (self.line(row) for row in [*rows[: found.start], *rows[found.end :]])
        if not found.options and sum(map(ends_sentence, others)) > 1:
            return []
        return [replace(self.items(maps), options=found.options)]

    def restarting(self, items: Sequence["Token"]) -> Iterator[list["Token"]]:
        """CommonMark joins lists that only a blank line and a new start set apart."""
        run: list[Token] = []
        for item in items:
            numbers = {each.info for each in run}
            blank = not self.line((item.map or [1])[0] - 1).strip()
            if len(numbers) > 1 and item.info in numbers and blank:
                yield run
                run = []
            run.append(item)
        yield run

    def items(self, maps: Sequence[Sequence[int]]) -> _Block:
        starts = [self.starts[a] + self.line(a).startswith("\ufeff") for a, _ in maps]
        ends = [self.starts[b] for _, b in maps]
        spans = [(a, a + len(self.text[a:b].rstrip())) for a, b in zip(starts, ends, strict=True)]
        texts = [_BREAK.sub("\n", self.text[a:b]) for a, b in spans]
        return _Block(maps[0][0] + 1, spans, texts, listed=True)

    def entry(self, block: _Block, done: int) -> Entry:
        """It writes all that stands between `done` and itself, too."""
        start = block.spans[0][0]
        newline = match[0] if (match := _BREAK.search(self.text)) else "\n"
        raw = [self.text[a:b] for a, b in block.spans]
        gaps = [self.text[a:b] for (_, a), (b, _) in pairwise(block.spans)]
        margin = re.match(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?", self.line(block.line - 1))
        margin_text = "" if block.listed or not margin else margin[0]

        def write(new: list[str], order: Sequence[int], copy: int) -> str:
            if block.listed:
                texts = [text.replace("\n", newline) for text in new]
            else:
                texts = [raw[i] if i < len(raw) else new[at] for at, i in enumerate(order)]
                if len(texts) == len(raw) and not self.keeps_markup(texts):
                    logger.warning(f"{self.file}:{block.line}: left as it is, to keep its markup")
                    texts = raw
            between = [*gaps, gaps[-1] if block.listed else " "] if gaps else [" "]
            body = "".join(gap + text for gap, text in zip(["", *between], texts, strict=False))
            return (2 * newline + margin_text if copy else self.text[done:start]) + body

        entry = Entry(self.file, block.line, block.texts, write, options=block.options)
        if not block.listed:  # What looks like a marker is part of the sentence's span.
            entry.spans = block.spans
        return entry

    def keeps_markup(self, sentences: list[str]) -> bool:
        """Two stray marks, such as asterisks, may pair up in a new order."""
        apart = " ".join(map(self.html, sentences))
        return self.html(" ".join(sentences)) == apart


def _plain(text: str, links: dict[str, Any]) -> str:
    """Without markup, which models were not trained on."""
    children = _parser().parseInline(text, links)[0].children or []
    shown = ("text", "code_inline", "softbreak", "hardbreak")
    return " ".join(
        "".join(x.content or " " * ("break" in x.type) for x in children if x.type in shown).split()
    )
