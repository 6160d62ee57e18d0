"""What a single cell looks like: a name, a sentence or a list."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

END_OF_SENTENCE = "<eos>"

# Full stops of Latin, East Asian, Devanagari and Arabic text, and what may close after them.
STOP = "[.!?\u2026\u3002\uff01\uff1f\u0964\u061f][\"')\\]\u2019\u201d\u00bb\u300d]*"
NOTE = (
    r"(?:[*_~\u2020\u2021\u00b9\u00b2\u00b3\u2070-\u207e]|(?<=[\u00b9\u00b2\u00b3\u2070-\u2079]),"
    r"| ?[\u2600-\u27bf\u2b50\U0001f000-\U0001faff\ufe0f\u200d]"
    r"|\[[^\]\n]{1,40}\]|(?<=\])\([^()\s]*\)"
    r"|<(?:sup|ref)\b[^<>]*>[^<>]*(?![^<>])|</\w+>|<br ?/?>)"
)
"""It matches what stays with a sentence after its stop: a footnote, an emoji or a closing tag."""

LIST_ITEM = re.compile(
    r"""(?s)'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]*(?:[eE][-+]?\d+)?"""
    r"|None|null|nan|NaN|[Tt]rue|[Ff]alse"
)
"""It matches one value of a list that is printed in a cell."""

_END = re.compile(rf"{STOP}{NOTE}*$")
_BRACKETS = re.compile(r"""(?s)\[(.*)\]|array\(\[(.*)\][^\]]*\)|\((['"].*['"],.*)\)""")


def key(name: str) -> str:
    """Normalise a field's name, so that `Concept Set`, `concept-set` and `conceptSet` are equal."""
    return re.sub(r"[\W_]", "", name.casefold())


def numbered(name: str) -> tuple[str, int | None]:
    """Split a field's name into its stem and any number: `Sentence 2` gives ("sentence", 2)."""
    stem = key(name).rstrip("0123456789")
    digits = key(name)[len(stem) :][:9]
    return stem, int(digits) if digits else None


def filled(values: Iterable[Any]) -> list[str]:
    """Return the values that are text and not blank, stripped."""
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]


def ends_sentence(text: str) -> bool:
    """Tell whether a text ends with a full stop, or the like, and any closing marks."""
    return bool(_END.search(text.rstrip()[-100:]))


def is_text(cell: str) -> bool:
    """Tell whether a cell holds more than a name, a number or a word or two."""
    word_count = len(cell.split(maxsplit=3))
    return word_count > 3 or (ends_sentence(cell) and (word_count > 1 or not cell.isascii()))


def share(test: Callable[[Any], object], items: Iterable[Any]) -> float:
    """Return the share of the items that pass a test, or 0 if there are none."""
    passed = [bool(test(item)) for item in items]
    return sum(passed) / max(len(passed), 1)


def as_list(value: Any, numbers: bool = False) -> list[Any] | None:
    """Return a list as it is, or parse one that JSON, pandas or NumPy wrote into a cell.

    A list in a cell must hold only texts, unless `numbers` is true. Any other value gives None.
    """
    if not isinstance(value, str):
        return value if isinstance(value, list) else None
    brackets = _BRACKETS.fullmatch(value.strip())
    if not brackets:
        return None
    inside = brackets[brackets.lastindex or 0]
    if LIST_ITEM.sub("", inside).strip(", \t\r\n"):
        return None
    # NumPy separates items with spaces, which Python would read as one string. So parse each alone.
    try:
        items = [_literal(item) for item in LIST_ITEM.findall(inside)]
        "".join(filled(items)).encode()  # It raises if an escape gave half a character.
    except (ValueError, SyntaxError):
        return None
    return items if numbers or all(isinstance(item, str | None) for item in items) else None


def _literal(source: str) -> Any:
    """Parse one value as JSON, or else as Python."""
    if source.lower() == "nan":
        return None
    try:
        return json.loads(source)
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(source)
