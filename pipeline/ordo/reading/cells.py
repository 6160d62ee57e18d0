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
"""What stays with a sentence after its full stop: a footnote, an emoji or the end of markup."""

LIST_ITEM = re.compile(
    r"""(?s)'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]*(?:[eE][-+]?\d+)?"""
    r"|None|null|nan|NaN|[Tt]rue|[Ff]alse"
)
"""One value of a list that is printed in a cell."""

_END = re.compile(rf"{STOP}{NOTE}*$")
_BRACKETS = re.compile(r"""(?s)\[(.*)\]|array\(\[(.*)\][^\]]*\)|\((['"].*['"],.*)\)""")


def key(name: str) -> str:
    """One spelling for a field's name: `Concept Set`, `concept-set` and `conceptSet` are one."""
    return re.sub(r"[\W_]", "", name.casefold())


def numbered(name: str) -> tuple[str, int | None]:
    """`Sentence 2` gives ("sentence", 2)."""
    stem = key(name).rstrip("0123456789")
    digits = key(name)[len(stem) :][:9]
    return stem, int(digits) if digits else None


def filled(values: Iterable[Any]) -> list[str]:
    """The values that are text and not blank, stripped."""
    return [text for value in values if isinstance(value, str) and (text := value.strip())]


def ends_sentence(text: str) -> bool:
    return bool(_END.search(text.rstrip()[-100:]))


def is_text(cell: str) -> bool:
    """Whether it is more than a name, a number or a word or two."""
    words = len(cell.split(maxsplit=3))
    return words > 3 or (ends_sentence(cell) and (words > 1 or not cell.isascii()))


def share(test: Callable[[Any], object], items: Iterable[Any]) -> float:
    passed = [bool(test(item)) for item in items]
    return sum(passed) / max(len(passed), 1)


def as_list(value: Any, numbers: bool = False) -> list[Any] | None:
    """A list, or the texts of one that JSON, pandas or NumPy wrote into a cell.

    With `numbers`, the list in a cell may hold those too.
    """
    if not isinstance(value, str):
        return value if isinstance(value, list) else None
    brackets = _BRACKETS.fullmatch(value.strip())
    inside = brackets[brackets.lastindex or 0] if brackets else ""
    if not brackets or LIST_ITEM.sub("", inside).strip(", \t\r\n"):
        return None
    # Item by item, as NumPy separates them with spaces, which Python would read as one string.
    try:
        items = [_literal(item) for item in LIST_ITEM.findall(inside)]
        "".join(filled(items)).encode()
    except (ValueError, SyntaxError):
        return None
    return items if numbers or all(isinstance(item, str | None) for item in items) else None


def _literal(source: str) -> Any:
    if source.lower() == "nan":
        return None
    try:
        return json.loads(source)
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(source)
