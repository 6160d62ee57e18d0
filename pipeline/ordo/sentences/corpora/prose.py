"""Split running prose into sentences, in the writer's own characters."""

import re
from collections.abc import Sequence

from ordo.errors import OrdoError

MAX_PROSE = 200_000
"""Characters in a paragraph. Splitting one can take time that grows with their square."""

# Full stops of Latin, East Asian, Devanagari and Arabic text, and what may close after them.
_END = re.compile("[.!?\u2026\u3002\uff01\uff1f\u0964\u061f][\"')\\]\u2019\u201d\u00bb\u300d]*$")
SAMPLE = 200
"""Guesses about a file look at this many of its first rows, so they hold as it grows."""

_LEADING = "approx|ca|cf|dept|esp|incl|viz|vs|Ms|Mx|Thm|Eqn|Def|Prop|Alg"
_MEASURES = "[Tt](?:bsp?|sp|bl?)s?|c|oz|lbs?|pkgs?|qts?|pts?|gal|doz|env|lg|med|sm"

# sentencex reads a copy in which the first group of each match is overwritten with a letter.
_DISGUISES = [
    # Words that it takes for abbreviations, before a capital: "... told me. I", "20 min. Cool".
    rf"(?<!\S)(?!(?:{_LEADING}|{_MEASURES}|al|fig)\.)([a-z]{{2,}}|May)(?=\. +[A-Z])",
    r"(?:\d|degrees|\u00b0)( [CF])(?=\. +[A-Z])",
    # Full stops that end no sentence: "Ms. Roe", "1 tbsp. oil", "et al. [2011]".
    rf"\b(?:{_LEADING})(\.)(?= )",
    rf"[\d\u00bc-\u00be] ?(?:{_MEASURES})(\.)(?= +[a-z(])",
    r"[\d\u00bc-\u00be] ?[Tt](?:bsp?|sp)s?(\.)(?= )",
    r"\d ?(?:hrs?|mins?|secs?)(\.)(?= +[a-z])",
    r"(\.)(?= +\[[^\]\n]{1,40}\],? +[a-z])",
]
# Marks that are not a quotation's. Those that are match first, and have no group.
_STRAY_MARKS = [
    r'(?<![\d\u00bc-\u00be])"[^"]*"|[\d\u00bc-\u00be](")',
    r"(?<!\w)'(?!\d\ds)(?:[^']|(?<=\w)'(?=\w)){1,1000}?(?:[.,!?]'|'[.,])(?!\w)"
    r"|(?<=\w)'(?=\w)|''|(?<![.!?])(')",
    r"(\u2018)(?=\d\ds)",
]
_RULES = [re.compile(pattern) for pattern in _DISGUISES + _STRAY_MARKS]


def split_sentences(text: str, place: str = "text") -> list[str]:
    """The sentences of `text`, which lose nothing but the spaces between them."""
    from sentencex import segment

    if len(text) > MAX_PROSE:
        raise OrdoError(f"{place}: a paragraph of over {MAX_PROSE:,} characters; split it")
    copy = re.sub(r"[^\S\n]", " ", text)  # It panics at some no-break spaces.
    for rule in _RULES:
        copy = rule.sub(_disguise, copy)
    sentences, end = [], 0
    for piece in filter(None, map(str.strip, segment("en", copy))):
        start = copy.index(piece, end)
        end = start + len(piece)
        sentences.append(text[start:end])
    return sentences


def _disguise(match: re.Match[str]) -> str:
    if match[1] is None:
        return match[0]
    start, end = (place - match.start() for place in match.span(1))
    return match[0][:start] + "x" * (end - start) + match[0][end:]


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
