"""What `ordo check` finds in one file, and the file's text with the moves made."""

import difflib
import gzip
import os
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from ordo.artifacts.atomic import write_bytes
from ordo.cli.findings import CachedChecker
from ordo.errors import OrdoError
from ordo.reading.cells import ends_sentence, share
from ordo.reading.forms import MARKDOWN, TEXT
from ordo.reading.spans import Span, splice
from ordo.reading.text import File, lines_of
from ordo.sentences.documents.entries import DocumentFile, Entry
from ordo.sentences.orderings.repairs import Finding, moved


class Review:
    """The findings in each paragraph of a file."""

    def __init__(self, documents: DocumentFile, checker: CachedChecker) -> None:
        self.findings: list[dict[str, Any]] = []
        """Each has the keys that `--json` prints."""
        self._documents = documents
        self._text = documents.file.exact if documents.is_exact else ""
        self._lines = lines_of(self._text)
        self._better_orders: dict[int, list[int]] = {}
        for number, entry in enumerate(documents.entries):
            if self._is_prose(entry):
                self._check(number, entry, checker)

    def repaired(self) -> str:
        """Return the file's text with the moves made."""
        entries = self._documents.entries
        if not self._documents.is_exact:
            orders = dict(enumerate(map(_order_as_read, entries))) | self._better_orders
            return self._documents.format(list(orders.values()))
        changes: dict[Span, str] = {}
        for number, order in self._better_orders.items():
            changes |= entries[number].changes(order)
        return splice(self._text, changes)

    def patch(self, name: str) -> str:
        """Return the moves as a unified diff of the file with this name."""
        before = [line.source for line in self._lines]
        after = [line.source for line in lines_of(self.repaired())]
        return "".join(
            line if line.endswith(("\r", "\n")) else f"{line}\n\\ No newline at end of file\n"
            for line in difflib.unified_diff(before, after, name, name)
        )

    def write(self) -> None:
        """Make any moves in the file, in its own encoding, unless it was edited meanwhile."""
        if not self._better_orders:
            return
        file = self._documents.file
        if File.at(file.path).exact != self._text:
            raise OrdoError(f"{file} changed while it was checked, so it is left; check it again")
        if not os.access(file.path, os.W_OK):
            raise OrdoError(f"{file} is read-only, so it is left; see --diff")
        data = self.repaired().encode(file.encoding)
        write_bytes(file.path, gzip.compress(data, mtime=0) if file.is_zipped else data)

    def _is_prose(self, entry: Entry) -> bool:
        """Tell prose from a question, which is shuffled on purpose, and from a list of names."""
        if entry.exercise and entry.exercise.is_question:
            return False
        if self._documents.form not in (MARKDOWN, TEXT) or entry.labels:
            return True
        return share(ends_sentence, entry.written) >= 0.5

    def _check(self, number: int, entry: Entry, checker: CachedChecker) -> None:
        order = _order_as_read(entry)
        for paragraph in entry.holder.paragraphs():
            indices = order[paragraph.start : paragraph.stop]
            sentences = [entry.written[index].strip() for index in indices]
            for finding in checker.check(sentences) if len(sentences) > 1 else []:
                location = self._locate(entry, indices[finding.index])
                self.findings.append(location | _describe(entry, finding, sentences))
                if finding.place is not None:
                    better = moved(indices, finding.index, finding.place)
                    order[paragraph.start : paragraph.stop] = better
                    self._better_orders[number] = order

    def _locate(self, entry: Entry, index: int) -> dict[str, Any]:
        """Locate a sentence. In a file with no lines of text, that is just its record."""
        name = str(entry.file)
        if not self._lines:
            return {"file": name, "line": entry.line, "column": 1, "start": None, "end": None}
        start, end = entry.holder.span(index)
        line = self._lines[bisect_right(self._lines, start, key=lambda line: line.start) - 1]
        column = len(line.text[: start - line.start].removeprefix(entry.file.mark)) + 1
        return {"file": name, "line": line.number, "column": column, "start": start, "end": end}


def _order_as_read(entry: Entry) -> list[int]:
    return list(entry.answer or range(len(entry.written)))


def _describe(entry: Entry, finding: Finding, sentences: Sequence[str]) -> dict[str, Any]:
    if finding.place is None:
        advice = "does not seem to belong here"
    else:
        side = "after" if finding.place > finding.index else "before"
        advice = f"reads better {side} {_quoted(sentences[finding.place])}"
    sentence = sentences[finding.index]
    keys = {**vars(finding), "sentence": sentence, "message": f"{_quoted(sentence)} {advice}"}
    return keys if entry.id is None else keys | {"id": entry.id}


def _quoted(sentence: str) -> str:
    """Quote the start of a sentence, on one line."""
    first, *rest = textwrap.wrap(" ".join(sentence.split()), 50) or [""]
    return f'"{first}..."' if rest else f'"{first}"'
