"""Split running prose into sentences, in the writer's own characters."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, overload

from ordo.errors import OrdoError
from ordo.reading.cells import NOTE, STOP, ends_sentence, filled, share
from ordo.reading.rows import SAMPLE
from ordo.reading.spans import Span
from ordo.sentences.documents.markers import is_list
from ordo.sentences.documents.settings import TooLongError

MAX_PROSE = 200_000
"""The most characters in a paragraph. The time to split one can grow with their square."""

_LEADING = (
    "approx|ca|cf|dept|esp|incl|viz|vol|vs|Thm|Eqn|Def|Prop|Alg|Ft|Mt|Mts|Pt|Ste|Rt|Rte"
    "|Ms|Mx|Mme|Mlle|Messrs|Fr|Msgr|Rev|Hon|Gov|Sen|Rep|Pres|Amb|Atty|Asst|Assoc|Supt|Insp|Det"
    "|Adm|Brig|Capt|Cdr|Cmdr|Col|Cpl|Gen|Lt|Lieut|Maj|Pfc|Pvt|Sgt"
)
"""These abbreviations come before a word that they belong to, so they never end a sentence."""
_MEASURES = "[Tt](?:bsp?|sp|bl?)s?|c|oz|lbs?|pkgs?|qts?|pts?|gal|doz|env|lg|med|sm"

# sentencex reads a copy in which the first group of each match is overwritten with a letter.
_DISGUISES = [
    # Words that it takes for abbreviations, before a capital: "... told me. I", "90 degrees C. We".
    rf"(?<!\S)(?!(?:{_LEADING}|{_MEASURES}|al|fig)\.)([a-z]{{2,}}|May)(?=\.\s+[A-Z])",
    r"(?:\d|degrees|\u00b0)( [CF])(?=\.\s+[A-Z])",
    # Full stops that end no sentence: "Ms. Roe", "1 tbsp. oil", "4 a.m. Tuesday", "tab. 4",
    # "ed. (1998)" and "et al. [4] agree".
    rf"\b(?:{_LEADING})(\.)(?= )",
    rf"[\d\u00bc-\u00be] ?(?:{_MEASURES}|hrs?|mins?|secs?)(\.)(?= +[a-z(])",
    r"\b[ap]\.m(\.)(?= +(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}[SDM]?T|UTC)\b)",
    r"\b(?i:tabs?|tbl|figs?|eqn?s?|sect?|ch|chap|para|refs?|nos|pp?)(\.)(?= +\d)",
    r"\b[A-Za-z]{1,5}(\.)(?= +\([12]\d{3}[a-z]?\))",
    r"(\.)(?= +\[[^\]\n]{1,40}\],? +[a-z])",
    # Inch marks and apostrophes, which open no quotation. A true quotation matches first, and has
    # no group.
    r'(?<![\d\u00bc-\u00be])"[^"]*"|[\d\u00bc-\u00be](")',
    r"(?<!\w)'(?!\d\ds)(?:[^']|(?<=\w)'(?=\w)){1,1000}?(?:[.,!?]'|'[.,])(?!\w)"
    r"|(?<=\w)'(?=\w)|''|(?<![.!?])(')",
    r"(\u2018)(?=\d\ds)",
]
# A footnote after a full stop belongs to the sentence before it. The copy has spaces in its place.
_NOTES = re.compile(
    rf"{STOP}({NOTE}+)(?:(?!\S)|(?=[\u3040-\u9fff]))"
    r"|(?:[a-z]{4}|\b[a-z]{2,3}|\)|\b[12]\d{3}(?=\.\d+[,\u2013]\d))\."
    r"(\d{1,3}(?:[,\u2013-]\d{1,3})*)(?=\s+[A-Z]|$)"
)
_STEP_NUMBER = re.compile(r"(?<!\S)(?:Step )?(\d{1,3})\. +(?=\w)")
_BEFORE_CITED_NUMBER = re.compile(r"\b(?:Fig|Eq|Eqn|Sec|Thm|Def|No|Ch|Tab|Ref|[Vv]ol|[Pp]p?)[.x]$")
_DISGUISE_PATTERNS = list(map(re.compile, _DISGUISES))


def split_sentences(text: str, place: str = "text", abbreviations: Sequence[str] = ()) -> list[str]:
    """Split a text into sentences, and lose nothing but the spaces between them."""
    return [text[start:end] for start, end in sentence_spans(text, place, abbreviations)]


def sentence_spans(text: str, place: str = "text", abbreviations: Sequence[str] = ()) -> list[Span]:
    """Find each sentence of a text. `place` names the text in an error."""
    from sentencex import segment

    if len(text) > MAX_PROSE:
        raise TooLongError(f"{place}: a paragraph of over {MAX_PROSE:,} characters; split it")
    copy = _disguised(text, abbreviations)
    starts = []
    for step_start, step_end in pairwise([0, *_step_starts(copy), len(copy)]):
        step = re.sub(r"^(?:Step )?\d{1,3}(\.)(?= )", _overwrite_group, copy[step_start:step_end])
        position = 0
        for sentence in filled(segment("en", step)):
            position = step.index(sentence, position)
            starts.append(step_start + position)
            position += len(sentence)
    borders = pairwise([*starts, len(text)])
    return [(start, start + len(text[start:end].rstrip())) for start, end in borders]


def prose_spans(text: str, place: str, abbreviations: Sequence[str]) -> list[Span]:
    """Find the sentences of running prose, but for a heading such as `Method:` before steps."""
    spans = sentence_spans(text, place, abbreviations)
    texts = [text[start:end] for start, end in spans]
    return spans[1:] if is_list(texts[1:]) and texts[0].endswith(":") else spans


def are_paragraphs(texts: Sequence[str]) -> bool:
    """Tell whether nearly all of some texts hold several sentences."""
    return share(lambda text: len(sentence_spans(text[:5000])) > 1, texts[:SAMPLE]) >= 0.75


def _disguised(text: str, abbreviations: Sequence[str]) -> str:
    """Make a copy of the same length, in which nothing misleads sentencex."""
    copy = re.sub(r"[^\S\n]", " ", text)  # It panics at some no-break spaces.
    for word in filter(None, (word.strip().rstrip(".") for word in abbreviations)):
        copy = re.sub(rf"(?<!\w)({re.escape(word)}\.)", _overwrite_group, copy)
    copy = _NOTES.sub(lambda match: _overwrite_group(match, " "), copy)
    for pattern in _DISGUISE_PATTERNS:
        copy = pattern.sub(_overwrite_group, copy)
    return copy


def _overwrite_group(match: re.Match[str], character: str = "x") -> str:
    """Return the matched text, with the last group that took part overwritten."""
    if match.lastindex is None:
        return match[0]
    start, end = (offset - match.start() for offset in match.span(match.lastindex))
    return match[0][:start] + character * (end - start) + match[0][end:]


def _step_starts(text: str) -> list[int]:
    """Find the numbers that open a sentence or a line, and count up with another such number.

    In a list that has no full stops, any number that is the next will do.
    """
    starts: dict[int, int] = {}
    for match in _STEP_NUMBER.finditer(text):
        number = int(match[1])
        before = text[max(match.start() - 20, 0) : match.start()].rstrip(" ")
        opens_sentence = not before or before[-1] in ":\n" or ends_sentence(before)
        is_next = number - 1 in starts and not ends_sentence(text)
        if is_next or (opens_sentence and not _BEFORE_CITED_NUMBER.search(before)):
            starts.setdefault(number, match.start())
    return sorted(
        start
        for number, start in starts.items()
        if start == 0 or number - 1 in starts or number + 1 in starts
    )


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
    """Split running prose into sentences, in its own characters, as `ordo order --prose` does.

    No sentence ends at one of the `abbreviations`. With `offsets`, each is a (start, end).
    """
    if not isinstance(text, str):
        raise OrdoError(f"split takes one string, not {type(text).__name__}")
    if re.search("[\ud800-\udfff]", text):
        raise OrdoError("the text has half a character, a lone surrogate; decode it as UTF-8")
    is_iterable = isinstance(abbreviations, Iterable) and not isinstance(abbreviations, str)
    words = list(abbreviations) if is_iterable else []
    if not is_iterable or not all(isinstance(word, str) for word in words):
        raise OrdoError('abbreviations are a list of strings, such as ["Twp."]')
    return sentence_spans(text, "text", words) if offsets else split_sentences(text, "text", words)
