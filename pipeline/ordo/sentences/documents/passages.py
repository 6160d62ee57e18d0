"""The writer of text: sentences change places, and every other character stays."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ordo.reading.cells import ends_sentence
from ordo.reading.spans import Span, Value
from ordo.reading.text import LINE_BREAK
from ordo.sentences.documents.entries import Holder
from ordo.sentences.documents.exercises.grammar import Exercise

CODE_OR_MATHS = r"(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)|\$[^\s$\d][^$]*(?<!\s)\$(?!\d)"

_LONG_WORD = re.compile(r"\S{30}")
_UNSPACED = r"[\u3000-\u9fff\uff00-\uffef]"
_BREAK_WITHOUT_SPACE = re.compile(rf"{_UNSPACED}\r?\n")
# Markup that a line must not end in, and a space before what would open a block on a new line.
_UNBREAKABLE = re.compile(
    rf"{CODE_OR_MATHS}|\]\([^()]*\)|\[\[[^\[\]]*\]\]|<\w[^<>]*>"
    r"| +(?=[-+#>|:=~{%/]|<(?!a )|```|\$\$|\[\^|(?:[*_]+|\d+[.)])(?!\S))"
)


@dataclass(frozen=True)
class Wrap:
    """How a paragraph's lines were filled."""

    width: int
    line_break: str
    """A line ending, and the margin of the next line."""
    column: int = 0
    """How many characters stand before the passage on its first line."""
    trailing: int = 0
    """How many characters stand after the passage on its last line."""

    def fill(self, text: str) -> str:
        """Wrap a text again. While it does, NUL stands for a space that must not break."""
        line = re.sub(r"[ \t]*[\r\n][ \t\r\n>]*", " ", text)
        glued = _UNBREAKABLE.sub(lambda markup: markup[0].replace(" ", "\0"), line)
        margin = self.line_break.lstrip("\r\n")
        lines = textwrap.wrap(
            glued + "\0" * self.trailing,
            self.width,
            initial_indent="\0" * self.column,
            subsequent_indent=margin,
            expand_tabs=False,
            replace_whitespace=False,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return self.line_break.removesuffix(margin).join(lines).strip("\0").replace("\0", " ")


def find_wrap(text: str, spans: Sequence[Span], whole_lines: Span) -> Wrap | None:
    """Tell how some lines were filled, if the sentences at `spans` run on from one to the next."""
    start, end = whole_lines
    first = spans[0][0]
    last = spans[-1][1]
    line_break = re.compile(r"(?:\r\n?|\n)[ \t>]*").search(text, first, last)
    gaps = [text[gap_start:gap_end] for (_, gap_start), (gap_end, _) in pairwise(spans)]
    if not line_break or all(map(LINE_BREAK.search, gaps)):
        return None
    if _BREAK_WITHOUT_SPACE.search(text, first, last):
        return None
    lines = LINE_BREAK.split(text[start:end])
    # A line that is long for its link says little of the width.
    width = max(min(len(line), 72) if _LONG_WORD.search(line) else len(line) for line in lines)
    breaks_a_sentence = any(LINE_BREAK.search(text, *span) for span in spans)
    if not (breaks_a_sentence or (width <= 120 and are_full(lines))):
        return None
    column = len(LINE_BREAK.split(text[start:first])[-1].lstrip("\ufeff"))
    trailing = len(LINE_BREAK.split(text[last:end])[0])
    return Wrap(width, line_break[0], column, trailing)


def needs_no_space(border: str) -> bool:
    """Tell whether the characters around a border are of a script that has no spaces."""
    return bool(re.search(_UNSPACED, border))


def are_full(lines: Sequence[str]) -> bool:
    """Tell whether each line ends because the next word would hardly fit."""
    width = max(len(line.rstrip()) for line in lines)
    reaches = (len(f"{line.rstrip()} {below.split()[0]}") for line, below in pairwise(lines))
    return all(reach >= 0.9 * width for reach in reaches)


@dataclass(frozen=True)
class Passage(Holder):
    """A text with a span for each sentence."""

    text: str
    spans: Sequence[Span]
    start: int = 0
    """The text's offset in the file, unless it is the data of a `cell`."""
    cell: Value | None = None
    gap: str = " "
    """What goes before an added sentence, if the text has only one."""
    exercise: Exercise | None = None

    @cached_property
    def texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def gaps(self) -> list[str]:
        return [self.text[start:end] for (_, start), (end, _) in pairwise(self.spans)]

    def span(self, index: int) -> Span:
        start, end = self.spans[index]
        if self.cell:
            return self.cell.locate(start), self.cell.locate(end)
        return self.start + start, self.start + end

    def rewritten(self, texts: Sequence[str], order: Sequence[int]) -> str:
        """Write the text with others for its sentences. There may be one more."""
        text = self.text
        if list(texts) != self.texts:
            text = text[: self.spans[0][0]] + self.join(texts) + text[self.spans[-1][1] :]
        return self.cell.spell(text) if self.cell else text

    def join(self, texts: Sequence[str]) -> str:
        """Put the passage's own gaps between some sentences."""
        return _interleave(texts, [*self.gaps, self.gaps[-1] if self.gaps else self.gap])


@dataclass(frozen=True)
class Prose(Passage):
    """A passage whose sentences are set apart only by their full stops."""

    wrap: Wrap | None = None

    def paragraphs(self) -> list[range]:
        runs = [range(0)]
        for index, (gap, text) in enumerate(zip(["", *self.gaps], self.texts, strict=False)):
            if not ends_sentence(text):  # It stays where it is, and the next run starts after it.
                runs.append(range(index + 1, index + 1))
            elif len(LINE_BREAK.findall(gap)) > 1:
                runs.append(range(index, index + 1))
            else:
                runs[-1] = range(runs[-1].start, index + 1)
        return runs

    def join(self, texts: Sequence[str]) -> str:
        gaps = [*self.gaps, min(self.gaps, key=len, default=self.gap)][: len(texts) - 1]
        for index, (left, right) in enumerate(pairwise(texts)):
            if not gaps[index] and not needs_no_space(left[-1] + right[0]):
                gaps[index] = " "
        # A sentence with no full stop would run into the next, so it takes another's line break.
        lacking = [
            i for i, gap in enumerate(gaps) if "\n" not in gap and not ends_sentence(texts[i])
        ]
        spare = [i for i, gap in enumerate(gaps) if "\n" in gap and ends_sentence(texts[i])]
        for taker, giver in zip(lacking, reversed(spare), strict=False):
            gaps[taker], gaps[giver] = gaps[giver], gaps[taker]
        joined = _interleave(texts, gaps)
        return self.wrap.fill(joined) if self.wrap else joined


def _interleave(texts: Sequence[str], gaps: Sequence[str]) -> str:
    return "".join(gap + text for gap, text in zip(["", *gaps], texts, strict=False))


def exercise_passage(exercise: Exercise, cell: Value | None = None) -> Passage:
    """Make a passage of an exercise's items: within its lines, or within all of a cell."""
    start = 0 if cell else exercise.lines[0].start
    text = cell.data if cell else "".join(line.source for line in exercise.lines)
    spans = [(item.span[0] - start, item.span[1] - start) for item in exercise.items]
    return Passage(text, spans, start, cell, "\n", exercise)
