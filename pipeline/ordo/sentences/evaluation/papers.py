"""Sort a class's lines into papers: who wrote which answer to which question."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from itertools import accumulate, pairwise
from typing import NamedTuple

from ordo.errors import OrdoError
from ordo.reading.pairing import pair_by_id
from ordo.reading.text import File
from ordo.sentences.documents.markers import labels_in
from ordo.sentences.evaluation.keys import NUMBER_WORD, Question, question_name
from ordo.sentences.evaluation.responses import Response, named_labels, read_responses

_NUMBER = re.compile(rf"(?<![\w(\[]){NUMBER_WORD}(\d+)(?:[.):](?!\S)|[):])")
_NUMBER_AMONG_LETTERS = re.compile(rf"(?<!\w){NUMBER_WORD}(\d+)[-.):=]?")
_BETWEEN_ANSWERS = (r"\t", r"[;|/]", ",", r"\s+")
_AFTER_NAME = re.compile(r" *[:=\t,;] *|[.)]? +(?:[-\u2013] +)?|$")
_NUMBERED_PUPIL = re.compile(r"(?!Question|Exercise)([A-Z][a-z]+ \d+) *[\t,;] *")
_ONE_LABEL = re.compile(r"\W*\w\W*")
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


class _Likelihood(IntEnum):
    """The grounds for taking the start of a line for a name, the strongest first."""

    BEFORE_COLON = auto()
    NOT_LABELS = auto()
    NO_NAME = auto()
    MAY_BE_LABELS = auto()


class _Interpretation(NamedTuple):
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
    papers: list[Paper] = []
    for paper in sorter.papers:
        is_title = not papers and not any(
            sorter.is_attempt(text) for _, text in paper.answers.values()
        )
        if paper.answers and not is_title:
            papers.append(paper)
        else:
            logger.warning("%s:%d: no answers, so the line is passed over", file, paper.line)
    return papers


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
    order = pair_by_id(
        [question_name(name) for name in ids], [question.name for question in key], file
    )
    return [Response(responses[index].line, " ".join(lines[index][1])) for index in order]


class _Sorter:
    """It gives each line's answers to a person and to questions, with the key as its guide."""

    def __init__(self, key: Sequence[Question]) -> None:
        self.papers: list[Paper] = []
        self.has_numbers = False
        self._key = key
        self._by_person: dict[object, Paper] = {}
        self._current: Paper | None = None
        self._labels = {
            label for question in key for label in (*question.labels, *question.options)
        }
        self._indices: dict[str, list[int]] = {}
        for index, question in enumerate(key):
            self._indices.setdefault(question.name or str(index + 1), []).append(index)
        is_lettered = not any(label[-1].isdigit() for label in self._labels)
        self._number = _NUMBER_AMONG_LETTERS if is_lettered else _NUMBER

    def add(self, response: Response) -> None:
        """Take the reading of a line that gives the most sound answers, or else the likeliest."""
        person, answers = max(self._readings(response), key=self._count_sound)
        paper = self._current if person is None else self._by_person.get(person)
        if paper is None or not paper.answers.keys().isdisjoint(answers):
            paper = self._by_person[person] = Paper(person, response.line)
            self.papers.append(paper)
        paper.answers |= {index: (response.line, text) for index, text in answers.items()}
        self._current = paper

    def is_attempt(self, text: str) -> bool:
        """Tell an answer, however wrong, from words: most of its characters are labels."""
        given = labels_in(text, self._labels)
        return 2 * sum(label in self._labels for label in given) > len(given)

    def _count_sound(self, reading: _Interpretation) -> int:
        return sum(self._key[i].read(text) is not None for i, text in reading.answers.items())

    def _readings(self, response: Response) -> Iterator[_Interpretation]:
        """Yield the ways to read a line, the likeliest first."""
        number = question_name(response.id) or ""
        if number in self._indices and (len(self._key) > 1 or response.person):
            yield _Interpretation(
                response.person, self._numbered([number, response.text], response.person)
            )
        elif response.person is not None or response.id is not None:
            person = response.person or response.id
            yield _Interpretation(person, self._answers(response.text, person))
        else:
            for name, rest in self._cuts(response.text):
                if name and name in self._indices and len(self._key) > 1:
                    yield _Interpretation(None, self._numbered([name, rest], None))
                yield _Interpretation(name, self._answers(rest, name))

    def _cuts(self, text: str) -> list[tuple[str | None, str]]:
        """List the ways to cut a name off a line, the likeliest first."""
        if pupil := _NUMBERED_PUPIL.match(text):
            return [(pupil[1], text[pupil.end() :])]
        cuts: list[tuple[_Likelihood, str | None, str]] = [(_Likelihood.NO_NAME, None, text)]
        for end in _AFTER_NAME.finditer(text, 1):
            name = text[: end.start()].strip(' "*')
            if end.start() > _LONGEST_NAME or not name:
                break
            rank = self._rank(name, end[0], text[end.end() :])
            if rank is not None:
                cuts.append((rank, name, text[end.end() :]))
            if ":" in end[0] or (rank is not _Likelihood.NOT_LABELS and not end[0].strip()):
                break
        # Of names that cannot be labels, the longest: `Cy Lee`, and not `Cy`.
        cuts.sort(key=lambda cut: (cut[0], -len(cut[1] or "")))
        return [(name, rest) for _, name, rest in cuts]

    def _rank(self, name: str, mark: str, rest: str) -> _Likelihood | None:
        """Tell how likely the start of a line is to be a name, or None if it cannot be one."""
        word = name.split()[-1]
        if ":" in mark and not self._number.fullmatch(name + ":"):
            return _Likelihood.BEFORE_COLON
        is_number = rest and self._number.fullmatch(word + mark.strip())
        # Alone on its line, `CAX` is a slip, and `Cax` a name.
        is_written_as_name = word[0].isalnum() and not (name.isupper() or name.islower())
        if not (self.is_attempt(word) or is_number) and (rest or is_written_as_name):
            return _Likelihood.NOT_LABELS
        is_id = name.isdigit() and mark.strip(" ")
        return _Likelihood.MAY_BE_LABELS if is_id or (len(word) > 1 and word.isalpha()) else None

    def _answers(self, text: str, person: object) -> dict[int, str]:
        """Cut a line's answers apart, and find the question of each."""
        before, *numbered = self._number.split(text)
        if numbered and not before.strip() and self._indices.keys() >= set(numbered[::2]):
            return self._numbered(numbered, person)
        if not text.strip():
            return {}
        turn = self._turn(person)
        readings = (
            _Interpretation(None, dict(enumerate(way, turn))) for way in self._ways(text, turn)
        )
        return max(readings, key=self._count_sound).answers

    def _numbered(self, pieces: list[str], person: object) -> dict[int, str]:
        """Place numbers and answers that alternate. A sheet's numbers may start again."""
        self.has_numbers = True
        answers = {}
        turn = self._turn(person)
        for number, text in zip(pieces[::2], pieces[1::2], strict=True):
            indices = self._indices[number]
            index = next((index for index in indices if index >= turn), indices[0])
            answers[index] = text
            turn = index + 1
        return answers

    def _turn(self, person: object) -> int:
        """Return the index of the question after the last one that a person answered."""
        paper = self._current if person is None else self._by_person.get(person)
        return paper.turn % len(self._key) if paper else 0

    def _ways(self, text: str, turn: int) -> list[list[str]]:
        """List the ways to cut a text into answers to the next questions, the likeliest first."""
        splits = [re.split(mark, text.rstrip()) for mark in _BETWEEN_ANSWERS]
        left = len(self._key) - turn
        # A remark may follow the last answer.
        splits = [
            pieces[:left]
            for pieces in splits
            if len(pieces) > 1 and not any(map(self.is_attempt, pieces[left:]))
        ]
        # A mark between single labels may be inside one answer.
        marked = [pieces for pieces in splits if not all(map(_ONE_LABEL.fullmatch, pieces))]
        if marked:  # A table's cells are never in doubt.
            are_cells = marked[0] == text.rstrip().split("\t")[:left]
            return marked[:1] if are_cells else [*marked, [text]]
        # With no marks, the questions' own lengths may show where each answer ends.
        labels = labels_in(text.lower(), self._labels)
        sizes = [len(question.labels) for question in self._key[turn : turn + len(labels)]]
        ends = list(accumulate(sizes, initial=0))
        if not len(self._key[turn].labels) + 1 < len(labels) <= ends[-1]:
            return [[text], *splits]
        by_size = [" ".join(labels[start:end]) for start, end in pairwise(ends)]
        return [list(filter(None, by_size)), [text], *splits]
