"""What the English orderers cost: from cold, for one call, in bulk, and on a long document."""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain

import ordo
from benchmarks.embedding import encoder_flops, matmul_peak
from benchmarks.figures import Figure, gigabytes, race, seconds
from benchmarks.inputs import Inputs


def ready(inputs: Inputs) -> Iterator[Figure]:
    stories = [each.gold for each in inputs.documents("roc-small")[:100]]
    abstract = next(each.gold for each in inputs.documents("nips") if len(each.gold) == 5)
    for model, most, rounds in (("english", 0.2, 10), ("english-large", 2, 3)):
        orderer = ordo.Orderer.load(model)
        for name, document in (("a story", stories[0]), ("an abstract", abstract)):
            [time] = race(partial(orderer.order, document), rounds=rounds)
            yield Figure(f"`{model}`: five sentences of {name}, warm", time, "s", most=most)
    # Its reader takes three pairs for each sentence, so its time should grow as the length does.
    short, long = (seconds(partial(orderer.order, [*chain(*stories[:n])])) for n in (2, 10))
    yield Figure("`english-large`: 50 sentences against 10", long / short, "x", most=7)
    # In a fresh process, whose peak memory is this call's.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        time, memory = pool.apply(_longest, [[each for story in stories for each in story]])
    yield Figure("`english`: 500 sentences", memory, "GB", f"in {time:.0f} s", most=1.5)


def cold(inputs: Inputs) -> Iterator[Figure]:
    story = "\n".join(inputs.documents("roc-small")[0].sentences)
    command = [sys.executable, "-m", "ordo.cli.main", "order", "-", "--model", "english"]

    def order() -> None:
        subprocess.run(command, input=story, text=True, capture_output=True, check=True)

    [time] = race(order, rounds=3, clock=lambda: sum(os.times()[2:4]))
    yield Figure("`ordo order` with `english` from cold, in CPU time", time, "s")


def bulk(inputs: Inputs) -> Iterator[Figure]:
    stories = [each.sentences for each in inputs.documents("roc-small")[:1000]]
    orderer = ordo.Orderer.load("english")
    orderer.order(stories[0])
    time = seconds(partial(orderer.order_batch, stories))
    yield Figure("`english`: 1,000 stories", time, "s")
    peak = matmul_peak()
    share = 100 * encoder_flops(orderer._scorer._encoders["sentence"], stories) / time / peak
    yield Figure("Its share of the matmul peak", share, "%", f"{peak / 1e9:.0f} GFLOPS", least=90)


def _longest(document: list[str]) -> tuple[float, float]:
    orderer = ordo.Orderer.load()
    return seconds(partial(orderer.order, document)), gigabytes()
