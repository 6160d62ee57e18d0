"""Plain text: a sentence a line, running prose, or `<eos>` between sentences."""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby

from ordo.reading.text import Readable, read_lines
from ordo.sentences.corpora.entries import DocumentFile, Entry
from ordo.sentences.corpora.forms.fields import in_marked, in_prose, in_slots, to_entry
from ordo.sentences.corpora.prose import SAMPLE, are_paragraphs, share_ending

Block = list[tuple[int, str]]
"""Numbered lines with no blank one among them."""

logger = logging.getLogger(__name__)


def read_blocks(path: Readable) -> Iterator[Block]:
    for filled, group in groupby(read_lines(path), key=lambda pair: bool(pair[1].strip())):
        if filled:
            yield list(group)


def read_marked(path: Readable) -> DocumentFile:
    lines = (pair for block in read_blocks(path) for pair in block)
    return DocumentFile(path, [to_entry(n, in_marked(line), _line) for n, line in lines])


def read_text(path: Readable, prose: bool | None) -> DocumentFile:
    """A document a block or, in prose whose paragraphs are not wrapped, a document a line."""
    blocks = list(read_blocks(path))
    sample = [[line for _, line in block[:SAMPLE]] for block in blocks[:SAMPLE]]
    inner = [line for lines in sample for line in lines[:-1]]
    wrapped = bool(inner) and share_ending(inner) < 0.5
    if prose is None and (prose := _is_prose(sample, wrapped)):
        logger.info("%s: read as running prose, a paragraph a document", path)
    if not prose:
        return DocumentFile(path, list(map(_sentence_lines, blocks)), between="\n")
    between = "\n" if wrapped or len(blocks) > 1 else ""
    paragraphs = blocks if wrapped else [[pair] for block in blocks for pair in block]
    return DocumentFile(path, [_paragraph(path, each) for each in paragraphs], between=between)


def _is_prose(blocks: list[list[str]], wrapped: bool) -> bool:
    later = [line for lines in blocks for line in lines[1:]]
    if wrapped:
        # Wrapping starts lines inside sentences. Headings or steps with no full stop don't.
        return (
            sum(line.lstrip()[0].islower() for line in later) >= len(later) / 3
            and share_ending([lines[-1] for lines in blocks]) >= 0.5
            and are_paragraphs([" ".join(lines) for lines in blocks])
        )
    # Blocks of several whole lines, with blank lines between them, are a sentence a line.
    if len(later) >= len(blocks) > 1:
        return False
    return are_paragraphs([line for lines in blocks for line in lines])


def _sentence_lines(block: Block) -> Entry:
    found = in_slots([line for _, line in block], range(len(block)), "")
    return to_entry(block[0][0], found, _lines)


def _paragraph(path: Readable, block: Block) -> Entry:
    number = block[0][0]
    return to_entry(number, in_prose(unwrap(block), f"{path}:{number}"), _line)


def unwrap(block: Block) -> str:
    return " ".join(line.strip() for _, line in block)


def _line(text: str) -> str:
    return text + "\n"


def _lines(texts: Sequence[str]) -> str:
    return "".join(map(_line, texts))
