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
from ordo.sentences.documents.entries import DocumentStream, Entry, Frame, fixed_text
from ordo.sentences.documents.exercises.grammar import Exercise, find_exercises
from ordo.sentences.documents.markers import indent
from ordo.sentences.documents.passages import Passage, Prose, are_full, exercise_passage, find_wrap
from ordo.sentences.documents.prose import are_paragraphs, prose_spans, sentence_spans
from ordo.sentences.documents.records.holders import holds_several
from ordo.sentences.documents.settings import MAX_SENTENCES, ReadingSettings

Block = list[Line]
"""Lines of text and the blank one that ends them, or just a blank line."""

_MAX_LINES = 10_000
_TITLE_WORDS = 12
_UNDERLINE = re.compile(r"\s*(?:[-=~*_#] ?){3,}\s*")
_LINE_JOIN = re.compile(r"\s*[\r\n]\s*")
_AWARD = re.compile(r"\s*Title +:.*^Abstract +:", re.DOTALL | re.MULTILINE)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Style:
    """How a file is written, as its first blocks show."""

    has_lists: bool
    has_titles: bool
    is_prose: bool
    is_wrapped: bool
    """Whether a paragraph of prose runs on to a blank line. If not, each line is one."""
    is_spaced: bool
    """Whether it has blank lines between its documents."""


def has_a_document_a_line(file: File) -> bool:
    """Tell whether the lines hold lists of sentences, or sentences between `<eos>` marks."""
    return share(holds_several, filled(file.start.split("\n"))[:SAMPLE]) >= 1 / 3


def read_text(file: File, reading: ReadingSettings, questions: bool) -> DocumentStream:
    """Stream the documents of plain text. Without `questions`, it is no sheet of exercises."""
    if reading.prose is None and _AWARD.match(file.start):
        raise OrdoError(f"{file} looks like an NSF award; pass --form nsf (in params, `form: nsf`)")
    style = _find_style(file, reading.prose, questions)
    return DocumentStream(file, TEXT, _entries(file, style, reading, questions), ".txt", file.mark)


def read_blocks(file: File, lines: Iterable[Line]) -> Iterator[Block]:
    """Group lines into blocks, each of which ends with a blank line or with the file."""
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


def exercise_entry(file: File, exercise: Exercise, reading: ReadingSettings) -> Entry:
    """Make an entry of an exercise, or raise its fault."""
    if exercise.fault:
        raise OrdoError(f"{file}:{exercise.fault}")
    first = next((line for line in exercise.lines if line.text.strip()), exercise.lines[0])
    passage = exercise_passage(exercise)
    if not exercise.items:
        return fixed_text(file, first.number, passage.text)
    return Entry(
        file,
        first.number,
        passage,
        [Frame("", (passage.start, passage.start + len(passage.text)), "")],
        before_copy="\n" if passage.text.endswith("\n") else "\n\n",
        answer=None if reading.answer == "none" else exercise.answer,
        exercise=exercise,
    )


def _entries(
    file: File, style: _Style, reading: ReadingSettings, questions: bool
) -> Iterator[Entry]:
    pieces: Iterator[Exercise | Block]
    needs_blocks = style.is_wrapped or (style.has_titles and style.is_spaced)
    if style.has_lists:
        pieces = _lists_and_blocks(file, file.exact_lines(), questions)
    elif style.is_prose and not needs_blocks:
        pieces = ([line] for line in file.exact_lines())
    else:
        pieces = read_blocks(file, file.exact_lines())
    heading = ""  # A title that stands alone goes to the next document.
    for piece in pieces:
        try:
            if isinstance(piece, Exercise):
                entries = [exercise_entry(file, piece, reading)]
            else:
                entries = list(_block_entries(file, piece, style, reading))
        except OrdoError as error:
            file.bad(error)
            continue
        for entry in entries:
            if entry.is_fixed_text:
                heading = entry.heading or heading
            else:
                entry.heading = entry.heading or heading
                heading = ""
            yield entry


def _lists_and_blocks(
    file: File, lines: Iterable[Line], questions: bool
) -> Iterator[Exercise | Block]:
    """Yield each list, and each block that is in none. Only `questions` may have faults."""
    for piece in find_exercises(chain.from_iterable(read_blocks(file, lines))):
        if questions or not isinstance(piece, Exercise) or (piece.items and not piece.fault):
            yield piece
        else:
            yield from read_blocks(file, piece.lines)


def _block_entries(
    file: File, block: Block, style: _Style, reading: ReadingSettings
) -> Iterator[Entry]:
    """Yield a block's documents. The first has its title, and the last has its blank line."""
    texts = _texts(block)
    title_count = _count_title_lines(texts) if style.has_titles and texts else 0
    heading = texts[0].strip() if title_count and not _UNDERLINE.fullmatch(texts[0]) else ""
    before = "".join(line.source for line in block[:title_count])
    blank = "".join(line.source for line in block[len(texts) :])
    body = block[title_count : len(texts)]
    if not body:
        yield replace(fixed_text(file, block[0].number, before + blank), heading=heading)
        return

    may_be_prose = reading.prose is not False
    is_wrapped = style.is_wrapped or (may_be_prose and _are_wrapped(texts[title_count:]))
    # A line that stands alone has no order as one sentence, so it can only be a paragraph.
    is_prose = style.is_prose or is_wrapped or (may_be_prose and len(body) == 1)
    if is_wrapped:
        groups = _wrapped_paragraphs(body)
    else:
        groups = [[line] for line in body] if is_prose else [body]
    breaks_between = 1 if style.is_prose and not (is_wrapped or style.is_spaced) else 2
    for lines in groups:
        passage = _prose(file, lines, reading) if is_prose else _sentence_a_line(lines)
        written = [_LINE_JOIN.sub(" ", text) for text in passage.texts] if is_prose else []
        after = lines[-1].ending + (blank if lines is groups[-1] else "")
        missing_breaks = breaks_between - len(LINE_BREAK.findall(after))
        yield Entry(
            file,
            lines[0].number,
            passage,
            [Frame(before, (passage.start, passage.start + len(passage.text)), after)],
            before_copy=(lines[0].ending or "\n") * missing_breaks,
            written=written,
            heading=heading,
        )
        before = heading = ""


def _prose(file: File, lines: Block, reading: ReadingSettings) -> Prose:
    text = _source(lines)
    unbroken = re.sub(r"[\r\n]", " ", text)
    spans = prose_spans(unbroken, f"{file}:{lines[0].number}", reading.abbreviations)
    return Prose(text, spans, lines[0].start, wrap=find_wrap(text, spans, (0, len(text))))


def _sentence_a_line(lines: Block) -> Passage:
    start = lines[0].start
    spans = [(line.start - start, line.start - start + len(line.text)) for line in lines]
    return Passage(_source(lines), spans, start, gap=lines[0].ending or "\n")


def _wrapped_paragraphs(lines: Block) -> list[Block]:
    """Cut hard-wrapped lines into paragraphs, after each short line and before each new indent.

    A short line that ends no sentence shows that line lengths mean nothing here, so then the block
    stays whole. An indent under a paragraph's first line is a hanging one, and cuts nothing.
    """
    width = max(len(line.text) for line in lines)
    paragraphs = [lines[:1]]
    for line, below in pairwise(lines):
        is_short = len(f"{line.text} {below.text.split()[0]}") < 0.75 * width
        if is_short and not ends_sentence(line.text):
            return [lines]
        if is_short or (indent(below.text) > indent(line.text) and len(paragraphs[-1]) > 1):
            paragraphs.append([])
        paragraphs[-1].append(below)
    return paragraphs


def _source(lines: Block) -> str:
    return "".join(line.source for line in lines).removesuffix(lines[-1].ending)


def _texts(block: Block) -> list[str]:
    return [line.text for line in block if line.text.strip()]


def _find_style(file: File, prose: bool | None, questions: bool) -> _Style:
    """Tell a file's style from its first blocks. `prose` is what the user said, if anything."""
    lines = lines_of(file.start)[:_MAX_LINES]
    pieces = read_blocks(file, lines) if prose else _lists_and_blocks(file, lines, questions)
    not_blank = (piece for piece in pieces if isinstance(piece, Exercise) or _texts(piece))
    sample = list(islice(not_blank, SAMPLE))
    blocks = [_texts(piece)[:SAMPLE] for piece in sample if not isinstance(piece, Exercise)]
    has_lists = len(blocks) < len(sample)
    is_spaced = len(blocks) > 1
    if prose is False:
        return _Style(has_lists, False, False, False, is_spaced)

    bodies = [block[_count_title_lines(block) :] for block in blocks]
    has_titles = _are_titled(blocks, bodies)
    if has_titles:
        logger.info("%s: short lines with no full stop are titles; if not, pass --lines", file)
        blocks = list(filter(None, bodies))
    longer_blocks = [block for block in blocks if len(block) > 1]
    is_wrapped = share(_are_wrapped, longer_blocks) >= 0.5
    if prose:
        inner_lines = [line for block in longer_blocks for line in block[:-1]]
        is_wrapped |= bool(inner_lines) and share(ends_sentence, inner_lines) < 0.5
        return _Style(has_lists, has_titles, True, is_wrapped, is_spaced)

    # Blocks of several whole lines, with blank lines between them, have a sentence a line.
    texts = list(chain.from_iterable(blocks))
    has_sentence_a_line = len(blocks) > 1 and len(texts) >= 2 * len(blocks)
    is_prose = is_wrapped or (not has_sentence_a_line and are_paragraphs(texts))
    if is_prose:
        logger.info("%s: read as running prose; if it is not, pass --lines", file)
    return _Style(has_lists, has_titles, is_prose, is_wrapped, is_spaced)


def _are_wrapped(lines: Sequence[str]) -> bool:
    """Tell whether the lines were cut to a width, and not at each sentence or paragraph."""
    stripped = [line.strip() for line in lines[:SAMPLE]]
    run_on = [below[0].islower() and not ends_sentence(line) for line, below in pairwise(stripped)]
    if not run_on or not (are_full(lines) or share(bool, run_on) >= 1 / 3):
        return False
    text = " ".join(stripped)[:20_000]
    sentence_ends = {end for _, end in sentence_spans(text)}
    if not (ends_sentence(text) or (len(sentence_ends) > 1 and any(run_on))):
        return False
    line_starts = accumulate(len(line) + 1 for line in stripped)
    line_ends = {min(start - 1, len(text)) for start in line_starts}
    has_border_in_a_line = bool(sentence_ends - line_ends)
    if line_ends <= sentence_ends:
        # Every line ends a sentence. That may be chance, if the lines have a usual width.
        has_usual_width = 55 <= max(map(len, lines)) <= 120
        return has_border_in_a_line and has_usual_width and not are_paragraphs(stripped)
    return has_border_in_a_line or (any(run_on) and text[0].isupper())


def _count_title_lines(lines: list[str]) -> int:
    """Count the lines at a block's top that look like a title: underlined, or short and unended."""
    first = lines[0].strip()
    below = lines[1].lstrip() if len(lines) > 1 else ""
    if _UNDERLINE.fullmatch(below):
        return 2
    if _UNDERLINE.fullmatch(first):
        return 1
    is_short = len(first.split()) <= _TITLE_WORDS and len(first) <= 80
    if not is_short or first[0].islower() or first[-1] in ",;" or ends_sentence(first):
        return 0
    # A line that was wrapped is about as long as the next, which may start in lower case.
    if below and (below[0].islower() or len(first) > max(40, 0.7 * len(below))):
        return 0
    return 0 if len(lines) > 2 and are_full(lines) and _are_wrapped(lines[1:]) else 1


def _are_titled(blocks: list[list[str]], bodies: list[list[str]]) -> bool:
    """Tell whether what looks like titles stands above sentences, which do have full stops.

    `bodies` are the blocks without those lines.
    """
    has_title = [block != body for block, body in zip(blocks, bodies, strict=True) if body]
    has_lone_title = any(not above and below for above, below in pairwise(bodies))
    texts = [" ".join(body) for body in bodies if body]
    have_full_stops = share(lambda text: ends_sentence(text) or ". " in text, texts) >= 0.9
    return have_full_stops and (has_lone_title or 2 * sum(has_title) >= len(has_title))
