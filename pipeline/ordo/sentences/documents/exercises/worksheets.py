"""Make exercises of documents, in a form that the grammar of exercises reads back."""

import random
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

_INSTRUCTION = "Put the sentences in order."


class Shuffled(NamedTuple):
    """An exercise that Ordo has made."""

    lines: list[str]
    """The sentences, each after its label."""
    key: list[str]
    """The labels in the true order."""
    title: str = ""


def make_exercise(sentences: Sequence[str], seed: int, title: str = "") -> Shuffled | None:
    """Shuffle the sentences so that they read differently, or return None if no two differ."""
    texts = [" ".join(sentence.split()) for sentence in sentences]
    size = len(texts)
    if len(set(texts)) < 2:
        return None
    order = list(range(size))
    draws = random.Random(repr((seed, texts)))
    while [texts[index] for index in order] == texts:
        draws.shuffle(order)
    labels = list(ascii_uppercase) if size <= 26 else [str(n + 1) for n in range(size)]
    lines = [f"{labels[place]}) {texts[index]}" for place, index in enumerate(order)]
    return Shuffled(lines, [labels[order.index(index)] for index in range(size)], title)


def format_sheet(exercises: Sequence[Shuffled], title: str = "") -> str:
    """Print the sheet's title, and each exercise under its own, its number and the instruction."""
    blocks = []
    for number, exercise in enumerate(exercises, 1):
        titles = filter(None, dict.fromkeys([title if number == 1 else "", exercise.title]))
        blocks.append("\n".join([*titles, f"Exercise {number}. {_INSTRUCTION}", *exercise.lines]))
    return "\n\n".join(blocks) + "\n"


def format_key(exercises: Sequence[Shuffled]) -> str:
    """Print each exercise's number, and its labels in the true order."""
    numbered = enumerate(exercises, 1)
    return "".join(f"{number}. {' '.join(exercise.key)}\n" for number, exercise in numbered)
