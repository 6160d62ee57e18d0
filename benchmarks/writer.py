"""The ready model `writer`, called as a user would, a set at a time."""

import statistics
from collections.abc import Iterator
from functools import partial

from benchmarks.figures import Figure, seconds
from benchmarks.inputs import Inputs
from ordo.concepts.generator import Generator


def calls(inputs: Inputs) -> Iterator[Figure]:
    generator = Generator.load("writer")
    sets = [each.concepts for each in inputs.sets[::1500]]
    _, *times = (seconds(partial(generator.generate, each)) for each in sets)
    detail = f"{len(times)} sets; the slowest took {max(times):.1f} s"
    yield Figure("writer, a warm call", statistics.mean(times), "s", detail, most=2)
    many = list(dict.fromkeys(concept for each in sets for concept in each))[:32]
    yield Figure("writer, 32 concepts", seconds(partial(generator.generate, many)), "s")
