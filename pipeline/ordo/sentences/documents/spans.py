"""Where a document's sentences stand in its file, whatever the form."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from ordo.reading.text import File
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.documents.prose import Span


def line_starts(text: str) -> list[int]:
    """The offset of each line, and then the text's length."""
    return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text)), len(text)]


class Locator:
    """Finds sentences in a file's text. In Parquet, it finds none."""

    def __init__(self, documents: DocumentFile) -> None:
        self.documents, self.text, self._end = documents, _text(documents.path), 0

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self.text)[:-1]

    def spans(self, entry: Entry) -> list[Span | None]:
        """Each sentence's span. Ask for every document in turn."""
        if entry.spans:
            return list(entry.spans)
        # In a JSON array, `line` is a record's number, which may be more than the last line.
        line = self._starts[min(entry.line, len(self._starts)) - 1]
        floor = self._end if self.documents.between.startswith(",") else line
        found: list[Span | None] = []
        at = floor
        for sentence in entry.sentences:
            found.append(span := self._find(sentence, at) or self._find(sentence, floor))
            at = span[1] if span else at
        self._end = max((span[1] for span in found if span), default=self._end)
        return found

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column, from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + (line > 1 or self.text[0] != "\ufeff")

    def rewritten(self, spans: Sequence[Sequence[Span | None]], orders: Sequence[list[int]]) -> str:
        """The file with each document in its order. Plain text keeps its wrapping, too."""
        if self.documents.kind == "markdown":
            return self.documents.format(orders)
        moves = [
            (own[place], own[index])
            for own, order in zip(spans, orders, strict=True)
            for place, index in enumerate(order)
            if place != index
        ]
        known = sorted((old, new) for old, new in moves if old and new)
        if not self.text or (moves and (self.documents.kind != "text" or len(known) < len(moves))):
            return self.documents.format(orders)
        parts, done = list[str](), 0
        for (start, end), new in known:
            parts += self.text[done:start], self.text[slice(*new)]
            done = end
        return "".join(parts) + self.text[done:]

    def _find(self, sentence: str, start: int) -> Span | None:
        """As it is, as JSON or CSV would write it, or wrapped."""
        escaped = (json.dumps(sentence, ensure_ascii=each)[1:-1] for each in (False, True))
        forms = dict.fromkeys([sentence, *escaped, sentence.replace('"', '""')])
        pattern = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
        match = re.compile(pattern).search(self.text, start)
        return match.span() if match else None


def _text(file: File) -> str:
    with file.bytes() as stream:
        return "" if stream.read(4) == b"PAR1" else file.exact
