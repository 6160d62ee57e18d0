"""The prose of a Markdown file. Only sentences move, and every other character stays."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ordo.errors import OrdoError
from ordo.reading.forms import MARKDOWN, form_named
from ordo.reading.spans import Span
from ordo.reading.text import BYTE_ORDER_MARK, LINE_BREAK, File, Line, lines_of
from ordo.sentences.documents.entries import DocumentStream, Entry, Frame
from ordo.sentences.documents.exercises.grammar import Exercise, find_exercises
from ordo.sentences.documents.passages import Passage, Prose, find_wrap
from ordo.sentences.documents.plain_text import exercise_entry
from ordo.sentences.documents.settings import ReadingSettings
from ordo.sentences.documents.walls import ProseFinder, has_tags, parser

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_MARKDOWN = 10_000_000
"""The most bytes in a Markdown file, which is parsed whole."""

_TOML = re.compile(r"(?ms)\A\+\+\+ *$.*?^\+\+\+ *$")
_SILENCER = re.compile(r"<!--\s*ordo:\s*(ignore(?:-file)?)\s*-->")
_CODE = r"highlight|code(?:-?block|-?cell)?|sourcecode|raw|verbatim|src|math|katex|mermaid"
_INSIDE = r"[\s\S]{0,20000}?"
# This matches code or maths between tags, even inside a paragraph. The tags may have any syntax,
# since their names tell what they enclose.
_VERBATIM = re.compile(
    rf"(?im)^[ >]*(?:[^\w\s][^\w\n]{{0,4}}(?:begin[^a-z\n])?(?P<name>{_CODE})\b{_INSIDE}"
    r"[^\w\s] ?(?:/|end[^a-z\n]?)(?P=name)\b"
    rf"|(?P<fence>:::+|///+) *\{{?(?:{_CODE})\b{_INSIDE}(?P=fence)"
    rf"|\$\${_INSIDE}\$\$|\\\[{_INSIDE}\\\]|\\begin\{{{_INSIDE}\\end\{{)"
)
_MARGIN = re.compile(r"(?:\r\n?|\n)[ \t>]*")
_CONTAINER_MARKS = re.compile(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?")
_SHEET_BLOCKS = ("heading", "paragraph", "bullet_list", "ordered_list", "hr", "front_matter")
"""A plain list or sheet of exercises has only these blocks."""

logger = logging.getLogger(__name__)


def read_markdown(file: File, reading: ReadingSettings, questions: bool) -> DocumentStream:
    """Read a file as a sheet of exercises, or else as one list, or else as runs of prose."""
    file.limit(MAX_MARKDOWN)
    if reading.form != "markdown" and form_named(file.path) is not MARKDOWN:
        logger.info("%s: read as Markdown; if it is not, pass --lines (`form: lines`)", file)
    page = _Page(file, reading)
    entries = []
    if not reading.prose:
        entries = (page.exercises() if questions else []) or page.lists()
    entries = entries or list(page.paragraphs())
    position = 0
    for entry in entries:
        start, end = entry.frames[0].span
        entry.frames = [Frame(file.exact[position:start], (start, end), "")]
        position = end
    return DocumentStream(file, MARKDOWN, entries, ".md", tail=file.exact[position:])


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
class _MarkdownPassage(Prose):
    """A passage that is left as it is, if its new order would be parsed differently."""

    place: str = ""
    references: dict[str, Any] = field(default_factory=dict)
    is_list: bool = False

    def paragraphs(self) -> list[range]:
        return [range(len(self.spans))]

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        text = super().rewritten(texts, order)
        has_new_sentence = len(texts) > len(self.texts)
        if text == self.text or has_new_sentence:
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
    """A parsed Markdown file, and the three ways to find documents in it."""

    def __init__(self, file: File, reading: ReadingSettings) -> None:
        self.file = file
        self.reading = reading
        self.lines = lines_of(file.exact)
        self.newline = (self.lines and self.lines[0].ending) or "\n"
        text = LINE_BREAK.sub("\n", file.exact.removeprefix(file.mark))
        self.verbatim_lines = _verbatim_lines(text)
        self.references: dict[str, Any] = {}
        without_toml = _TOML.sub(lambda matter: "\n" * matter[0].count("\n"), text)
        self.tokens = list(_not_silenced(parser().parse(without_toml, self.references)))
        self.references.pop("footnotes", None)
        self.finder = ProseFinder(self.references, reading.abbreviations)
        self.blocks = [token for token in self.tokens if token.level == 0 and token.map]
        self.is_plain_sheet = all(block.type.startswith(_SHEET_BLOCKS) for block in self.blocks)

    def paragraphs(self) -> Iterator[Entry]:
        """Yield each run of plain prose. The first one under a heading has that heading."""
        heading = ""
        for opening, token in pairwise(self.tokens):
            if opening.type == "heading_open":
                heading = token.content
            elif opening.type == "paragraph_open":
                try:
                    for entry in self._runs(token):
                        entry.heading = heading
                        heading = ""
                        yield entry
                except OrdoError as error:
                    self.file.bad(error)

    def exercises(self) -> list[Entry]:
        """Read the file as a sheet of exercises, if it asks any question.

        The grammar sees blank lines in place of tables, code and HTML. A page that has those, or
        quotations, may be an article with a lettered list. So it is a sheet only if it has nothing
        but questions, their headings and their directions.
        """
        lines = [line._replace(text="") for line in self.lines]
        for block in self.blocks:
            if (
                block.type.startswith((*_SHEET_BLOCKS, "blockquote"))
                and block.type != "front_matter"
            ):
                for line in self._lines_of(block):
                    lines[line.number - 1] = _without_mark(line)
        pieces = list(find_exercises(lines))
        exercises = [piece for piece in pieces if isinstance(piece, Exercise)]
        has_question = any(exercise.is_question for exercise in exercises)
        has_fault = any(exercise.fault for exercise in exercises)
        if self.is_plain_sheet:
            is_sheet = has_question or has_fault
        else:
            is_sheet = has_question and not has_fault and all(map(_belongs_in_sheet, pieces))
        entries = []
        for exercise in exercises if is_sheet else []:
            true_lines = [_without_mark(self.lines[line.number - 1]) for line in exercise.lines]
            try:
                entry = exercise_entry(self.file, replace(exercise, lines=true_lines), self.reading)
            except OrdoError as error:
                self.file.bad(error)
                continue
            if entry.written:
                entries.append(entry)
        return entries

    def lists(self) -> list[Entry]:
        """Read the items as sentences, if the file is one list, with headings and a lead-in."""
        if not self._is_one_list():
            return []
        entries = []
        for items in self._separate_lists():
            spans = list(map(self._span_of, items))
            line = self._lines_of(items[0])[0]
            try:
                entries.append(self._entry(line, spans, [], is_list=True, gap=self.newline))
            except OrdoError as error:
                self.file.bad(error)
        return entries if any(len(entry.written) > 1 for entry in entries) else []

    def _runs(self, paragraph: "Token") -> Iterator[Entry]:
        """Yield a paragraph's runs of prose, with their places in the file."""
        first_index = (paragraph.map or [0])[0]
        contents = paragraph.content.split("\n")
        lines = self.lines[first_index : first_index + len(contents)]
        # The parser has taken the containers' marks off the start of each line. So each character
        # of the paragraph is found by its distance from the end of its line.
        offsets: list[int] = []
        line_at: list[Line] = []
        for line, content in zip(lines, contents, strict=True):
            if not line.text.rstrip().endswith(content.strip()):
                return
            start = line.start + len(line.text.rstrip()) - len(content.rstrip())
            offsets += range(start, start + len(content) + 1)
            line_at += [line] * (len(content) + 1)

        has_hard_break = any(child.type == "hardbreak" for child in paragraph.children or [])
        margin = _CONTAINER_MARKS.match(lines[0].text)
        for run in self.finder.runs(paragraph.content, f"{self.file}:{first_index + 1}"):
            top = line_at[run[0].start]
            bottom = line_at[run[-1].end - 1]
            if not self.verbatim_lines.isdisjoint(range(top.number, bottom.number + 1)):
                continue
            spans = [(offsets[sentence.start], offsets[sentence.end - 1] + 1) for sentence in run]
            whole_lines = top.start, bottom.start + len(bottom.text)
            wrap = None if has_hard_break else find_wrap(self.file.exact, spans, whole_lines)
            entry = self._entry(top, spans, [sentence.text for sentence in run], wrap=wrap)
            entry.before_copy += margin[0] if margin else ""
            yield entry

    def _entry(self, line: Line, spans: list[Span], written: list[str], **options: Any) -> Entry:
        """Make an entry of the sentences at `spans` in the file. `options` go to its passage."""
        start = spans[0][0]
        end = spans[-1][1]
        passage = _MarkdownPassage(
            self.file.exact[start:end],
            [(first - start, last - start) for first, last in spans],
            start,
            place=f"{self.file}:{line.number}",
            references=self.references,
            **options,
        )
        frames = [Frame("", (start, end), "")]
        return Entry(
            self.file, line.number, passage, frames, before_copy=2 * self.newline, written=written
        )

    def _is_one_list(self) -> bool:
        """Tell a page of one list and at most one other sentence, with no unknown markup."""
        list_count = sum(block.type.endswith("list_open") for block in self.blocks)
        if not self.is_plain_sheet or list_count != 1 or self.verbatim_lines:
            return False
        pairs = pairwise(self.tokens)
        paragraphs = [token for opening, token in pairs if opening.type == "paragraph_open"]
        if any(has_tags(paragraph.content) for paragraph in paragraphs):
            return False
        lead_in = " ".join(paragraph.content for paragraph in paragraphs if paragraph.level == 1)
        return len(lead_in) <= 1000 and sum(map(len, self.finder.runs(lead_in, ""))) <= 1

    def _separate_lists(self) -> Iterator[list["Token"]]:
        """Yield each list's items. CommonMark joins lists whose numbers start again."""
        items: list[Token] = []
        numbers: set[str] = set()
        for token in self.tokens:
            if token.type != "list_item_open" or token.level != 1:
                continue
            line_above = self.lines[(token.map or [1])[0] - 1]
            if len(numbers) > 1 and token.info in numbers and not line_above.text.strip():
                yield items
                items = []
                numbers = set()
            items.append(token)
            numbers.add(token.info)
        yield items

    def _lines_of(self, block: "Token") -> list[Line]:
        first, end = block.map or (0, 0)
        return self.lines[first:end]

    def _span_of(self, block: "Token") -> Span:
        """Find a block in the file, less the spaces and blank lines after it."""
        lines = self._lines_of(block)
        start = _without_mark(lines[0]).start
        text = self.file.exact[start : lines[-1].start + len(lines[-1].text)]
        return start, start + len(text.rstrip())


def _belongs_in_sheet(piece: Exercise | list[Line]) -> bool:
    if isinstance(piece, Exercise):
        return piece.is_question or not piece.items
    return not any(line.text.strip() for line in piece)


def _without_mark(line: Line) -> Line:
    text = line.text.removeprefix(BYTE_ORDER_MARK)
    return line._replace(start=line.start + len(line.text) - len(text), text=text)


def _not_silenced(tokens: Sequence["Token"]) -> Iterator["Token"]:
    """Leave out the block after `<!-- ordo: ignore -->`, or all of them for `ignore-file`."""
    silencers = list(map(_silencers_in, tokens))
    if any("ignore-file" in words for words in silencers):
        return
    is_skipping = False
    depth = 0
    for token, words in zip(tokens, silencers, strict=True):
        if is_skipping:
            depth += token.nesting
            is_skipping = depth > 0
        elif words and token.type == "inline":  # The comment is inside this paragraph.
            yield token.copy(content="", children=[])
        else:
            is_skipping = bool(words)
            depth = 0
            yield token


def _silencers_in(token: "Token") -> list[str]:
    """Return `ignore` or `ignore-file` for each such comment in a token."""
    html = (part.content for part in token.children or [token] if part.type.startswith("html"))
    return [word for content in html for word in _SILENCER.findall(content)]


def _verbatim_lines(text: str) -> set[int]:
    """Find the numbers of the lines that hold code or maths between tags."""
    flagged = _VERBATIM.sub(lambda block: re.sub(r"(?m)^", "\0", block[0]), text)
    return {line.number for line in lines_of(flagged) if line.text.startswith("\0")}
