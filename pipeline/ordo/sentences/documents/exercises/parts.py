"""Cut lines into the parts of exercises, and tell what each part can be by itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain, pairwise

from ordo.reading.cells import STOP, ends_sentence, filled
from ordo.reading.text import Line
from ordo.sentences.documents.markers import (
    BULLET,
    MARKER,
    are_initials,
    count_up,
    indent,
    is_first,
    label,
    style,
)

_NUMBER = re.compile(
    r"(?i)(?:\*\*)?(?:question|ques|q|exercise|ex|problem|task|no)\.?\s?(?:no\.?\s?|#)?"
    r"(?P<number>\d{1,4})\b(?:\*\*|\s?[-.):\u2013\u2014])*\s*"
)
"""It matches what opens a question, such as `Q.7` or `Exercise 7:`."""

ANSWER = re.compile(
    r"(?i)(?:\d{1,4}[.)] *)?[\W_]{0,4}(?:the )?(?:correct\s|right\s)?"
    r"(?:answers?(?: key)?|ans|key|solution|sol|explanation|\uc815\ub2f5|\u7b54\u6848"
    r"|(?<=correct )(?:option|order|sequence))"
    r"(?: is)?[*_\s]*(?:[-:.=\u2013\uff1a]+[*_\s]*|(?<=is )|(?=\()|$)"
)

_BARE_NUMBER = re.compile(r"(?:\*\*)?\(?(?P<number>\d{1,4})[.)](?:\*\*)?(?:\s+|$)")
OPTION_NAME = re.compile(
    r"(?<![^\s,;])(?:[(\[]?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})(?:[.):\]]+| [-\u2013] )"
    r"|[\u2460-\u2473\u24b6-\u24e9])"
)
_LONE_LABEL = re.compile(r"\s*[*(\[]*[A-Z][*.):\]]+\s*")
_HEADING = re.compile(r"#{1,6} +")
_BOLD_LINE = re.compile(r"(\*\*|__)((?:(?!\1).)+)\1", re.DOTALL)
_BULLET = re.compile(rf"{BULLET}|> +")
_GAP = re.compile(rf"(?:{STOP}|:)\s+")
_WRAPPED_LENGTH = 40
"""A line that was wrapped has at least so many characters."""

_COMMAND = re.compile(
    r"(?i)\W*(?:(?:re-?)?arrange|re-?order|unscramble|directions?|instructions?)\b"
    r"|.*(?:\uc21c\uc11c|\uace0\ub974\uc2dc\uc624|\ubb38\uc7a5|\u6392\u5e8f|\u987a\u5e8f)"
)
_EXAM_WORD = re.compile(
    r"(?i)^\W*(?:put|sort|number|choose|select|pick|read|find|identify|write|which|what)\b"
    r"|\b(?:sentences?|paragraphs?|passages?|statements?|questions?|options?|answers?|letters"
    r"|parts|marks|(?:re-?)?arrange\w*|order|sequenc\w+|jumbled|scrambled|labell?ed|numbered"
    r"|correct|proper|right|given|following|below|coherent|logical\w*|meaningful|belong|odd)\b"
)


class Role(Enum):
    """What a part does in an exercise."""

    NUMBER = auto()
    HEADING = auto()
    INSTRUCTION = auto()
    STATEMENT = auto()
    """A sentence, with or without a label."""
    OPTIONS = auto()
    ANSWER = auto()


@dataclass(frozen=True)
class Part:
    """A line with those that continue it, or a piece of that."""

    text: str
    start: int
    """Its offset in the file."""
    line: int
    last_line: int
    opens_block: bool
    """Whether a blank line is above it."""
    role: Role = Role.STATEMENT

    @cached_property
    def marker(self) -> re.Match[str] | None:
        return MARKER.match(self.text) if self.role is Role.STATEMENT else None

    @property
    def label(self) -> str:
        return label(self.marker) if self.marker else ""

    @property
    def is_worded(self) -> bool:
        """Whether its label is written as `S6` is."""
        return bool(self.marker and self.marker["word"])

    @property
    def instructs(self) -> bool:
        """Whether it is an instruction, perhaps after a number."""
        is_numbered = self.label.isdigit() and not self.is_worded
        return self.role is Role.INSTRUCTION or (is_numbered and is_instruction(self.sentence))

    @property
    def is_sentence(self) -> bool:
        return self.role is Role.STATEMENT and not self.instructs

    @property
    def is_note(self) -> bool:
        """Whether it has a bullet and no full stop, as a gloss under a question has."""
        return bool(self.marker) and not self.label and not ends_sentence(self.text)

    @property
    def sentence(self) -> str:
        """What a model reads: one line, with no label and no bold."""
        text = self.text[self.marker.end() if self.marker else 0 :]
        return " ".join(filled(re.split(r"[\r\n]", text.replace("**", ""))))

    def piece(self, start: int, end: int | None = None) -> "Part":
        """Return the part between these offsets, less the spaces around it."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        opens_block = self.opens_block and not start
        return replace(self, text=text.strip(), start=self.start + start, opens_block=opens_block)


def read_parts(lines: Iterable[Line]) -> Iterator[Part]:
    """Cut lines into parts. Options are left as statements, as only the items' labels tell them."""
    for part, below in pairwise(chain(_unwrapped(lines), [None])):
        if part is None:
            return
        number = _number(part, below)
        if number:
            yield replace(part, text=number["number"], role=Role.NUMBER)
            part = part.piece(number.end())
        if part.role is Role.HEADING:
            yield replace(part, role=Role.INSTRUCTION) if is_instruction(part.text) else part
        elif ANSWER.match(part.text):
            yield replace(part, role=Role.ANSWER)
        elif part.text:
            yield from _inline_items(part)


def is_instruction(text: str) -> bool:
    """Tell whether a text speaks of the exercise: it is a command, or is dense in exams' words."""
    count = len(_EXAM_WORD.findall(text))
    return bool(_COMMAND.match(text)) or count >= max(2, len(text.split()) / 6)


def has_words(text: str) -> bool:
    """Tell prose from labels: `She left` has words, and `(a) QRSP` has none."""
    return bool(re.search(r"[A-Z][a-z]|[a-z]{2} [a-z]{2}|[^\W\d\x00-\u2500]", text))


def _unwrapped(lines: Iterable[Line]) -> Iterator[Part]:
    """Join each line to those that continue it."""
    joined: list[Line] = []
    blanks: list[Line] = []
    opens_block = True
    for line in lines:
        if not line.text.strip():
            blanks.append(line)
            continue
        if joined and _continues(line.text, joined, bool(blanks)):
            joined += [*blanks, line]
        else:
            if joined:
                yield _part(joined, opens_block)
            opens_block = bool(blanks) or not joined
            joined = [line]
        blanks = []
    if joined:
        yield _part(joined, opens_block)


def _continues(text: str, above: list[Line], after_blank: bool) -> bool:
    """Tell whether a line continues the part whose lines are `above` it."""
    first = above[0].text
    last = above[-1].text
    if len(above) == 1 and _LONE_LABEL.fullmatch(first):
        return True
    if ANSWER.match(text.strip()) or _NUMBER.match(text.strip()) or _HEADING.match(first):
        return False
    marker = MARKER.match(text)
    if indent(text) > indent(first) + 1 and MARKER.match(first) and not is_instruction(first):
        # Steps have steps under them, but a question's items and options may be indented too.
        return not (marker and label(marker).isalpha()) or (
            label(marker).islower() and has_words(text)
        )
    if marker or after_blank or (OPTION_NAME.match(text.strip()) and not has_words(text)):
        return False
    if text.lstrip()[0].islower():
        return True
    is_cut = len(above) > 1 or not (ends_sentence(last) or last.rstrip(" *").endswith(":"))
    return len(last) >= _WRAPPED_LENGTH and is_cut and has_words(text) and not is_instruction(text)


def _part(lines: list[Line], opens_block: bool) -> Part:
    """Make one part of the lines, inside any markup that wraps all of it."""
    text = "".join(line.text + line.ending for line in lines)
    part = Part(text, lines[0].start, lines[0].number, lines[-1].number, opens_block).piece(0)
    if heading := _HEADING.match(part.text):
        part = replace(part.piece(heading.end()), role=Role.HEADING)
    bullet = _BULLET.match(part.text)
    if bullet and _is_labelled(part.text[bullet.end() :]):
        part = part.piece(bullet.end())
    if bold := _BOLD_LINE.fullmatch(part.text):
        part = part.piece(*bold.span(2))
    return replace(part, opens_block=opens_block)


def _is_labelled(text: str) -> bool:
    marker = MARKER.match(text)
    if not marker or are_initials([text, text]):
        return False
    return label(marker).isalpha() or bool(marker["word"] or marker["bracket"])


def _number(part: Part, below: Part | None) -> re.Match[str] | None:
    """Match a question's number. A bare `7.` is one only if it cannot be an item's label."""
    if ANSWER.match(part.text):
        return None
    if number := _NUMBER.match(part.text):
        return number
    number = _BARE_NUMBER.match(part.text)
    is_item = below and below.marker and part.marker and _follows(below.marker, part.marker)
    if not number or is_item:
        return None
    rest = part.piece(number.end())
    if part.role is Role.HEADING or not rest.text or _opens_list(rest):
        return number
    above_list = len(list(_inline_items(rest))) > 1 or (below is not None and _opens_list(below))
    return number if above_list and is_instruction(rest.text.partition(":")[0]) else None


def _opens_list(part: Part) -> bool:
    return part.marker is not None and is_first(part.marker) and has_words(part.sentence)


def _inline_items(part: Part) -> Iterator[Part]:
    """Cut a part before each sentence whose label is the next of a list."""
    previous = part.marker
    start = 0
    for gap in _GAP.finditer(part.text, previous.end() if previous else 0):
        marker = MARKER.match(part.text, gap.end())
        if not marker or gap.end() <= (previous.end() if previous else 0) or "\n " in gap[0]:
            continue
        if _follows(marker, previous) if previous else is_first(marker):
            yield _with_role(part.piece(start, gap.end()))
            previous = marker
            start = gap.end()
    yield _with_role(part.piece(start))


def _follows(marker: re.Match[str], previous: re.Match[str]) -> bool:
    is_next = count_up([previous, marker]) and not is_first(marker)
    return is_next and style(marker) == style(previous)


def _with_role(part: Part) -> Part:
    """Tell an instruction or a heading from a sentence with no label."""
    if part.marker:
        return part
    if is_instruction(part.text) or (
        part.sentence.endswith(":") and len(part.text) < _WRAPPED_LENGTH
    ):
        return replace(part, role=Role.INSTRUCTION)
    if not ends_sentence(part.sentence) and len(part.text.split()) <= 12:
        return replace(part, role=Role.HEADING)
    return part
