"""What a call to the ready orderer costs, on a short document and on the longest allowed."""

import multiprocessing
from collections.abc import Iterator
from functools import partial

import ordo
from benchmarks.figures import Figure, gigabytes, race, seconds
from benchmarks.inputs import Inputs


def ready(inputs: Inputs) -> Iterator[Figure]:
    stories = [each.gold for each in inputs.documents("roc-small")[:100]]
    abstract = next(each.gold for each in inputs.documents("nips") if len(each.gold) == 5)
    orderer = ordo.Orderer.load()
    for name, document in (("a story", stories[0]), ("an abstract", abstract)):
        [time] = race(partial(orderer.order, document), rounds=10)
        yield Figure(f"Ordering five sentences of {name}, warm", time, "s", most=0.2)
    # In a fresh process, whose peak memory is this call's.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        time, memory = pool.apply(_longest, [[each for story in stories for each in story]])
    yield Figure("Ordering 500 sentences", memory, "GB", f"in {time:.0f} s", most=1.5)


def _longest(document: list[str]) -> tuple[float, float]:
    return seconds(partial(ordo.Orderer.load().order, document)), gigabytes()
