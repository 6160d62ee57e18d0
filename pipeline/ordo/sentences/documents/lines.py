"""Documents in plain text: a sentence a line, a list of steps, running prose, or one a line."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, share
from ordo.reading.rows import SAMPLE
from ordo.reading.text import File
from ordo.sentences.documents.entries import Documents, Entry
from ordo.sentences.documents.exercises import find_list
from ordo.sentences.documents.fields import Found, holds_several, in_list, in_prose, in_value
from ordo.sentences.documents.markers import MARKER, label, runs_on
from ordo.sentences.documents.prose import are_paragraphs, split_sentences
from ordo.sentences.documents.settings import MAX_SENTENCES

Block = list[tuple[int, str]]
"""The numbered lines between blank ones."""

_MAX_LINES = 10_000
_TITLE_WORDS = 12
_UNDERLINE = re.compile(r"\s*(?:[-=~*_#] ?){3,}\s*")
_AWARD = re.compile(r"\s*Title +:.*^Abstract +:", re.DOTALL | re.MULTILINE)

logger = logging.getLogger(__name__)


def read_text(file: File, prose: bool | None, abbreviations: Sequence[str] = ()) -> Documents:
    if prose is None and _AWARD.match(file.start):
        raise OrdoError(f"{file} looks like an NSF award; pass --form nsf (in params, `form: nsf`)")
    top = enumerate(file.start.split("\n")[:_MAX_LINES], 1)
    start = islice(read_blocks(file, top, not prose), SAMPLE)
    sample = [[line for _, line in block[:SAMPLE]] for block in start]
    lines = ((number, line) for number, line in file.lines() if line.strip())
    if share(holds_several, chain(*sample)) >= 1 / 3:

        def listed(block: Block) -> Iterator[Entry]:
            for number, line in block:
                yield _line(file, number, in_value(line, f"{file}:{number}", abbreviations))

        return Documents(file, _sound(file, listed, ([pair] for pair in lines)))
    lists = not prose and any(map(find_list, sample))
    sample = [block for block in sample if not (lists and find_list(block))]
    bodies = [block[_title_lines(block) :] for block in sample]
    titles = prose is not False and _are_titled(sample, bodies)
    if titles:
        logger.info("%s: short lines with no full stop are titles; if not, pass --lines", file)
    spaced, sample = len(sample) > 1, list(filter(None, bodies)) if titles else sample
    inner = [line for block in sample for line in block[:-1]]
    wrapped = bool(inner) and share(ends_sentence, inner) < 0.5
    if prose is None and (prose := _is_prose(sample, wrapped)):
        logger.info("%s: read as running prose; if it is not, pass --lines (`form: lines`)", file)
    by_line = prose and not (wrapped or lists or (titles and spaced))

    def read(block: Block) -> Iterator[Entry]:
        if lists and (items := in_list(block)):
            yield _line(file, block[0][0], items)
            return
        count = _title_lines([line for _, line in block]) if titles else 0
        head, body = "".join(line + "\n" for _, line in block[:count]), block[count:]
        if not body:
            yield Entry(file, block[0][0], [], lambda *_: head, title=True)
        elif not prose:
            yield _line(file, body[0][0], _in_lines([line for _, line in body]), head)
        for paragraph in [] if not (body and prose) else [body] if wrapped else [[x] for x in body]:
            number = paragraph[0][0]
            found = in_prose(unwrap(paragraph), f"{file}:{number}", abbreviations)
            yield _line(file, number, found, head * (number == body[0][0]))

    blocks = ([pair] for pair in lines) if by_line else read_blocks(file, file.lines(), lists)
    entries = _sound(file, read, blocks)
    return Documents(file, entries, between="" if by_line and not spaced else "\n", kind="text")


def _sound(
    file: File, read: Callable[[Block], Iterator[Entry]], blocks: Iterable[Block]
) -> Iterator[Entry]:
    for block in blocks:
        try:
            yield from read(block)
        except OrdoError as error:
            file.bad(error)


def read_blocks(
    file: File, lines: Iterable[tuple[int, str]], lists: bool = False
) -> Iterator[Block]:
    """With `lists`, a list is one block with its instruction and options, whatever is blank."""
    blocks = _runs(file, lines, lists)
    if not lists:
        yield from blocks
    held = next(blocks, [])
    for block in blocks:
        if _go_together([x for _, x in held], [x for _, x in block]):
            held += block
        else:
            yield held
            held = block
    if held:
        yield held


def _go_together(above: list[str], below: list[str]) -> bool:
    if not any(map(MARKER.match, [*above, *below])):
        return False
    if (before := find_list(above)) is None:
        instructs = len(above) == 1 and len(split_sentences(above[0][:5000])) == 1
        return instructs and (found := find_list(below)) is not None and found.start == 0
    if len(below) == 1 and not before.options and below[0].rstrip().endswith("?"):
        return True
    if (own := find_list(below)) and own.options:
        return False
    found = find_list([*above, *below])
    return (
        found is not None
        and found.items == before.items
        and any(option.order for option in found.options[len(before.options) :])
    )


def _runs(file: File, lines: Iterable[tuple[int, str]], lists: bool) -> Iterator[Block]:
    """With `lists`, items with a blank line after each are one run."""
    block: Block = []
    loose: set[str] = set()
    for has_text, group in groupby(lines, key=lambda pair: bool(pair[1].strip())):
        if not has_text:
            continue
        run = list(islice(group, _MAX_LINES + 1))
        if len(run) > _MAX_LINES:
            raise OrdoError(
                f"{file}:{run[0][0]}: over {_MAX_LINES:,} lines with no blank one, and a document "
                f"has at most {MAX_SENTENCES} sentences; put a blank line after each document"
            )
        marker = (
            lists and all(runs_on(x, run[0][1]) for _, x in run[1:]) and MARKER.match(run[0][1])
        )
        if block and not (loose and marker and label(marker) not in loose - {""}):
            yield block
            block, loose = [], set()
        block += run
        loose.update([label(marker)] if marker else [])
        if not loose:
            yield block
            block = []
    if block:
        yield block


def unwrap(block: Block) -> str:
    return " ".join(line.strip() for _, line in block)


def _is_prose(blocks: list[list[str]], wrapped: bool) -> bool:
    later = [line for lines in blocks for line in lines[1:]]
    if wrapped:
        # Wrapping starts lines inside sentences. Headings or steps with no full stop don't.
        return (
            share(lambda line: line.lstrip()[0].islower(), later) >= 1 / 3
            and share(ends_sentence, [lines[-1] for lines in blocks]) >= 0.5
            and are_paragraphs([" ".join(lines) for lines in blocks])
        )
    # Blocks of several whole lines, with blank lines between them, are a sentence a line.
    return not len(later) >= len(blocks) > 1 and are_paragraphs(list(chain(*blocks)))


def _title_lines(lines: list[str]) -> int:
    """How many lines at a block's top look like a title: short, with no full stop."""
    first, below = lines[0].strip(), "".join(lines[1:2]).lstrip()
    if _UNDERLINE.fullmatch(first) or _UNDERLINE.fullmatch(below):
        return 1 + bool(_UNDERLINE.fullmatch(below))
    short = len(first.split()) <= _TITLE_WORDS and len(first) <= 80 and first[-1] not in ",;"
    # A line that was wrapped is about as long as the next, which may start in lower case.
    wraps = below and (below[0].islower() or (len(first) > 40 and len(first) > 0.7 * len(below)))
    return int(short and not (wraps or first[0].islower() or ends_sentence(first)))


def _are_titled(blocks: list[list[str]], bodies: list[list[str]]) -> bool:
    """Whether what looks like titles stands above sentences, which do have full stops."""
    pairs = list(zip(blocks, bodies, strict=True))
    inside = [block != body for block, body in pairs if body]
    apart = any(not above and below for above, below in pairwise(bodies))
    texts = [" ".join(body) for body in bodies if body]
    ended = share(lambda text: ends_sentence(text) or ". " in text, texts) >= 0.9
    return ended and (apart or 2 * sum(inside) >= len(inside))


def _in_lines(lines: list[str]) -> Found:
    return Found(lines, lambda new, _: "\n".join(new))


def _line(file: File, number: int, found: Found, head: str = "") -> Entry:
    def write(new: list[str], order: Sequence[int], _: int) -> str:
        return head + found.put(new, order) + "\n"

    return Entry(file, number, found.sentences, write, options=found.options)
