"""The key to some exercises: a file of labels, or documents that show their own answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from ordo.errors import OrdoError
from ordo.reading.text import File
from ordo.sentences.documents.entries import Entry
from ordo.sentences.documents.exercises.options import option_key
from ordo.sentences.documents.markers import labels_in
from ordo.sentences.evaluation.responses import named_labels, read_responses

NUMBER_WORD = r"(?i:(?:question|exercise|ex|q)\.? ?)?"
"""It matches any word before a question's number."""


@dataclass(frozen=True)
class Question:
    """One question of a key, with its right answer."""

    place: str
    """Its file and line."""
    name: str | None
    """Its number or id."""
    labels: list[str]
    """The right answer, in lower case: an order, or the one label that is to be picked."""
    options: dict[str, list[str]] = field(default_factory=dict)
    """The labels that each option's name stands for."""

    def read(self, text: str) -> list[str] | None:
        """Return the labels that a text gives, if they can be an answer to this question."""
        given = labels_in(text.lower(), [*self.labels, *self.options])
        if len(given) == 1:
            given = self.options.get(given[0], given)
        if len(self.labels) == 1:
            return given if len(given) == 1 else None
        return given if sorted(given) == sorted(self.labels) else None


def question_name(name: object) -> str | None:
    """Spell `Exercise 3`, `Q3` and 3 alike."""
    return None if name is None else re.sub(rf"^{NUMBER_WORD}(?=\d+$)", "", str(name))


def first_given(*values: Any) -> Any:
    """Return the first value that is not None, if there is one."""
    return next((value for value in values if value is not None), None)


def read_key(file: File) -> list[Question]:
    """Read an order of labels for each question, perhaps after its number or id."""
    questions = []
    for response in read_responses(file):
        place = f"{file}:{response.line}"
        # One line may have several, as in `1. CAB 2. BCA`.
        for text in re.split(r"(?<=[A-Z\d])[ ,;]+(?=\d+[.)] )", response.text):
            name, labels = named_labels(text)
            is_heading = not labels and re.search(r"[^\W\d][a-z]{2}", text) and name is None
            if labels and len(set(labels)) == len(labels):
                name = first_given(response.id, response.person, name)
                questions.append(Question(place, question_name(name), labels))
            elif not (is_heading or text.endswith(":")):
                raise OrdoError(f"{place}: expected an order such as `C A B`, with each label once")
    return questions


def key_of(entries: Sequence[Entry]) -> list[Question] | None:
    """Make a key in the documents' labels or in letters from A, or None if they give no order."""
    questions = list(map(_question, entries))
    is_whole = all(
        len(question.labels) == len(entry.written)
        or (entry.exercise and entry.exercise.asks_odd_one)
        for question, entry in zip(questions, entries, strict=True)
    )
    # Labels that count up, with no answer, are an exercise's and say nothing of its order.
    has_answers = any(
        len(question.labels) == 1 or question.labels != sorted(question.labels, key=_rank)
        for question in questions
    )
    return questions if is_whole and has_answers else None


def _question(entry: Entry) -> Question:
    labels = [label.lower() for label in entry.labels or ascii_lowercase[: len(entry.written)]]
    order = entry.answer or range(len(labels))
    options = {}
    if exercise := entry.exercise:
        order = order if exercise.odd_one is None else [exercise.odd_one]
        for option in (option for option in exercise.options if option.name):
            indices = option.order or ([] if option.item is None else [option.item])
            options[option_key(option.name)] = [labels[index] for index in indices]
    answer = [labels[index] for index in order if index < len(labels)]
    return Question(entry.place, question_name(entry.id), answer, options)


def _rank(label: str) -> str:
    return label.zfill(3)
