"""Sort a class's lines into papers: who wrote which answer to which question."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from ordo.errors import OrdoError
from ordo.reading.pairing import pair_by_id
from ordo.reading.text import File
from ordo.sentences.documents.markers import labels_in
from ordo.sentences.evaluation.keys import NUMBER_WORD, Question, question_name
from ordo.sentences.evaluation.responses import Response, named_labels, read_responses

_NUMBER = re.compile(rf"(?<![\w(\[]){NUMBER_WORD}(\d+)(?:[.):](?!\S)|[):])")
_NUMBER_AMONG_LETTERS = re.compile(rf"(?<!\w){NUMBER_WORD}(\d+)")
_BETWEEN_ANSWERS = (r"\t", r"[;|/]", ",", r"\s+")
_AFTER_NAME = re.compile(r" *[:=\t,;] *|[.)]? +(?:[-\u2013] +)?|$")
_LONGEST_NAME = 60

logger = logging.getLogger(__name__)


@dataclass
class Paper:
    """One person's answers."""

    person: object
    line: int
    answers: dict[int, tuple[int, str]] = field(default_factory=dict)
    """The line and the text of each answer, by its question's index in the key."""

    @property
    def turn(self) -> int:
        """The index of the question that an answer with no number is for."""
        return next(reversed(self.answers), -1) + 1


class _Reading(NamedTuple):
    """One way to read a line."""

    person: object
    answers: dict[int, str]


def read_papers(file: File, key: Sequence[Question]) -> list[Paper]:
    """Read each person's answers, which may be on one line or on several."""
    sorter = _Sorter(key)
    for response in _less_document_ids(list(read_responses(file)), key, file):
        sorter.add(response)
    for paper in sorter.papers:
        if paper.person is None and len(paper.answers) < len(key) and not sorter.has_numbers:
            raise OrdoError(
                f"{file} lacks the answer to {key[paper.turn].place}; add it, or put each "
                "question's number before its answer"
            )
    titles = [paper for paper in sorter.papers if not paper.answers]
    for title in titles:
        logger.warning("%s:%d: no answers, so the line is passed over", file, title.line)
    return [paper for paper in sorter.papers if paper.answers]


def _less_document_ids(
    responses: list[Response], key: Sequence[Question], file: File
) -> list[Response]:
    """Where each question has one line under a name of its own, the names are not people's."""
    lines = [named_labels(response.text) for response in responses]
    ids = [
        name if response.id is None else response.id
        for response, (name, _) in zip(responses, lines, strict=True)
    ]
    one_each = all(labels and len(set(labels)) == len(labels) for _, labels in lines)
    if not (one_each and 1 < len(key) == len(ids) == len(set(map(str, ids)))):
        return responses
    if any(response.person for response in responses):
        return responses
    order = pair_by_id([question_name(name) for name in ids], [each.name for each in key], file)
    return [Response(responses[index].line, " ".join(lines[index][1])) for index in order]


class _Sorter:
    def __init__(self, key: Sequence[Question]) -> None:
        self.papers: list[Paper] = []
        self.has_numbers = False
        self._key = key
        self._by_person: dict[object, Paper] = {}
        self._current: Paper | None = None
        self._labels = {label for question in key for label in question.labels}
        self._indices = {question.name or str(n + 1): n for n, question in enumerate(key)}
        is_lettered = not any(label[-1].isdigit() for label in self._labels)
        has_options = any(name.isdigit() for question in key for name in question.options)
        self._number = _NUMBER_AMONG_LETTERS if is_lettered and not has_options else _NUMBER

    def add(self, response: Response) -> None:
        """Take the reading of a line that gives the most sound answers, or else the likeliest."""
        person, answers = max(self._readings(response), key=self._count_sound)
        paper = self._current if person is None else self._by_person.get(person)
        if paper is None or not paper.answers.keys().isdisjoint(answers):
            paper = self._by_person[person] = Paper(person, response.line)
            self.papers.append(paper)
        paper.answers |= {index: (response.line, text) for index, text in answers.items()}
        self._current = paper

    def _count_sound(self, reading: _Reading) -> int:
        return sum(self._key[i].read(text) is not None for i, text in reading.answers.items())

    def _readings(self, response: Response) -> Iterator[_Reading]:
        question = self._indices.get(question_name(response.id) or "")
        if question is not None and (len(self._key) > 1 or response.person):
            self.has_numbers = True
            yield _Reading(response.person, {question: response.text})
        elif response.person is not None or response.id is not None:
            person = response.person or response.id
            yield _Reading(person, self._answers(response.text, person) or {0: ""})
        else:
            for name, rest in self._cuts(response.text):
                if name in self._indices and len(self._key) > 1:
                    yield _Reading(None, {self._indices[name]: rest})
                yield _Reading(name, self._answers(rest, name))

    def _cuts(self, text: str) -> list[tuple[str | None, str]]:
        """List the ways to cut a name off a line, the likeliest first."""
        cuts: list[tuple[int, str | None, str]] = [(2, None, text)]
        for end in _AFTER_NAME.finditer(text, 1):
            name = text[: end.start()].strip(' "*')
            is_marked = bool(end[0].strip(" "))
            if end.start() > _LONGEST_NAME or not name:
                break
            last_word = name.split()[-1]
            is_labels = self._labels.issuperset(labels_in(last_word, self._labels))
            if ":" in end[0] and not self._number.fullmatch(name + ":"):
                cuts.append((0, name, text[end.end() :]))
            elif not is_labels and not self._number.match(last_word + end[0]):
                cuts.append((1, name, text[end.end() :]))
            elif (len(last_word) > 1 and last_word.isalpha()) or (is_marked and name.isdigit()):
                cuts.append((3, name, text[end.end() :]))
            if ":" in end[0] or (is_labels and not is_marked):
                break
        # Of names that cannot be labels, the longest: `Cy Lee`, and not `Cy`.
        cuts.sort(key=lambda cut: (cut[0], -len(cut[1] or "")))
        return [(name, rest) for _, name, rest in cuts]

    def _answers(self, text: str, person: object) -> dict[int, str]:
        """Cut a line's answers apart, and find the question of each."""
        before, *numbered = self._number.split(text)
        if numbered and not before.strip() and self._indices.keys() >= set(numbered[::2]):
            self.has_numbers = True
            return dict(
                zip(map(self._indices.__getitem__, numbered[::2]), numbered[1::2], strict=True)
            )
        if not text.strip():
            return {}
        paper = self._current if person is None else self._by_person.get(person)
        turn = paper.turn % len(self._key) if paper else 0
        ways = [[text], *(re.split(mark, text.rstrip()) for mark in _BETWEEN_ANSWERS)]
        labels = labels_in(text.lower(), self._labels)
        ends = [0, *accumulate(len(each.labels) for each in self._key[turn : turn + len(labels)])]
        if len(labels) > ends[1] + 1 and len(labels) <= ends[-1]:
            ways.append([" ".join(labels[a:b]) for a, b in pairwise(ends) if a < len(labels)])
        left = len(self._key) - turn
        readings = [_Reading(None, dict(enumerate(way, turn))) for way in ways if len(way) <= left]
        return max(readings, key=self._count_sound).answers
