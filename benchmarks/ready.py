"""What the English orderers cost: from cold, for one call, in bulk, and on a long document."""

import multiprocessing
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import ordo
from benchmarks.embedding import encoder_flops, matmul_peak
from benchmarks.figures import Figure, gigabytes, race, seconds
from benchmarks.inputs import Inputs
from ordo.ready.find import ready_export
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.export import OrdererParts

_WITHOUT_JUDGE = "english-large@1"
"""The default orderer may take 1.25 times as long as this one."""


def ready(inputs: Inputs) -> Iterator[Figure]:
    stories = [document.gold for document in inputs.documents("roc-small")[:100]]
    abstract = next(x.gold for x in inputs.documents("nips") if len(x.gold) == 5)
    for model, most, rounds in (("english", 0.2, 10), ("english-large", 2, 3)):
        orderer = ordo.Orderer.load(model)
        for name, document in (("a story", stories[0]), ("an abstract", abstract)):
            [time] = race(partial(orderer.order, document), rounds=rounds)
            yield Figure(f"`{model}`: five sentences of {name}, warm", time, "s", most=most)
    # Its reader takes three pairs for each sentence, so its time should grow as the length does.
    short, long = (seconds(partial(orderer.order, [*chain(*stories[:n])])) for n in (2, 10))
    yield Figure("`english-large`: 50 sentences against 10", long / short, "x", most=7)
    time, memory = _in_a_new_process("english", list(chain(*stories)))
    yield Figure("`english`: 500 sentences", memory, "GB", f"in {time:.0f} s", most=1.5)


def default(inputs: Inputs) -> Iterator[Figure]:
    """Time the default orderer beside the one with no judge, on an abstract of 170 words."""
    abstracts = [document.gold for document in inputs.documents("nips")[:100]]
    paragraph = min(abstracts, key=lambda sentences: abs(len(" ".join(sentences).split()) - 170))
    commands = [
        partial(_order_command, paragraph, *flags)
        for flags in ([], ["--model", _WITHOUT_JUDGE], ["--model", "english"])
    ]
    new, old, quick = race(*commands, rounds=3)
    yield Figure("`ordo order` from cold, with `english`", quick, "s")
    yield _against_old("from cold", new, old)
    orderers = [ordo.Orderer.load(name) for name in (None, _WITHOUT_JUDGE)]
    new, old = race(*(partial(orderer.order, paragraph) for orderer in orderers), rounds=3)
    yield _against_old("warm", new, old)
    _, memory = _in_a_new_process(None, paragraph)
    yield Figure("The default orderer's peak memory", memory, "GB", most=3)


def bulk(inputs: Inputs) -> Iterator[Figure]:
    stories = [document.sentences for document in inputs.documents("roc-small")[:1000]]
    orderer = ordo.Orderer.load("english")
    orderer.order(stories[0])
    time = seconds(partial(orderer.order_batch, stories))
    yield Figure("`english`: 1,000 stories", time, "s")
    parts = OrdererParts.of_export(ready_export("english"))
    settings = read_settings(parts.embeddings["sentence"])
    flops = encoder_flops(NodeEncoder(parts.models[settings.model], settings), stories)
    peak = matmul_peak()
    share = 100 * flops / time / peak
    yield Figure("Its share of the matmul peak", share, "%", f"{peak / 1e9:.0f} GFLOPS", least=90)


def _against_old(name: str, new: float, old: float) -> Figure:
    detail = f"{new:.3g} s against {old:.3g} s"
    return Figure(f"Default against {_WITHOUT_JUDGE}, {name}", new / old, "x", detail, most=1.25)


def _order_command(sentences: list[str], *flags: str) -> None:
    command = [sys.executable, "-m", "ordo.cli.main", "order", "-", *flags]
    # In the home folder, so that no workspace's own model is taken for the default.
    options = {"cwd": Path.home(), "capture_output": True, "text": True}
    subprocess.run(command, input="\n".join(sentences), check=True, **options)


def _in_a_new_process(model: str | None, document: list[str]) -> tuple[float, float]:
    """Order one document, and return the seconds and the process's peak gigabytes."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_time_and_memory, [model, document])


def _time_and_memory(model: str | None, document: list[str]) -> tuple[float, float]:
    orderer = ordo.Orderer.load(model)
    return seconds(partial(orderer.order, document)), gigabytes()
