"""Where things stand in a file's text, and how to change them and leave all the rest."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from ordo.reading.cells import LIST_ITEM, as_list

Span = tuple[int, int]
"""The offsets of a first character, and of the one after the last."""

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_NOT_FINITE = {"NaN": "null", "Infinity": "1e999"}
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def splice(text: str, changes: Mapping[Span, str]) -> str:
    """Replace each of some spans, which don't overlap."""
    pieces = []
    position = 0
    for (start, end), replacement in sorted(changes.items()):
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]


def to_json(data: Any, ensure_ascii: bool = False) -> str:
    """Write JSON that a strict parser reads: NaN is null, and infinity is a number too large."""
    text = json.dumps(data, ensure_ascii=ensure_ascii, default=str)
    return re.sub(f"{_STRING}|NaN|Infinity", lambda word: _NOT_FINITE.get(word[0], word[0]), text)


class Syntax:
    """How a form spells its values. Plain text, which this is, spells a string as itself."""

    separator = ""
    """What goes before a part that is added to a row or a list."""

    def split(self, source: str) -> list[Span]:
        """Find the cells of a row, or the values of a list or an object."""
        return [(0, len(source))]

    def spell(self, data: Any, like: str) -> str:
        """Write a value in the style of another's source."""
        return str(data)

    def offset(self, source: str, index: int) -> int:
        """Find where a string's source spells the character with this index."""
        return index


class Json(Syntax):
    """How JSON spells its values."""

    separator = ", "
    _CHARACTER = re.compile(r"(?s)\\u[dD][89abAB]..\\u....|\\u....|\\x..|\\U.{8}|\\?.")

    def split(self, source: str) -> list[Span]:
        spans = []
        start = _next_value(source, 1)
        while source[start] not in "]}":
            end = _DECODER.raw_decode(source, start)[1]
            spans.append((start, end))
            start = _next_value(source, end)
        if source.startswith("["):
            return spans
        # As in the parser, a key that comes twice has its first place and its last value.
        names = (json.loads(source[start:end]) for start, end in spans[::2])
        return list(dict(zip(names, spans[1::2], strict=True)).values())

    def spell(self, data: Any, like: str) -> str:
        return to_json(data, ensure_ascii=like.isascii() and "\\u" in like)

    def offset(self, source: str, index: int) -> int:
        return next(islice(self._CHARACTER.finditer(source, 1), index, None)).start()


class _PrintedList(Json):
    """A list as JSON, Python or NumPy prints it into a cell."""

    def split(self, source: str) -> list[Span]:
        end = source.rfind("]") if source.lstrip().startswith("array") else len(source)
        return [item.span() for item in LIST_ITEM.finditer(source, 0, end)]


def _next_value(source: str, start: int) -> int:
    """Return the first offset from `start` that is past any spaces, commas and colons."""
    gap = _BETWEEN.match(source, start)
    return gap.end() if gap else start


@dataclass(frozen=True)
class Value:
    """A row, a list, an object or a cell, with the text that spells it."""

    data: Any
    source: str
    start: int
    """The source's offset in the file or, for a list that is printed in a cell, in `cell.data`."""
    syntax: Syntax
    cell: "Value | None" = None
    """The cell that it is printed in, if it is such a list or one of its items."""

    @cached_property
    def items(self) -> list[Any]:
        """The data of its cells, items or fields."""
        return list(self.data.values()) if isinstance(self.data, dict) else self.data

    @cached_property
    def parts(self) -> list["Value"]:
        """Its items as values. A row that ends early has fewer parts than items."""
        spans = self.syntax.split(self.source) if self.data else []
        return [
            Value(item, self.source[start:end], self.start + start, self.syntax, self.cell)
            for item, (start, end) in zip(self.items or (), spans, strict=False)
        ]

    def part(self, index: int) -> "Value":
        """Return one of its parts, or an empty value past the end of a short row."""
        return self.parts[index] if index < len(self.parts) else Value("", "", 0, self.syntax)

    @cached_property
    def listed(self) -> "Value | None":
        """The list that it is, or that is printed in it."""
        if not isinstance(self.data, str):
            return self if isinstance(self.data, list) else None
        items = as_list(self.data, numbers=True)
        return None if items is None else Value(items, self.data, 0, _PrintedList(), self)

    def spell(self, data: Any) -> str:
        """Write the source of other data in this one's style."""
        return self.source if data == self.data else self.syntax.spell(data, self.source)

    def with_parts(self, sources: Mapping[int, str]) -> str:
        """Write its source with some parts replaced. Those past the last part are added."""
        changed = {
            index: source for index, source in sources.items() if source != self.part(index).source
        }
        added_indices = range(len(self.parts), max(changed, default=-1) + 1)
        changes = {}
        for index, part in enumerate(self.parts):
            texts = [changed.get(index, part.source)]
            if part is self.parts[-1]:
                texts += [changed.get(added, "") for added in added_indices]
            start = part.start - self.start
            changes[start, start + len(part.source)] = self.syntax.separator.join(texts)
        source = splice(self.source, changes)
        if self.cell and self.cell.data == self.source:  # It is the whole list in that cell.
            return self.cell.spell(source)
        return source

    def locate(self, index: int) -> int:
        """Find the offset in the file of a string's character."""
        offset = self.start + self.syntax.offset(self.source, index)
        return self.cell.locate(offset) if self.cell else offset
