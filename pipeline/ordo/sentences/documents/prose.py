"""Split running prose into sentences, in the writer's own characters."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, overload

from ordo.errors import OrdoError
from ordo.reading.cells import NOTE, STOP, ends_sentence
from ordo.reading.rows import SAMPLE
from ordo.reading.spans import Span
from ordo.sentences.documents.settings import TooLongError

MAX_PROSE = 200_000
"""Characters in a paragraph. Splitting one can take time that grows with their square."""

_LEADING = (
    "approx|ca|cf|dept|esp|incl|viz|vol|vs|Thm|Eqn|Def|Prop|Alg|Ft|Mt|Mts|Pt|Ste|Rt|Rte"
    "|Ms|Mx|Mme|Mlle|Messrs|Fr|Msgr|Rev|Hon|Gov|Sen|Rep|Pres|Amb|Atty|Asst|Assoc|Supt|Insp|Det"
    "|Adm|Brig|Capt|Cdr|Cmdr|Col|Cpl|Gen|Lt|Lieut|Maj|Pfc|Pvt|Sgt"
)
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
    r"\b[ap]\.m(\.)(?= +(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}[SDM]?T|UTC)\b)",
    r"\b(?i:tabs?|tbl|figs?|eqn?s?|sect?|ch|chap|para|refs?|nos|pp?)(\.)(?= +\d)",
    r"\b[A-Za-z]{1,5}(\.)(?= +\([12]\d{3}[a-z]?\))",
    r"(\.)(?= +\[[^\]\n]{1,40}\],? +[a-z])",
]
# Marks that are not a quotation's. Those that are match first, and have no group.
_STRAY_MARKS = [
    r'(?<![\d\u00bc-\u00be])"[^"]*"|[\d\u00bc-\u00be](")',
    r"(?<!\w)'(?!\d\ds)(?:[^']|(?<=\w)'(?=\w)){1,1000}?(?:[.,!?]'|'[.,])(?!\w)"
    r"|(?<=\w)'(?=\w)|''|(?<![.!?])(')",
    r"(\u2018)(?=\d\ds)",
]
# What follows a full stop and belongs before it. It reads a copy with spaces there.
_NOTES = re.compile(
    rf"{STOP}({NOTE}+)(?:(?!\S)|(?=[\u3040-\u9fff]))"
    r"|(?:[a-z]{4}|\b[a-z]{2,3}|\)|\b[12]\d{3}(?=\.\d+[,\u2013]\d))\."
    r"(\d{1,3}(?:[,\u2013-]\d{1,3})*)(?=\s+[A-Z]|$)"
)
_NUMBER = re.compile(r"(?<!\S)(?:Step )?(\d{1,3})\. +(?=\w)")
_CITES = re.compile(r"\b(?:Fig|Eq|Eqn|Sec|Thm|Def|No|Ch|Tab|Ref|[Vv]ol|[Pp]p?)[.x]$")
_RULES = [re.compile(pattern) for pattern in _DISGUISES + _STRAY_MARKS]


def split_sentences(text: str, place: str = "text", abbreviations: Sequence[str] = ()) -> list[str]:
    """The sentences of `text`, which lose nothing but the spaces between them."""
    return [text[start:end] for start, end in sentence_spans(text, place, abbreviations)]


def sentence_spans(text: str, place: str = "text", abbreviations: Sequence[str] = ()) -> list[Span]:
    from sentencex import segment

    if len(text) > MAX_PROSE:
        raise TooLongError(f"{place}: a paragraph of over {MAX_PROSE:,} characters; split it")
    copy = re.sub(r"[^\S\n]", " ", text)  # It panics at some no-break spaces.
    for word in filter(None, (each.strip().rstrip(".") for each in abbreviations)):
        copy = re.sub(rf"(?<!\w)({re.escape(word)}\.)", _disguise, copy)
    copy = _NOTES.sub(lambda match: _disguise(match, " "), copy)
    for rule in _RULES:
        copy = rule.sub(_disguise, copy)
    starts = []
    for offset, stop in pairwise([0, *_steps(copy), len(copy)]):
        step, end = re.sub(r"^(?:Step )?\d{1,3}(\.)(?= )", _disguise, copy[offset:stop]), 0
        for piece in filter(None, map(str.strip, segment("en", step))):
            start = step.index(piece, end)
            end = start + len(piece)
            starts.append(offset + start)
    return [(a, a + len(text[a:b].rstrip())) for a, b in pairwise([*starts, len(text)])]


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


def _disguise(match: re.Match[str], letter: str = "x") -> str:
    if match.lastindex is None:
        return match[0]
    start, end = (place - match.start() for place in match.span(match.lastindex))
    return match[0][:start] + letter * (end - start) + match[0][end:]


def are_paragraphs(texts: Sequence[str]) -> bool:
    """Whether nearly all hold several sentences."""
    sample = texts[:SAMPLE]
    several = sum(len(split_sentences(text[:5000])) > 1 for text in sample)
    return several >= 0.75 * len(sample) > 0


@overload
def split(
    text: str, abbreviations: Iterable[str] = (), *, offsets: Literal[False] = False
) -> list[str]: ...
@overload
def split(
    text: str, abbreviations: Iterable[str] = (), *, offsets: Literal[True]
) -> list[Span]: ...
def split(
    text: str, abbreviations: Iterable[str] = (), *, offsets: bool = False
) -> list[str] | list[Span]:
    """The sentences of running prose, in its own characters, as `ordo order --prose` finds them.

    No sentence ends at one of the `abbreviations`. With `offsets`, each is a (start, end).
    """
    if not isinstance(text, str):
        raise OrdoError(f"split takes one string, not {type(text).__name__}")
    if re.search("[\ud800-\udfff]", text):
        raise OrdoError("the text has half a character, a lone surrogate; decode it as UTF-8")
    listed = isinstance(abbreviations, Iterable) and not isinstance(abbreviations, str)
    words = list(abbreviations) if listed else []
    if not listed or not all(isinstance(word, str) for word in words):
        raise OrdoError('abbreviations are a list of strings, such as ["Twp."]')
    return sentence_spans(text, "text", words) if offsets else split_sentences(text, "text", words)
