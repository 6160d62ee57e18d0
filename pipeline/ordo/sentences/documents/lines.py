"""Documents in plain text: a sentence a line, a list of steps, running prose, or one a line."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, share
from ordo.reading.rows import SAMPLE
from ordo.reading.text import File
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.documents.fields import Found, holds_several, in_prose, in_value
from ordo.sentences.documents.markers import MARKER, list_items, marker_number, runs_on
from ordo.sentences.documents.prose import are_paragraphs
from ordo.sentences.documents.settings import MAX_SENTENCES

Block = list[tuple[int, str]]
"""The numbered lines between blank ones."""

_MAX_LINES = 10_000
_AWARD = re.compile(r"\s*Title +:.*^Abstract +:", re.DOTALL | re.MULTILINE)

logger = logging.getLogger(__name__)


def read_text(file: File, prose: bool | None) -> DocumentFile:
    if prose is None and _AWARD.match(file.start):
        raise OrdoError(f"{file} looks like an NSF award; pass --form nsf (in params, `form: nsf`)")
    top = enumerate(file.start.split("\n")[:_MAX_LINES], 1)
    start = islice(read_blocks(file, top, not prose), SAMPLE)
    sample = [[line for _, line in block[:SAMPLE]] for block in start]
    lines = ((number, line) for number, line in file.lines() if line.strip())
    if share(holds_several, chain(*sample)) >= 1 / 3:
        return DocumentFile(file, [_line(file, n, in_value(x, f"{file}:{n}")) for n, x in lines])
    lists = not prose and any(map(list_items, sample))
    sample = [block for block in sample if not (lists and list_items(block))]
    inner = [line for block in sample for line in block[:-1]]
    wrapped = bool(inner) and share(ends_sentence, inner) < 0.5
    if prose is None and (prose := _is_prose(sample, wrapped)):
        logger.info("%s: read as running prose; if it is not, pass --lines (`form: lines`)", file)
    by_line = prose and not wrapped and not lists
    entries = []
    for block in ([pair] for pair in lines) if by_line else read_blocks(file, file.lines(), lists):
        number, texts = block[0][0], [line for _, line in block]
        if not prose or (lists and list_items(texts)):
            gap = "\n\n" if block[-1][0] >= number + len(block) else "\n"
            entries.append(_line(file, number, _in_lines(texts, gap)))
            continue
        for paragraph in [block] if wrapped else [[pair] for pair in block]:
            number = paragraph[0][0]
            entries.append(_line(file, number, in_prose(unwrap(paragraph), f"{file}:{number}")))
    return DocumentFile(file, entries, between="" if by_line and len(sample) == 1 else "\n")


def read_blocks(
    file: File, lines: Iterable[tuple[int, str]], lists: bool = False
) -> Iterator[Block]:
    """With `lists`, one that has a blank line after each of its items is one block."""
    block: Block = []
    loose: set[int] = set()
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
        if block and not (loose and marker and marker_number(marker) not in loose - {0}):
            yield block
            block, loose = [], set()
        block += run
        loose.update([marker_number(marker)] if marker else [])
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


def _in_lines(lines: list[str], gap: str) -> Found:
    heading: Sequence[str]
    heading, items = list_items(lines) or ([], lines)
    return Found(items, lambda new: gap.join([*heading, *new]))


def _line(file: File, number: int, found: Found) -> Entry:
    return Entry(file, number, found.sentences, lambda new, _: found.put(new) + "\n")
