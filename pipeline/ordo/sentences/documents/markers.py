"""The labels and bullets of a list, which no model sees, and orders that are written in labels."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from string import ascii_uppercase

BULLET = r"(?:[-*+\u2022\u2023\u25e6\u2610]|_{2,20}|\( +\))\s+"
"""It matches a bullet, or a blank in which a pupil writes a number."""

MARKER = re.compile(
    rf"""\s*(?:
        (?:\*\*|__)?
        (?P<word>(?i:step\s*|sentence\s*|s)(?=\d))?
        (?P<bracket>[(\[\uff08])?
        (?P<label>\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}})
        (?:
            (?:\*\*|__)?(?:[ \u00a0]?[-.):\]\u2013\u2014]){{1,2}}(?:\*\*|__)?\s+    # A. text
          | (?:\*\*|__)\s+                                                          # **A** text
          | [):\]\u2013\u2014](?=[A-Z"\u201c]) | (?:(?<=\d)\.|[-.](?=.[a-z ]))(?=[A-Z])  # A)Text
          | [\u3001\uff09\uff0e\uff1a]\s*                                           # Full width
        )
      | (?:\*\*|__)?(?P<circled>[\u2460-\u2473\u24b6-\u24e9])[.)]?(?:\*\*|__)?\s*
      | {BULLET}
    )(?=\S)""",
    re.VERBOSE,
)

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = ["x" * tens + unit for tens in range(3) for unit in _UNITS]
_RANK_OF_P = ascii_uppercase.index("P") + 1
"""Exams label sentences from P, to keep A to D for the options."""
_WORD = re.compile(r"[^\W_]+")
_BESIDE_LABELS = re.compile(r"(?i)\b(?:and|then|only|sentences?)\b|\bs(?=\d)")
_NAME = re.compile(
    r"\s*[A-Z]\. (?!(?:The|An|It|Its|He|She|We|You|They|His|Her|Our|My|Their|This|That|These|Those"
    r"|There|Then|So|But|And|Yet|In|On|At|By|As|If|For|To|When|After|Before|However|Finally|First"
    r"|Next|Later|Now|One|Some|Many|Most|All)\b)(?:[A-Z]\. )*[A-Z][\w'-]+"
    r"(?! (?:the|an?|it|them|some|your|up)\b)( (?:\w+ed|is|was|has|had|said|wrote|spoke|came)\b)?"
    r"(?![\w'-])"
)
"""It matches an initial and a surname. Its group is any verb that follows them."""


def label(match: re.Match[str]) -> str:
    """Return a marker's label as a keyboard has it: 1 for a circled 1, and none for a bullet."""
    return unicodedata.normalize("NFKC", match["label"] or match["circled"] or "")


def style(match: re.Match[str]) -> tuple[bool, ...]:
    """Return what the markers of one list have in common, however carelessly it was typed."""
    name = label(match)
    around = match["word"], match["bracket"], match["circled"]
    return name.isdigit(), name.isupper(), name.islower(), *map(bool, around)


def is_first(match: re.Match[str]) -> bool:
    """Tell whether a list can start with this label."""
    return label(match).lower().lstrip("0") in ("1", "a", "i", "p")


def ranks_of(markers: Sequence[re.Match[str]]) -> list[int]:
    """Return each marker's rank: 1 for `1.`, `a)` and `(i)`, and so on. A bullet has 0."""
    labels = [label(match).lower() for match in markers]
    if any(len(name) > 1 for name in labels) and set(labels) <= set(_ROMAN):
        return list(map(_ROMAN.index, labels))
    return list(map(_rank, labels))


def _rank(name: str) -> int:
    if not name:
        return 0
    return int(name) if name.isdigit() else ord(name[0]) - ord("a") + 1


def count_up(markers: Sequence[re.Match[str]]) -> bool:
    """Tell whether the labels are consecutive, in any order."""
    ranks = sorted(ranks_of(markers))
    return ranks == list(range(ranks[0], ranks[0] + len(ranks)))


def are_initials(texts: Sequence[str]) -> bool:
    """Tell whether each marked text opens as `A. Lincoln` does, and some go on with a verb."""
    names = [_NAME.match(text) for text in texts if MARKER.match(text)]
    return len(names) > 1 and all(names) and any(match and match[1] for match in names)


def is_list(texts: Sequence[str]) -> bool:
    """Tell whether the marked texts count up, in any order, or all have one kind of marker."""
    markers = [match for match in map(MARKER.match, texts) if match]
    letter_count = sum(label(match).isalpha() for match in markers)
    if len(markers) < 2 or 0 < letter_count < len(markers) or are_initials(texts):
        return False
    lowest = min(ranks_of(markers))
    are_all_marked = len(markers) == len(texts)
    if letter_count:  # `J. Roe came` is no item.
        is_long_list = are_all_marked and len(texts) > 2
        return count_up(markers) and (lowest in (1, _RANK_OF_P) or is_long_list)
    if are_all_marked:
        return count_up(markers) or lowest <= 1
    return count_up(markers) and lowest == 1


def split_markers(texts: list[str]) -> tuple[list[str], list[str]]:
    """Return each text's marker, and the texts without them. Only a list's items have markers."""
    matches = [MARKER.match(text) for text in texts] if is_list(texts) else [None] * len(texts)
    markers = [match[0] if match else "" for match in matches]
    return markers, [text[len(marker) :] for marker, text in zip(markers, texts, strict=True)]


def labels_of(markers: Sequence[str]) -> list[str]:
    """Return the markers' labels, or none unless each has a label of its own."""
    labels = [label(match) for match in _matches(markers)]
    return labels if len(set(labels) - {""}) == len(markers) else []


def counting_up(markers: Sequence[str]) -> list[str]:
    """Sort the markers by rank. Bullets and repeated labels stay as they are."""
    matches = _matches(markers)
    ranks = ranks_of(matches)
    if len(set(ranks)) < len(ranks):
        return list(markers)
    rising = (matches[index][0] for index in sorted(range(len(ranks)), key=ranks.__getitem__))
    return [next(rising) if marker else "" for marker in markers]


def with_one_more(markers: Sequence[str]) -> list[str]:
    """Return the markers of a list that has grown by an item."""
    rising = counting_up(markers)
    matches = _matches(rising)
    if not matches:
        return [*rising, ""]
    last = matches[-1]
    ranks = ranks_of(matches)
    if len(set(ranks)) < len(ranks) or not label(last):
        return [*rising, last[0]]
    group = "label" if last["label"] else "circled"
    name = last[group]
    if name.isdecimal():
        name = str(ranks[-1] + 1).zfill(len(name))
    elif name.lower() in _ROMAN[:-1] and _ROMAN.index(name.lower()) == ranks[-1]:
        name = _ROMAN[ranks[-1] + 1] if name.islower() else _ROMAN[ranks[-1] + 1].upper()
    elif name not in "zZ":
        name = chr(ord(name[0]) + 1)
    return [*rising, last[0][: last.start(group)] + name + last[0][last.end(group) :]]


def labels_in(text: str, known: Collection[str] = ()) -> list[str]:
    """Cut `CAB`, `c-a-b` or `(C) (A) (B)` into labels, in lower case.

    A word is cut into its characters, unless it is one of the `known` labels, which are in lower
    case, or is capitalised as "Anna" is.
    """
    labels: list[str] = []
    for word in _WORD.findall(_BESIDE_LABELS.sub(" ", unicodedata.normalize("NFKC", text))):
        if word.lower() in known or (word.istitle() and word.isalpha()):
            labels.append(word.lower())
        else:
            labels.extend(list(word.lower()))
    return labels


def read_order(text: str, labels: Sequence[str]) -> list[int] | None:
    """Read `CAB`, `C A B` or `c-a-b` as indices into `labels`, if it gives each of them once."""
    known = {name.lower(): index for index, name in enumerate(labels)}
    given = labels_in(text.lower(), known)
    if not given or len(given) != len(labels) or set(given) != known.keys():
        return None
    return [known[name] for name in given]


def indent(line: str) -> int:
    """Count the columns before a line's text."""
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def _matches(markers: Sequence[str]) -> list[re.Match[str]]:
    """Parse the markers that are not empty. The pattern needs a word after each."""
    return list(filter(None, (MARKER.match(marker + "Xx") for marker in markers)))
