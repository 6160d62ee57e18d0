"""Ways to spoil a sound text, which give a fit its bad examples."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

Text = Sequence[str]


def shuffled(text: Text, _: Text, random: Generator) -> list[str]:
    order = random.permutation(len(text))
    return [text[index] for index in (order[::-1] if (np.diff(order) > 0).all() else order)]


def spliced(text: Text, other: Text, random: Generator) -> list[str]:
    """Replace one sentence with one of another text."""
    place = int(random.integers(len(text)))
    return [*text[:place], other[int(random.integers(len(other)))], *text[place + 1 :]]


def repeated(text: Text, _: Text, random: Generator) -> list[str]:
    """Replace one sentence with the most of an earlier one."""
    place = int(random.integers(1, len(text)))
    words = text[int(random.integers(place))].split()
    copy = " ".join(words[: round(len(words) * random.uniform(0.6, 1))]).rstrip(".,") + "."
    return [*text[:place], copy, *text[place + 1 :]]


def garbled(text: Text, _: Text, random: Generator) -> list[str]:
    share = random.uniform(0.1, 0.6)
    return [_shuffle_words(sentence, share, random) for sentence in text]


DAMAGES: dict[str, Callable[[Text, Text, Generator], list[str]]] = {
    damage.__name__: damage for damage in (shuffled, spliced, repeated, garbled)
}


def gibberish(text: Text, random: Generator) -> list[str]:
    """Shuffle the words of each sentence or, as often, the letters of each word."""
    if random.random() < 0.5:
        return [_shuffle_words(sentence, 1.0, random) for sentence in text]
    return [
        " ".join("".join(random.permutation(list(word))) for word in sentence.split())
        for sentence in text
    ]


def _shuffle_words(sentence: str, share: float, random: Generator) -> str:
    """Let a share of the words, drawn at random, change places."""
    words = np.array(sentence.split(), object)
    chosen = np.flatnonzero(random.random(len(words)) < share)
    words[chosen] = words[random.permutation(chosen)]
    return " ".join(words)
