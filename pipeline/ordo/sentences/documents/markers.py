"""The labels and bullets of a list. They would give its order away, so no model sees them."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

MARKER = re.compile(
    r"\s*(?:\*\*)?(?:(?i:step\s*|sentence\s*|s(?=\d+[.):]))?[(\[]?(\d{1,3})"
    r"(?:(?:[.):\]]| -)(?:\*\*)?\s+|[.)](?=[A-Z])|\u3001)"
    r"|[(\[]?([a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})(?:[.):\]](?:\*\*)?\s+|\)(?=[A-Z]))"
    r"|[-*+\u2022\u2023\u25e6]\s+)(?=\S)"
)

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = ["x" * tens + unit for tens in range(3) for unit in _UNITS]
_EXAM = ascii_uppercase.index("P") + 1
"""Exams label sentences from P, to keep A to D for the options."""
_NAME = re.compile(
    r"\s*[A-Z]\. (?!(?:The|An|It|Its|He|She|We|You|They|His|Her|Our|My|Their|This|That|These|Those"
    r"|There|Then|So|But|And|Yet|In|On|At|By|As|If|For|To|When|After|Before|However|Finally|First"
    r"|Next|Later|Now|One|Some|Many|Most|All)\b)(?:[A-Z]\. )*[A-Z][\w'-]+"
    r"(?! (?:the|an?|it|them|some|your|up)\b)( (?:\w+ed|is|was|has|had|said|wrote|spoke|came)\b)?"
    r"(?![\w'-])"
)


def label(match: re.Match[str]) -> str:
    """Empty for a bullet."""
    return match[1] or match[2] or ""


def numbers(found: Sequence[re.Match[str]]) -> list[int]:
    """From 1 for `1.`, `a)` and `(i)`, and 0 for a bullet."""
    labels = [label(match).lower() for match in found]
    if any(len(match[2] or "") > 1 for match in found) and set(labels) <= set(_ROMAN):
        return list(map(_ROMAN.index, labels))
    return [int(x) if x.isdigit() else ord(x[0]) - 96 if x else 0 for x in labels]


def are_initials(texts: Sequence[str]) -> bool:
    """Whether each opens as `A. Lincoln` does, and some go on as a sentence about a person does."""
    found = [_NAME.match(text) for text in texts if MARKER.match(text)]
    return len(found) > 1 and all(found) and any(match and match[1] for match in found)


def is_list(texts: Sequence[str]) -> bool:
    """Whether the marked ones count up, in any order, or all have one kind of marker."""
    found = [match for match in map(MARKER.match, texts) if match]
    if len(found) < 2 or len({bool(match[2]) for match in found}) > 1 or are_initials(texts):
        return False
    first, *_ = ranks = sorted(numbers(found))
    counted = ranks == list(range(first, first + len(found)))
    if found[0][2]:  # `J. Roe came` is no item.
        return counted and (first in (1, _EXAM) or len(found) == len(texts) > 2)
    return counted and first == 1 if len(found) < len(texts) else counted or first <= 1


def set_aside(texts: list[str]) -> tuple[list[str], list[str]]:
    """Each text's marker, and the texts without them."""
    found = [MARKER.match(text) for text in texts] if is_list(texts) else [None] * len(texts)
    markers = [match[0] if match else "" for match in found]
    return markers, [text[len(marker) :] for marker, text in zip(markers, texts, strict=True)]


def labels_of(markers: Sequence[str]) -> list[str]:
    """Empty unless each sentence has a label of its own."""
    labels = [label(match) for match in _matches(markers)]
    return labels if len(set(labels) - {""}) == len(markers) else []


def counting_up(markers: Sequence[str]) -> list[str]:
    """The marker for each place."""
    found = _matches(markers)
    ranks = numbers(found)
    if len(set(ranks)) < len(ranks):
        return list(markers)
    rising = (match[0] for _, match in sorted(zip(ranks, found, strict=True), key=lambda x: x[0]))
    return [marker and next(rising) for marker in markers]


def with_one_more(markers: Sequence[str]) -> list[str]:
    """The markers of a list that has grown by an item."""
    rising = counting_up(markers)
    if not (found := _matches(rising)):
        return [*rising, ""]
    last, ranks = found[-1], numbers(found)
    name, step = label(last), int(len(set(ranks)) == len(ranks))
    if not last[2]:
        name = name and str(ranks[-1] + step).zfill(len(name))
    elif ranks[-1] != ord(name[0].lower()) - 96 and ranks[-1] + 1 < len(_ROMAN):
        name = _ROMAN[ranks[-1] + 1] if name.islower() else _ROMAN[ranks[-1] + 1].upper()
    elif name not in "zZ":
        name = chr(ord(name[0]) + 1)
    start, end = last.span(last.lastindex) if last.lastindex else (0, 0)
    return [*rising, last[0][:start] + name + last[0][end:]]


def runs_on(line: str, item: str) -> bool:
    """Whether a line is more of the item above it."""
    return (line[0].islower() and not MARKER.match(line)) or _indent(line) > _indent(item) + 1


def _matches(markers: Sequence[str]) -> list[re.Match[str]]:
    return [match for marker in markers if (match := MARKER.match(marker + "X"))]


def _indent(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
