"""The grammar of an exercise. A plain list is an exercise that has only its items.

exercise = [number] [instruction] [given text] items [given text] [options] [answer]
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, takewhile
from typing import NamedTuple

from ordo.reading.spans import Span
from ordo.reading.text import Line
from ordo.sentences.documents.exercises.options import (
    Option,
    read_answer,
    read_options,
    with_options,
)
from ordo.sentences.documents.exercises.parts import Part, Role, is_instruction, read_parts
from ordo.sentences.documents.markers import (
    count_up,
    is_first,
    is_list,
    style,
)

_ASKS_ORDER = re.compile(r"(?i)arrang|order|sequenc|jumbl|scrambl|\uc21c\uc11c|\u6392\u5e8f")
_ASKS_ODD_ONE = re.compile(
    r"(?i)(?:not|n't|n\u2019t) (?:belong|fit)|\bodd\b|irrelevant|unrelated|out of context"
    r"|\uad00\uacc4 ?\uc5c6\ub294"
)
_REACH = 100
"""An exercise has at most so many parts above its items, and so many below."""

_CURE = "correct it, or pass --skip-bad to leave it out (or --prose, if these are no exercises)"


class Item(NamedTuple):
    """One of the sentences to be ordered."""

    span: Span
    """Where it is in the file, with its marker."""
    marker: Span
    label: str
    """Its letter or number. A bullet has none."""
    sentence: str


@dataclass(frozen=True)
class Exercise:
    """A question or a plain list, with the lines that it takes up."""

    lines: list[Line] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    """With none, the lines are a sheet's headings and directions, or have a `fault`."""
    number: str = ""
    before: list[str] = field(default_factory=list)
    """The given text that comes before the items."""
    after: list[str] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    answer: list[int] | None = None
    """The true order of the items, if an answer line gives it."""
    asks_odd_one: bool = False
    """Whether it asks which item does not belong."""
    odd_one: int | None = None
    """That item, if an answer line gives it."""
    is_question: bool = False
    """Whether it asks something. A plain list does not."""
    fault: str | None = None
    """The number of a line that fits nothing, with the cause and the cure."""

    @property
    def keeps_labels(self) -> bool:
        """Whether other lines refer to the labels, which must then stay with their sentences."""
        return bool(self.options or self.answer)


_Group = tuple[list[Part], Exercise | None]
"""Some parts, and the exercise that they make, if any."""


def find_exercises(lines: Iterable[Line]) -> Iterator[Exercise | list[Line]]:
    """Yield each exercise, and each block of lines that is in none. Every line comes out once."""
    waiting: deque[Line] = deque()

    def remembered() -> Iterator[Line]:
        for line in lines:
            waiting.append(line)
            yield line

    def take(last: int) -> list[Line]:
        count = sum(1 for _ in takewhile(lambda line: line.number <= last, waiting))
        return [waiting.popleft() for _ in range(count)]

    for parts, exercise in _Sheet().read(_with_lists(with_options(read_parts(remembered())))):
        if exercise or parts[0].opens_block:
            yield from _cut_at_blanks(take(parts[0].line - 1))
        if exercise:
            yield replace(exercise, lines=take(parts[-1].last_line))
    yield from _cut_at_blanks(list(waiting))


def _cut_at_blanks(lines: list[Line]) -> Iterator[list[Line]]:
    start = 0
    for end, line in enumerate(lines, 1):
        if not line.text.strip() or end == len(lines):
            yield lines[start:end]
            start = end


def _blocks(parts: list[Part]) -> list[list[Part]]:
    blocks: list[list[Part]] = []
    for part in parts:
        if part.opens_block or not blocks:
            blocks.append([])
        blocks[-1].append(part)
    return blocks


def _is_passage(part: Part) -> bool:
    return part.is_sentence and not part.label


def _is_prose(parts: list[Part]) -> bool:
    """Tell a text beside the questions, which has several paragraphs, from stray lines."""
    blocks = _blocks(parts)
    return sum(any(map(_is_passage, block)) for block in blocks) > 3


def _with_lists(parts: Iterable[Part]) -> Iterator[Part | list[Part]]:
    """Gather the items of each list."""
    run: list[Part] = []
    above: Part | None = None
    for part in chain(parts, [None]):
        if run and not (part and _extends(run, part)):
            yield from [run] if _are_items(run, above, part) else run
            above = run[-1]
            run = []
        if part and part.marker:
            run.append(part)
        elif part:
            above = part
            yield part


def _extends(run: list[Part], part: Part) -> bool:
    """Tell whether a part is the next item after a run of items."""
    first = run[0]
    if not (part.marker and first.marker) or style(part.marker) != style(first.marker):
        return False
    if not part.opens_block:  # Markdown lets every item be `1.`.
        return part.label != first.label or run[-1].label == first.label
    is_spaced = len(run) == 1 or run[1].opens_block or part.label.isalpha()
    return is_spaced and not (part.label and any(item.label == part.label for item in run[:_REACH]))


def _are_items(run: list[Part], above: Part | None, below: Part | None) -> bool:
    """Tell a list from given sentences, from directions and from the rest of a broken list."""
    markers = [part.marker for part in run if part.marker]
    first = run[0]
    if first.label and not (first.opens_block or any(map(is_first, markers))):
        return False
    if first.is_worded or (len(run) == 2 and first.label.isdigit()):
        is_plain = count_up(markers) and not first.is_worded
        if above and above.label.isalpha() and not (is_plain and first.opens_block):
            return False
        if below and below.label.isalpha() and not (is_plain and below.opens_block):
            return False
    are_directions = not first.label.isalpha() and all(
        is_instruction(part.sentence) for part in run
    )
    texts = [part.text for part in run]
    roles = [part.role for part in (above, below) if part and part.role is not Role.HEADING]
    if any(role is not Role.STATEMENT for role in roles):  # In a question, `A. Ben` is no name.
        texts = [re.sub(r"^([A-Z])\.", r"\1)", text) for text in texts]
    return is_list(texts) and not are_directions


class _Sheet:
    """It shares out the parts between two lists, and remembers what earlier questions settle."""

    def __init__(self) -> None:
        self._has_questions = False
        self._asks_odd_one = False

    def read(self, parts: Iterable[Part | list[Part]]) -> Iterator[_Group]:
        """Group single parts and lists of items into exercises, and other blocks."""
        above: list[Part] = []
        items: list[Part] = []
        below: list[Part] = []
        for part in chain(parts, [[]]):
            if isinstance(part, Part):
                below.append(part)
                if len(below) < 2 * _REACH:
                    continue
            following = [] if isinstance(part, Part) else part
            if items:
                count = _count_below(above, items, below[:_REACH], following)
                rest = [*below[count:], *following]
                yield from self._list(above, items, below[:count], not rest or rest[0].opens_block)
                below = below[count:]
            if _is_prose(below):
                self._has_questions = False
            items = following
            if items:
                above = below
                below = []
            else:  # At the end, or far into prose, whose last parts may yet open an exercise.
                count = len(below) - _REACH if isinstance(part, Part) else len(below)
                yield from self._outside(below[:count])
                below = below[count:]

    def _list(
        self, above: list[Part], items: list[Part], tail: list[Part], ends_block: bool
    ) -> Iterator[_Group]:
        """Read a list as a question if the sheet has any so far, and else as a plain list."""
        head = _head(above)
        exercise: Exercise | None = self._question(above, head, items, tail)
        if not self._has_questions:
            head = _lead_in(above, items[0])
            tail = list(takewhile(lambda part: not part.opens_block, tail))
            exercise = _plain_list(head, items, tail) if ends_block else None
        if exercise:
            yield from self._outside(above[: len(above) - len(head)])
            yield [*head, *items, *tail], exercise
        else:
            yield items, None

    def _outside(self, parts: list[Part]) -> Iterator[_Group]:
        """Among questions, keep headings and directions, and name any other line."""
        has_lost_items = len(read_options(parts, [])) > 1
        is_sheet = (self._has_questions or has_lost_items) and not _is_prose(parts)
        for block in _blocks(parts):
            is_directions = any(part.instructs for part in block)
            strays = [
                part
                for part in block
                if part.role is Role.OPTIONS
                or (part.is_sentence and (part.label or not is_directions))
            ]
            fault = _fault(strays[0], "is in no exercise") if strays else None
            yield block, Exercise(fault=fault) if is_sheet else None

    def _question(
        self, above: list[Part], head: list[Part], items: list[Part], tail: list[Part]
    ) -> Exercise:
        """Read a list as a question, and note whether it plainly is one."""
        labels = [part.label for part in items]
        options = read_options(tail, labels)
        answer = read_answer(tail, labels)
        before, after = _given(head, tail)
        is_framed = labels[0].isalpha() and any(part.label.isdigit() for part in after)
        number = _number(head, is_framed)
        instruction = _instruction([*head, *tail]) or (_instruction(above) if number else "")
        asks = bool(_ASKS_ODD_ONE.search(instruction) or _ASKS_ORDER.search(instruction))
        is_numbered = any(part.role is Role.NUMBER for part in head)
        signs = [asks, is_numbered, labels[0].isupper(), "sentence" in instruction]
        is_plainly_question = bool(
            len(options) > 1 or answer or is_framed or any(option.order for option in options)
        )
        if labels[0] and (is_plainly_question or sum(signs) > 1):
            self._has_questions = True
        if asks:  # Directions hold until others follow.
            self._asks_odd_one = bool(_ASKS_ODD_ONE.search(instruction))
        asks_odd_one = self._asks_odd_one and not any(
            option.name and option.order for option in options
        )
        return Exercise(
            items=list(map(_item, items)),
            number=number,
            before=[part.sentence for part in before],
            after=[part.sentence for part in after],
            options=options,
            answer=answer.order if answer and not asks_odd_one else None,
            asks_odd_one=asks_odd_one,
            odd_one=answer.item if answer and asks_odd_one else None,
            is_question=True,
            fault=_find_fault(head, items, tail),
        )


def _plain_list(head: list[Part], items: list[Part], tail: list[Part]) -> Exercise | None:
    """Read a list that fills its blocks, but for a few lines with no marker."""
    before, after = _given(head, tail)
    is_inline = items[0].last_line >= items[1].line
    is_broken = any(part.marker for part in tail) or len(before) + len(after) > len(items)
    if is_inline or is_broken or not [*head, *items][0].opens_block:
        return None
    exercise = Exercise(items=list(map(_item, items)), number=_number(head, is_framed=False))
    if not items[0].label.isalpha():
        return exercise
    return replace(
        exercise,
        before=[part.sentence for part in before],
        after=[part.sentence for part in after],
        is_question=True,
    )


def _count_below(
    above: list[Part], items: list[Part], below: list[Part], following: list[Part]
) -> int:
    """Count the parts under a list that are its own: down to its options or its answer."""
    count = paragraphs = 0
    is_closed = False
    for index, part in enumerate(below):
        paragraphs += _is_passage(part) and part.opens_block
        if paragraphs > 1 or (is_closed and part.is_sentence):
            break
        if part.role in (Role.OPTIONS, Role.ANSWER):
            count = index + 1
        is_closed |= part.role in (Role.OPTIONS, Role.ANSWER, Role.NUMBER)
    if count:
        return count

    joins_next = following and not any(part.opens_block for part in [*below[1:], following[0]])
    is_instructed = any(part.instructs for part in above)

    def belongs(part: Part) -> bool:
        if part.label.isdigit() and items[0].label.isalpha():
            return _closes(part, above)
        if joins_next or part.role is Role.NUMBER:
            return False
        is_question = part.instructs and part.text.endswith("?")
        return not part.opens_block or (is_question and not is_instructed)

    return len(list(takewhile(belongs, below)))


def _closes(part: Part, above: list[Part]) -> bool:
    """Tell a closing sentence, such as `S6:` or `6.` after `1.`, from the next question's start."""
    opening = [other.label for other in above if other.label.isdigit()][-1:]
    return int(part.label) > 2 and (part.is_worded or opening == ["1"])


def _head(above: list[Part]) -> list[Part]:
    """Return the parts over a question's items that are its own, back to its number."""
    head: list[Part] = []
    for block in reversed(_blocks(above[-_REACH:])):
        is_numbered = any(part.role is Role.NUMBER for part in block)
        has_passage = any(map(_is_passage, block))
        # Above an instruction or another passage, a passage is no given text.
        is_full = any(part.instructs or _is_passage(part) for part in head)
        if has_passage and is_full and not is_numbered:
            break
        head = block + head
        if is_numbered:
            break
    return head


def _lead_in(above: list[Part], first_item: Part) -> list[Part]:
    """Return what introduces a plain list: the rest of its block, or an instruction or sentence."""
    block = next(reversed(_blocks(above)), [])
    is_one_sentence = len(block) == 1 and not re.search(r"[.!?]\s+\S", block[0].sentence)
    instructs = any(part.instructs for part in block)
    return block if is_one_sentence or instructs or not first_item.opens_block else []


def _instruction(parts: list[Part]) -> str:
    return " ".join(word for part in parts if part.instructs for word in part.text.split())


def _item(part: Part) -> Item:
    marker_end = part.start + (part.marker.end() if part.marker else 0)
    span = part.start, part.start + len(part.text)
    return Item(span, (part.start, marker_end), part.label, part.sentence)


def _given(head: list[Part], tail: list[Part]) -> tuple[list[Part], list[Part]]:
    """Return the given text before the items and after them. `S6` may be printed under `S1`."""
    starts = [index for index, part in enumerate(head) if part.role is Role.NUMBER]
    before = [part for part in head[max(starts, default=0) :] if part.is_sentence]
    after = [part for part in tail if part.is_sentence and not part.is_note]
    ranks = [int(part.label) for part in before[-2:] if part.label.isdigit()]
    if len(ranks) == 2 and ranks[1] > ranks[0] + 1:
        after.insert(0, before.pop())
    return before, after


def _number(head: list[Part], is_framed: bool) -> str:
    """Return a question's number. The `1.` of a first sentence is none."""
    for part in reversed(head):
        if part.role is Role.NUMBER:
            return part.text
        if part.label.isdigit() and not (part.is_worded or is_framed):
            return part.label
    return ""


def _find_fault(head: list[Part], items: list[Part], tail: list[Part]) -> str | None:
    """Name a line of a question that fits no part of the grammar, if there is one."""
    markers = [part.marker for part in items if part.marker]
    sentences = [part for part in tail if part.is_sentence]
    if any(part.marker and style(part.marker) == style(markers[0]) for part in sentences):
        return _fault(sentences[0], "breaks a list of items")
    for part in [*head, *tail]:
        if part.label.isalpha() and not re.match(r"[A-Z]\. ", part.text):  # Or `J. Roe came`.
            return _fault(part, "has a label, but is not among the items")
    if items[0].label and not (count_up(markers) and any(map(is_first, markers))):
        labels = " ".join(part.label for part in items[:10])
        return _fault(items[0], f"opens a list whose labels, {labels}, skip or repeat one")
    return None


def _fault(part: Part, cause: str) -> str:
    text = " ".join(part.text.split())
    return f"{part.line}: `{text:.40}` {cause}; {_CURE}"
