"""The prose of a Markdown file. Only sentences move, and every other character stays."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ordo.errors import OrdoError
from ordo.reading.forms import MARKDOWN, form_named
from ordo.reading.spans import Span
from ordo.reading.text import LINE_BREAK, File, Line, lines_of
from ordo.sentences.documents.entries import Documents, Entry, Frame
from ordo.sentences.documents.exercises import Exercise, find_exercises
from ordo.sentences.documents.lines import of_exercise
from ordo.sentences.documents.passages import Passage, Prose, find_wrap
from ordo.sentences.documents.settings import Reading
from ordo.sentences.documents.walls import Splitter, has_tags, parser

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_MARKDOWN = 10_000_000
"""Bytes in a file, which is parsed whole."""

_TOML = re.compile(r"(?ms)\A\+\+\+ *$.*?^\+\+\+ *$")
_SILENCER = re.compile(r"<!--\s*ordo:\s*ignore(-file)?\s*-->")
_CODE = r"highlight|code(?:-?block|-?cell)?|sourcecode|raw|verbatim|src|math|katex|mermaid"
_INSIDE = r"[\s\S]{0,20000}?"
# What encloses code or maths, even inside a paragraph. A tag of any syntax tells so by its name.
_VERBATIM = re.compile(
    rf"(?im)^[ >]*(?:[^\w\s][^\w\n]{{0,4}}(?:begin[^a-z\n])?(?P<name>{_CODE})\b{_INSIDE}"
    r"[^\w\s] ?(?:/|end[^a-z\n]?)(?P=name)\b"
    rf"|(?P<fence>:::+|///+) *\{{?(?:{_CODE})\b{_INSIDE}(?P=fence)"
    rf"|\$\${_INSIDE}\$\$|\\\[{_INSIDE}\\\]|\\begin\{{{_INSIDE}\\end\{{)"
)
_MARGIN = re.compile(r"(?:\r\n?|\n)[ \t>]*")
_SHEET = ("heading", "paragraph", "bullet_list", "ordered_list", "hr", "front_matter")

logger = logging.getLogger(__name__)


def read_markdown(file: File, reading: Reading, questions: bool) -> Documents:
    file.limit(MAX_MARKDOWN)
    if reading.form != "markdown" and form_named(file.path) is not MARKDOWN:
        logger.info("%s: read as Markdown; if it is not, pass --lines (`form: lines`)", file)
    page = _Page(file, reading)
    entries = None if reading.prose else (questions and page.exercises()) or page.lists()
    entries = entries or list(page.paragraphs())
    done = 0
    for entry in entries:
        start, end = entry.frames[0].span
        entry.frames = [Frame(file.exact[done:start], (start, end), "")]
        done = end
    return Documents(file, MARKDOWN, entries, ".md", tail=file.exact[done:])


def structure(text: str, references: dict[str, Any]) -> Counter[tuple[Any, ...]]:
    """Count the blocks and the inline markup of some Markdown, each with its depth and target."""
    blocks = parser().parse(text, dict(references))
    tokens = [*blocks, *(child for block in blocks for child in block.children or [])]
    return Counter(
        (token.type, token.level, token.attrs.get("href"), "".join(token.content.split()))
        for token in tokens
        if token.type not in ("inline", "text", "softbreak")
    )


@dataclass(frozen=True)
class _Checked(Prose):
    """Markdown that is left as it is, if its new order would parse otherwise."""

    place: str = ""
    references: dict[str, Any] = field(default_factory=dict)
    is_list: bool = False

    def paragraphs(self) -> list[range]:
        return [range(len(self.spans))]

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        text = super().rewritten(texts, order)
        if text == self.text or len(texts) > len(self.texts):
            return text
        if self._structure(text) == self._structure(self.text):
            return text
        logger.warning("%s: left as it is, to keep its markup", self.place)
        return self.text

    def join(self, texts: Sequence[str]) -> str:
        return Passage.join(self, texts) if self.is_list else super().join(texts)

    def _structure(self, text: str) -> Counter[tuple[Any, ...]]:
        return structure(text if self.is_list else _MARGIN.sub("\n", text), self.references)


class _Page:
    def __init__(self, file: File, reading: Reading) -> None:
        self.file = file
        self.reading = reading
        self.lines = lines_of(file.exact)
        self.newline = (self.lines and self.lines[0].ending) or "\n"
        text = LINE_BREAK.sub("\n", file.exact.removeprefix(file.mark))
        self.verbatim = _verbatim_lines(text)
        self.references: dict[str, Any] = {}
        blanked = _TOML.sub(lambda matter: "\n" * matter[0].count("\n"), text)
        self.tokens = list(_not_silenced(parser().parse(blanked, self.references)))
        self.references.pop("footnotes", None)
        self.splitter = Splitter(self.references, reading.abbreviations)
        self.top = [token for token in self.tokens if token.level == 0 and token.map]
        self.is_sheet = all(token.type.startswith(_SHEET) for token in self.top)

    def paragraphs(self) -> Iterator[Entry]:
        heading = ""
        for opening, token in pairwise(self.tokens):
            if opening.type == "heading_open":
                heading = token.content
            elif opening.type == "paragraph_open":
                try:
                    for entry in self._runs(token):
                        entry.heading, heading = heading, ""
                        yield entry
                except OrdoError as error:
                    self.file.bad(error)

    def _runs(self, token: "Token") -> Iterator[Entry]:
        first = (token.map or [0])[0]
        parts = token.content.split("\n")
        lines = self.lines[first : first + len(parts)]
        # The parser has taken the containers' marks off the start of each line.
        pairs = list(zip(lines, parts, strict=True))
        if not all(line.text.rstrip().endswith(part.strip()) for line, part in pairs):
            return
        offsets = []
        for line, part in pairs:
            start = line.start + len(line.text.rstrip()) - len(part.rstrip())
            offsets += [(start + index, line) for index in range(len(part) + 1)]
        has_hard_break = any(child.type == "hardbreak" for child in token.children or [])
        for run in self.splitter.runs(token.content, f"{self.file}:{first + 1}"):
            top, bottom = offsets[run[0].start][1], offsets[run[-1].end - 1][1]
            if self.verbatim.isdisjoint(range(top.number, bottom.number + 1)):
                spans = [(offsets[x.start][0], offsets[x.end - 1][0] + 1) for x in run]
                whole = top.start, bottom.start + len(bottom.text)
                wrap = None if has_hard_break else find_wrap(self.file.exact, spans, whole)
                entry = self._entry(top, spans, [sentence.text for sentence in run], wrap=wrap)
                margin = re.match(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?", lines[0].text)
                entry.apart += margin[0] if margin else ""
                yield entry

    def _entry(self, line: Line, spans: list[Span], written: list[str], **how: Any) -> Entry:
        start, end = spans[0][0], spans[-1][1]
        own = [(first - start, last - start) for first, last in spans]
        place = f"{self.file}:{line.number}"
        text = self.file.exact[start:end]
        passage = _Checked(text, own, start, place=place, references=self.references, **how)
        frames = [Frame("", (start, end), "")]
        return Entry(self.file, line.number, passage, frames, "", 2 * self.newline, written)

    def exercises(self) -> list[Entry]:
        """Read the file as a sheet of exercises, if it asks any question."""
        blocks = [token for token in self.top if token.type != "front_matter"]
        if not (self.is_sheet and blocks):
            return []
        lines = self.lines[(blocks[0].map or [0])[0] :]
        lines[0] = _unmarked(lines[0])
        exercises = [piece for piece in find_exercises(lines) if isinstance(piece, Exercise)]
        entries = []
        for exercise in exercises if any(x.is_question or x.fault for x in exercises) else []:
            try:
                entries.append(of_exercise(self.file, exercise, self.reading))
            except OrdoError as error:
                self.file.bad(error)
        return [entry for entry in entries if entry.written]

    def lists(self) -> list[Entry]:
        """Read the items as sentences, if the file is one list, with headings and a lead-in."""
        if not self.is_sheet or sum(token.type.endswith("list_open") for token in self.top) != 1:
            return []
        inline = [x for above, x in pairwise(self.tokens) if above.type == "paragraph_open"]
        outside = " ".join(token.content for token in inline if token.level == 1)
        if self.verbatim or any(has_tags(token.content) for token in inline):
            return []
        if len(outside) > 1000 or sum(map(len, self.splitter.runs(outside, ""))) > 1:
            return []
        entries = []
        for items in self._restarting():
            starts = [_unmarked(self.lines[(item.map or [0])[0]]) for item in items]
            ends = [self.lines[(item.map or [0, 1])[1] - 1] for item in items]
            spans = [
                (a.start, a.start + len(self.file.exact[a.start : b.start + len(b.text)].rstrip()))
                for a, b in zip(starts, ends, strict=True)
            ]
            try:
                entries.append(self._entry(starts[0], spans, [], is_list=True, gap=self.newline))
            except OrdoError as error:
                self.file.bad(error)
        return entries if any(len(entry.written) > 1 for entry in entries) else []

    def _restarting(self) -> Iterator[list["Token"]]:
        """CommonMark joins lists that only a blank line and a new start set apart."""
        run: list[Token] = []
        numbers: set[str] = set()
        for item in (x for x in self.tokens if x.type == "list_item_open" and x.level == 1):
            after_blank = not self.lines[(item.map or [1])[0] - 1].text.strip()
            if len(numbers) > 1 and item.info in numbers and after_blank:
                yield run
                run, numbers = [], set()
            run.append(item)
            numbers.add(item.info)
        yield run


def _unmarked(line: Line) -> Line:
    text = line.text.removeprefix("\ufeff")
    return line._replace(start=line.start + len(line.text) - len(text), text=text)


def _not_silenced(tokens: Sequence["Token"]) -> Iterator["Token"]:
    """Leave out the block after `<!-- ordo: ignore -->`, or all of them for `ignore-file`."""
    comments = [[*filter(None, map(_silencer, token.children or [token]))] for token in tokens]
    if any(comment[1] for found in comments for comment in found):
        return
    depth = None
    for token, found in zip(tokens, comments, strict=True):
        if depth is not None:
            depth += token.nesting
            depth = depth if depth > 0 else None
        elif found and token.type == "inline":
            yield token.copy(content="", children=[])
        else:
            depth = 0 if found else None
            yield token


def _silencer(token: "Token") -> re.Match[str] | None:
    return _SILENCER.search(token.content) if token.type.startswith("html") else None


def _verbatim_lines(text: str) -> set[int]:
    """Find the numbers of the lines that hold code or maths between tags."""
    blanked = _VERBATIM.sub(lambda block: re.sub(r"(?m)^", "\0", block[0]), text)
    return {line.number for line in lines_of(blanked) if line.text.startswith("\0")}
