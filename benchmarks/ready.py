"""What the English orderers cost: from cold, for one call, in bulk, and on a long document."""

import json
import multiprocessing
from collections.abc import Iterator
from functools import partial
from itertools import chain

import ordo
from benchmarks.embedding import encoder_flops, matmul_peak
from benchmarks.figures import Figure, gigabytes, race, seconds, speed_up
from benchmarks.inputs import Inputs
from benchmarks.released import RELEASE, run, versions

_COMMAND = "from ordo.cli.main import main; main()"
_BULK = """
import json, sys, time, ordo
orderer, documents = ordo.Orderer.load(), json.load(sys.stdin)
orderer.order(documents[0])
start = time.perf_counter()
orderer.order_batch(documents)
print(time.perf_counter() - start)
"""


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
    rounds = [[run(x, _COMMAND, "order", "-", stdin=story)[1] for x in versions()] for _ in "123"]
    times = map(min, zip(*rounds, strict=True))
    yield speed_up(f"`ordo order` from cold, in CPU time, against {RELEASE}", *times, least=2)


def bulk(inputs: Inputs) -> Iterator[Figure]:
    """Either figure meets the target, so the share of the peak has one only if the other fails."""
    stories = [each.sentences for each in inputs.documents("roc-small")[:1000]]
    ours, theirs = (float(run(x, _BULK, stdin=json.dumps(stories))[0]) for x in versions())
    yield (gain := speed_up(f"`english`: 1,000 stories, against {RELEASE}", ours, theirs))
    encoder, peak = ordo.Orderer.load()._scorer._encoders["sentence"], matmul_peak()
    share, detail = 100 * encoder_flops(encoder, stories) / ours / peak, f"{peak / 1e9:.0f} GFLOPS"
    yield Figure("Its share of the matmul peak", share, "%", detail, 0 if gain.value >= 1.5 else 90)


def _longest(document: list[str]) -> tuple[float, float]:
    orderer = ordo.Orderer.load()
    return seconds(partial(orderer.order, document)), gigabytes()
