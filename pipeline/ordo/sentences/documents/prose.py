"""Split running prose into sentences, in the writer's own characters."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence
from ordo.reading.rows import SAMPLE

MAX_PROSE = 200_000
"""Characters in a paragraph. Splitting one can take time that grows with their square."""

_LEADING = "approx|ca|cf|dept|esp|incl|viz|vol|vs|Ms|Mx|Thm|Eqn|Def|Prop|Alg"
_MEASURES = "[Tt](?:bsp?|sp|bl?)s?|c|oz|lbs?|pkgs?|qts?|pts?|gal|doz|env|lg|med|sm"

# sentencex reads a copy in which the first group of each match is overwritten with a letter.
_DISGUISES = [
    # Words that it takes for abbreviations, before a capital: "... told me. I", "20 min. Cool".
    rf"(?<!\S)(?!(?:{_LEADING}|{_MEASURES}|al|fig)\.)([a-z]{{2,}}|May)(?=\.\s+[A-Z])",
    r"(?:\d|degrees|\u00b0)( [CF])(?=\.\s+[A-Z])",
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
_NUMBER = re.compile(r"(?<!\S)(?:Step )?(\d{1,3})\. +(?=\w)")
_CITES = re.compile(r"\b(?:Fig|Eq|Eqn|Sec|Thm|Def|No|Ch|Tab|Ref|[Vv]ol|[Pp]p?)[.x]$")
_RULES = [re.compile(pattern) for pattern in _DISGUISES + _STRAY_MARKS]


def split_sentences(text: str, place: str = "text") -> list[str]:
    """The sentences of `text`, which lose nothing but the spaces between them."""
    from sentencex import segment

    if len(text) > MAX_PROSE:
        raise OrdoError(f"{place}: a paragraph of over {MAX_PROSE:,} characters; split it")
    copy = re.sub(r"[^\S\n]", " ", text)  # It panics at some no-break spaces.
    for rule in _RULES:
        copy = rule.sub(_disguise, copy)
    sentences = []
    for offset, stop in pairwise([0, *_steps(copy), len(copy)]):
        step, end = re.sub(r"^(?:Step )?\d{1,3}(\.)(?= )", _disguise, copy[offset:stop]), 0
        for piece in filter(None, map(str.strip, segment("en", step))):
            start = step.index(piece, end)
            end = start + len(piece)
            sentences.append(text[offset + start : offset + end])
    return sentences


def _steps(text: str) -> list[int]:
    """Where numbered steps start: at a number that opens a sentence or a line, and has a neighbour.

    In a list that has no full stops, any number that is the next will do.
    """
    steps: dict[int, int] = {}
    for found in _NUMBER.finditer(text):
        before, number = text[max(found.start() - 20, 0) : found.start()].rstrip(" "), int(found[1])
        opens = not before or before[-1] in ":\n" or ends_sentence(before)
        is_next = number - 1 in steps and not ends_sentence(text)
        if is_next or (opens and not _CITES.search(before)):
            steps.setdefault(number, found.start())
    listed = (at for n, at in steps.items() if not at or n - 1 in steps or n + 1 in steps)
    return sorted(listed)


def _disguise(match: re.Match[str]) -> str:
    if match[1] is None:
        return match[0]
    start, end = (place - match.start() for place in match.span(1))
    return match[0][:start] + "x" * (end - start) + match[0][end:]


def are_paragraphs(texts: Sequence[str]) -> bool:
    """Whether nearly all hold several sentences."""
    sample = texts[:SAMPLE]
    several = sum(len(split_sentences(text[:5000])) > 1 for text in sample)
    return several >= 0.75 * len(sample) > 0


def split(text: str) -> list[str]:
    """The sentences of running prose, in its own characters, as `ordo order --prose` finds them."""
    if not isinstance(text, str):
        raise OrdoError(f"split takes one string, not {type(text).__name__}")
    return split_sentences(text)
