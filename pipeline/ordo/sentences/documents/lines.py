"""Documents in plain text: a sentence a line, running prose, lists and exercises."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice, pairwise

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, filled, share
from ordo.reading.forms import TEXT
from ordo.reading.rows import SAMPLE
from ordo.reading.text import LINE_BREAK, File, Line, lines_of
from ordo.sentences.documents.entries import Documents, Entry, Frame, kept
from ordo.sentences.documents.exercises import Exercise, find_exercises
from ordo.sentences.documents.fields import holds_several, prose_spans
from ordo.sentences.documents.markers import indent
from ordo.sentences.documents.passages import Passage, Prose, are_full, find_wrap, in_exercise
from ordo.sentences.documents.prose import are_paragraphs, sentence_spans
from ordo.sentences.documents.settings import MAX_SENTENCES, Reading

Block = list[Line]
"""Lines of text and the blank one that ends them, or just a blank line."""

_MAX_LINES = 10_000
_TITLE_WORDS = 12
_UNDERLINE = re.compile(r"\s*(?:[-=~*_#] ?){3,}\s*")
_AWARD = re.compile(r"\s*Title +:.*^Abstract +:", re.DOTALL | re.MULTILINE)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Style:
    """How a file's first blocks are written."""

    lists: bool
    titles: bool
    prose: bool
    wrapped: bool
    """Whether a paragraph of prose runs on to a blank line. If not, each line is one."""
    spaced: bool
    """Whether it has blank lines between its documents."""


def has_a_document_a_line(file: File) -> bool:
    return share(holds_several, filled(file.start.split("\n"))[:SAMPLE]) >= 1 / 3


def read_text(file: File, reading: Reading, questions: bool) -> Documents:
    if reading.prose is None and _AWARD.match(file.start):
        raise OrdoError(f"{file} looks like an NSF award; pass --form nsf (in params, `form: nsf`)")
    style = _find_style(file, reading.prose, questions)
    return Documents(file, TEXT, _entries(file, style, reading, questions), ".txt", file.mark)


def _entries(file: File, style: _Style, reading: Reading, questions: bool) -> Iterator[Entry]:
    pieces: Iterator[Exercise | Block]
    if style.lists:
        pieces = _with_lists(file, file.exact_lines(), questions)
    elif style.prose and not (style.wrapped or (style.titles and style.spaced)):
        pieces = ([line] for line in file.exact_lines())
    else:
        pieces = read_blocks(file, file.exact_lines())
    heading = ""
    for piece in pieces:
        try:
            if isinstance(piece, Exercise):
                entries = [of_exercise(file, piece, reading)]
            else:
                entries = list(_in_block(file, piece, style, reading))
        except OrdoError as error:
            file.bad(error)
            continue
        for entry in entries:
            entry.heading = entry.heading or ("" if entry.kept else heading)
            heading = (entry.heading or heading) if entry.kept else ""
            yield entry


def _with_lists(file: File, lines: Iterable[Line], questions: bool) -> Iterator[Exercise | Block]:
    for piece in find_exercises(chain.from_iterable(read_blocks(file, lines))):
        if questions or not isinstance(piece, Exercise) or (piece.items and not piece.fault):
            yield piece
        else:
            yield from read_blocks(file, piece.lines)


def of_exercise(file: File, exercise: Exercise, reading: Reading) -> Entry:
    if exercise.fault:
        raise OrdoError(f"{file}:{exercise.fault}")
    first = next((line for line in exercise.lines if line.text.strip()), exercise.lines[0])
    passage = in_exercise(exercise)
    if not exercise.items:
        return kept(file, first.number, passage.text)
    frame = Frame("", (passage.start, passage.start + len(passage.text)), "")
    apart = "\n" if passage.text.endswith("\n") else "\n\n"
    answer = None if reading.answer == "none" else exercise.answer
    return Entry(file, first.number, passage, [frame], "", apart, answer=answer, exercise=exercise)


def read_blocks(file: File, lines: Iterable[Line]) -> Iterator[Block]:
    block: Block = []
    for line in lines:
        block.append(line)
        if not line.text.strip():
            yield block
            block = []
        elif len(block) > _MAX_LINES:
            raise OrdoError(
                f"{file}:{block[0].number}: over {_MAX_LINES:,} lines with no blank one, and a "
                f"document has at most {MAX_SENTENCES} sentences; put a blank line after each one"
            )
    if block:
        yield block


def _in_block(file: File, block: Block, style: _Style, reading: Reading) -> Iterator[Entry]:
    texts = _texts(block)
    count = _title_lines(texts) if style.titles and texts else 0
    heading = texts[0].strip() if count and not _UNDERLINE.fullmatch(texts[0]) else ""
    before = "".join(line.source for line in block[:count])
    blank = "".join(line.source for line in block[len(texts) :])
    body = block[count : len(texts)]
    if not body:
        yield replace(kept(file, block[0].number, before + blank), heading=heading)
        return
    is_wrapped = style.wrapped or (reading.prose is not False and _is_wrapped(texts[count:]))
    by_line = style.prose and not is_wrapped
    for lines in [[line] for line in body] if by_line else _paragraphs(body, is_wrapped):
        start = lines[0].start
        text = "".join(line.source for line in lines).removesuffix(lines[-1].ending)
        spans = [(line.start - start, line.start - start + len(line.text)) for line in lines]
        passage = Passage(text, spans, start, gap=lines[0].ending or "\n")
        written = []
        if style.prose or is_wrapped:
            place = f"{file}:{lines[0].number}"
            spans = prose_spans(re.sub(r"[\r\n]", " ", text), place, reading.abbreviations)
            passage = Prose(text, spans, start, wrap=find_wrap(text, spans, (0, len(text))))
            written = [re.sub(r"\s*[\r\n]\s*", " ", sentence) for sentence in passage.texts]
        after = lines[-1].ending + (blank if lines[-1] is body[-1] else "")
        missing = (1 if by_line and not style.spaced else 2) - len(LINE_BREAK.findall(after))
        frame = Frame(before, (start, start + len(text)), after)
        apart = (lines[0].ending or "\n") * missing
        yield Entry(file, lines[0].number, passage, [frame], "", apart, written, heading=heading)
        before = heading = ""


def _paragraphs(lines: Block, is_wrapped: bool) -> list[Block]:
    """Where lines are filled, an indent or a short line ends a paragraph as a blank one does."""
    width = max(len(line.text) for line in lines)
    paragraphs = [lines[:1]]
    for line, below in pairwise(lines):
        is_short = len(f"{line.text} {below.text.split()[0]}") < 0.75 * width
        if not is_wrapped or (is_short and not ends_sentence(line.text)):
            return [lines]
        if is_short or (indent(below.text) > indent(line.text) and len(paragraphs[-1]) > 1):
            paragraphs.append([])
        paragraphs[-1].append(below)
    return paragraphs


def _texts(block: Block) -> list[str]:
    return [line.text for line in block if line.text.strip()]


def _find_style(file: File, prose: bool | None, questions: bool) -> _Style:
    start = lines_of(file.start)[:_MAX_LINES]
    pieces = read_blocks(file, start) if prose else _with_lists(file, start, questions)
    first = list(islice((x for x in pieces if isinstance(x, Exercise) or _texts(x)), SAMPLE))
    blocks = [_texts(piece)[:SAMPLE] for piece in first if not isinstance(piece, Exercise)]
    bodies = [block[_title_lines(block) :] for block in blocks]
    titles = prose is not False and _are_titled(blocks, bodies)
    if titles:
        logger.info("%s: short lines with no full stop are titles; if not, pass --lines", file)
    sample = list(filter(None, bodies)) if titles else blocks
    wrapped = prose is not False and share(_is_wrapped, (x for x in sample if x[1:])) >= 0.5
    if prose:
        wrapped |= share(ends_sentence, (line for block in sample for line in block[:-1])) < 0.5
        wrapped &= any(len(block) > 1 for block in sample)
    elif prose is None:
        # Blocks of several whole lines, with blank lines between them, are a sentence a line.
        in_lines = sum(map(len, sample)) >= 2 * len(sample) > 2
        prose = wrapped or (not in_lines and are_paragraphs(list(chain(*sample))))
        if prose:
            logger.info("%s: read as running prose; if it is not, pass --lines", file)
    return _Style(len(blocks) < len(first), titles, bool(prose), wrapped, len(blocks) > 1)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether the lines were cut to a width, and not at each sentence or paragraph."""
    stripped = [line.strip() for line in lines[:SAMPLE]]
    runs_on = [below[0].islower() and not ends_sentence(x) for x, below in pairwise(stripped)]
    if not runs_on or not (are_full(lines) or share(bool, runs_on) >= 1 / 3):
        return False
    text = " ".join(stripped)[:20_000]
    ends = {end for _, end in sentence_spans(text)}
    if not (ends_sentence(text) or (len(ends) > 1 and any(runs_on))):
        return False
    line_ends = {min(end - 1, len(text)) for end in accumulate(len(x) + 1 for x in stripped)}
    has_border_in_a_line = bool(ends - line_ends)
    if line_ends <= ends:  # By chance, if the lines are of a usual width and are no paragraphs.
        is_usual = 55 <= max(map(len, lines)) <= 120
        return has_border_in_a_line and is_usual and not are_paragraphs(stripped)
    return has_border_in_a_line or (any(runs_on) and text[0].isupper())


def _title_lines(lines: list[str]) -> int:
    """How many lines at a block's top look like a title: short, with no full stop."""
    first, below = lines[0].strip(), "".join(lines[1:2]).lstrip()
    if _UNDERLINE.fullmatch(first) or _UNDERLINE.fullmatch(below):
        return 1 + bool(_UNDERLINE.fullmatch(below))
    short = len(first.split()) <= _TITLE_WORDS and len(first) <= 80 and first[-1] not in ",;"
    # A line that was wrapped is about as long as the next, which may start in lower case.
    wraps = below and (below[0].islower() or (len(first) > 40 and len(first) > 0.7 * len(below)))
    wraps = wraps or (len(lines) > 2 and are_full(lines) and _is_wrapped(lines[1:]))
    return int(short and not (wraps or first[0].islower() or ends_sentence(first)))


def _are_titled(blocks: list[list[str]], bodies: list[list[str]]) -> bool:
    """Whether what looks like titles stands above sentences, which do have full stops."""
    pairs = list(zip(blocks, bodies, strict=True))
    inside = [block != body for block, body in pairs if body]
    apart = any(not above and below for above, below in pairwise(bodies))
    texts = [" ".join(body) for body in bodies if body]
    ended = share(lambda text: ends_sentence(text) or ". " in text, texts) >= 0.9
    return ended and (apart or 2 * sum(inside) >= len(inside))
