"""Running prose: telling it from single sentences, and splitting it."""

import re
from collections.abc import Sequence

from ordo.errors import OrdoError

MAX_PROSE = 200_000
"""Characters in a paragraph. Splitting one can take time that grows with their square."""

# Full stops of Latin, East Asian, Devanagari and Arabic text, and what may close after them.
_END = re.compile("[.!?\u2026\u3002\uff01\uff1f\u0964\u061f][\"')\\]\u2019\u201d\u00bb\u300d]*$")

SAMPLE = 200
"""Guesses about a file look at this many of its first rows, so they hold as it grows."""


def split_sentences(text: str, place: str = "text") -> list[str]:
    """The sentences of `text`, which lose nothing but the spaces between them."""
    from sentencex import segment

    if len(text) > MAX_PROSE:
        raise OrdoError(f"{place}: a paragraph of over {MAX_PROSE:,} characters; split it")
    # sentencex panics at some no-break spaces, so it reads a copy that has plain ones.
    plain = re.sub(r"[^\S\n]", " ", text)
    sentences, end = [], 0
    for piece in filter(None, map(str.strip, segment("en", plain))):
        start = plain.index(piece, end)
        end = start + len(piece)
        sentences.append(text[start:end])
    return sentences


def ends_sentence(text: str) -> bool:
    return bool(_END.search(text.rstrip()[-8:]))


def share_ending(texts: Sequence[str]) -> float:
    """The share of `texts` that end as a sentence does."""
    return sum(map(ends_sentence, texts)) / max(len(texts), 1)


def are_paragraphs(texts: Sequence[str]) -> bool:
    """Whether nearly all hold several sentences."""
    sample = texts[:SAMPLE]
    several = sum(len(split_sentences(text[:5000])) > 1 for text in sample)
    return several >= 0.75 * len(sample) > 0
