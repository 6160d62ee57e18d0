"""Score files of orders against one gold file, whichever way each of them is written."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from string import ascii_uppercase

from ordo.errors import OrdoError
from ordo.reading.text import File, extension
from ordo.scores import Scores, compared
from ordo.sentences.documents.entries import DocumentFile
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import Reading
from ordo.sentences.evaluation import outside
from ordo.sentences.evaluation.labels import Line, mark, read_orders
from ordo.sentences.evaluation.metrics import summarise, tally
from ordo.sentences.evaluation.score import score_places

_NAME_IT = "--indices-into gold, input or the file that the model read"

logger = logging.getLogger(__name__)


class Marker:
    def __init__(self, gold: Path, reading: Reading, indices: bool, into: str | None) -> None:
        """`indices` means gold positions, unless `into` names another meaning."""
        self._gold, self._reading = File.at(gold), reading
        self._indices, self._into = indices, into
        self.marks_a_class = False
        """Whether some file had several people's answers to a key."""
        told = reading != Reading() or indices or into
        self._key = None if told else read_orders(self._gold)
        if (indices or into) and read_orders(self._gold) and "\t" not in self._gold.start:
            raise OrdoError(f"{self._gold} is a key of labels; answer in those, with no --indices")
        self._entries = [] if self._key else outside.scored_entries(self._documents(self._gold))
        self._shuffled = any(entry.gold != entry.sentences for entry in self._entries)

    def compare(self, predicted: Path, others: Sequence[Path]) -> Scores:
        ours = self._score(File.at(predicted), self._indices)
        theirs = {str(path): self._score(File.at(path), False) for path in others}
        for name, each in theirs.items():
            if len(each.rows) != len(ours.rows):
                raise OrdoError(
                    f"{name} has {len(each.rows):,} answers, and {predicted} has "
                    f"{len(ours.rows):,}; a paired test needs as many in each"
                )
        return compared(ours, theirs, "tau")

    def _score(self, file: File, indices: bool) -> Scores:
        if self._key:
            return self._marked(file, self._key)
        lines = read_orders(file)
        if lines is None and indices and not outside.is_own_json(file):
            lines = outside.index_lines(file)
        if lines is None:
            places = outside.compare_documents(self._documents(file), self._entries)
        elif indices or all(line.labels[0].isdigit() for line in lines):
            places = self._indexed(file, lines)
        else:
            return self._marked(file, self._lettered(file))
        ids = [n if entry.id is None else entry.id for n, entry in enumerate(self._entries, 1)]
        return score_places(places, ids, line=[entry.line for entry in self._entries])

    def _documents(self, file: File) -> DocumentFile:
        reading = self._reading
        if file is not self._gold and outside.is_own_json(file):
            reading = Reading()
        elif len({extension(file.path), extension(self._gold.path)} - {""}) > 1:
            form = reading.form if reading.form in ("prose", "lines") else "auto"
            reading = Reading(form=form, answer=reading.answer, abbreviations=reading.abbreviations)
        documents = read_document_file(file, reading)
        if empty := [str(x.line) for x in documents.records if not (x.written or x.title)]:
            shown = ", ".join(empty[:10]) + ", ..." * (len(empty) > 10)
            logger.warning("%s: no text at lines %s", file, shown)
        return documents

    def _marked(self, file: File, key: Sequence[Line]) -> Scores:
        places, ids, questions = mark(file, key, self._gold)
        self.marks_a_class |= len(questions) > len(set(questions))
        return score_places(places, ids, question=questions)

    def _lettered(self, file: File) -> list[Line]:
        """A key in the documents' own labels or, with none, in letters from A."""
        entries = self._entries
        shown = [x.labels or ascii_uppercase[: len(x.written)] for x in entries]
        # Labels that count up, with no answer, are an exercise's and say nothing of its order.
        known = self._shuffled or any(list(x) != sorted(x) for x in shown)
        if not known or list(map(len, shown)) != [len(x.written) for x in entries]:
            raise OrdoError(
                f"{file} has labels, and {self._gold} gives no order of them; "
                "as GOLD, give a key with a line such as `C A B` for each document"
            )
        return [
            Line(x.line, x.id, [labels[i] for i in x.answer or range(len(labels))])
            for x, labels in zip(entries, shown, strict=True)
        ]

    def _indexed(self, file: File, lines: list[Line]) -> list[list[int]]:
        gold, into = self._entries, self._into

        if into and not any("0" in line.labels for line in lines):  # They count from 1.
            lines = [line._replace(labels=list(map(_less_one, line.labels))) for line in lines]

        def read(indexed: list[list[str]]) -> list[list[int]]:
            return outside.compare_indices(file, lines, gold, indexed)

        if not into and not self._indices:
            raise OrdoError(f"{file} has indices; say what they point into, with {_NAME_IT}")
        if into == "input":
            if not self._shuffled:
                raise OrdoError(
                    f"{self._gold} is in its true order, so it is not a model's shuffled input; "
                    "pass --indices-into FILE, with the file that the model read"
                )
            return read([entry.sentences for entry in gold])
        if into and into != "gold":
            if not Path(into).exists():
                raise OrdoError(f"{into} does not exist; pass {_NAME_IT}")
            shown = outside.matching(self._documents(File.at(Path(into))), gold)
            return read([entry.sentences for entry in shown])
        places = read([entry.gold for entry in gold])
        if not into:
            self._doubt(file, places, read)
        return places

    def _doubt(
        self,
        file: File,
        places: list[list[int]],
        read: Callable[[list[list[str]]], list[list[int]]],
    ) -> None:
        """Indices into a shuffled input, taken for gold positions, score as chance does."""
        said = f"{file} is read as gold positions, which gives tau {_tau(places):.3f}"
        if self._shuffled:
            other = _tau(read([entry.sentences for entry in self._entries]))
            logger.warning(
                f"{said}. As indices into the shuffled {self._gold}, it gives {other:.3f}; "
                "choose with --indices-into gold or --indices-into input"
            )
        elif abs(_tau(places)) < 1 / len(places) ** 0.5 < 0.25:
            logger.warning(
                f"{said}, as chance would. If it has indices into the model's shuffled input, "
                "pass --indices-into FILE, with that input"
            )


def _less_one(word: str) -> str:
    return str(int(word) - 1) if re.fullmatch("[0-9]{1,4}", word) else word


def _tau(places: list[list[int]]) -> float:
    return summarise(tally(places))["tau"]
