"""The ready model `writer`, called as a user would, and beam search beside transformers'."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.figures import Figure, race, seconds, speed_up
from benchmarks.inputs import Inputs
from benchmarks.released import RELEASE, run, versions
from ordo.artifacts.atomic import copy
from ordo.artifacts.cards import read_card, write_card, write_checksums
from ordo.cli.workspace import presets
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import CARD
from ordo.concepts.generator import Generator
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.params.presets import preset_params
from ordo.ready.find import ready_models

_TIMED = """
import json, sys, time, ordo
writer = ordo.Generator.load(sys.argv[1])
writer.generate("dog frisbee catch")
print(start := time.process_time())
for batch in json.load(sys.stdin):
    writer.generate_batch(batch)
print(time.process_time() - start)
"""


def calls(inputs: Inputs) -> Iterator[Figure]:
    generator = Generator.load("writer")
    sets = [each.concepts for each in inputs.sets[::1500]]
    _, *times = (seconds(partial(generator.generate, each)) for each in sets)
    detail = f"{len(times)} sets; the slowest took {max(times):.1f} s"
    yield Figure("writer, a warm call", statistics.mean(times), "s", detail, most=2)
    many = list(dict.fromkeys(concept for each in sets for concept in each))[:32]
    yield Figure("writer, 32 concepts", seconds(partial(generator.generate, many)), "s")


def gain(inputs: Inputs) -> Iterator[Figure]:
    """In CPU time, on 100 of the third of dev that selects. Ten of them also go one at a time."""
    settings = preset_params(presets()["ready"]).concept_sets["commongen"]
    valid = prepare_dataset(settings, inputs.source(settings.source)).splits["valid"]
    sets = [each.concepts for each in valid[:300:3]]
    with tempfile.TemporaryDirectory() as folder:
        models = {"writer": ("writer", 1.3), "writer@1, sped up": (_sped_up(Path(folder)), 2)}
        names = [model for model, _ in models.values()]
        cold, single = _times(names, [[each] for each in sets[::10]], rounds=2)
        _, batch = _times(names, [sets], rounds=1)
    yield speed_up(f"writer, one set from cold, against {RELEASE}", cold[0], cold[-1])
    for place, (name, (_, least)) in enumerate(models.items()):
        for size, times, calls in (("one set", single, 10), ("100 sets", batch, 1)):
            pair = times[place] / calls, times[-1] / calls
            yield speed_up(f"{name}, {size}, against {RELEASE}", *pair, least=least)


def _sped_up(folder: Path) -> str:
    """The release's writer, with the two settings that save time and cost 0.02 BLEU-4."""
    copy(ready_models()["writer@1"], export := folder / "writer")
    settings = read_card(export / CARD)["settings"] | {"margin": 3.0, "weights": "fp16"}
    write_card(export / CARD, settings=settings)
    write_checksums(export)
    return str(export)


def _times(models: list[str], batches: list[list[list[str]]], rounds: int) -> list[list[float]]:
    """The best times to a first sentence, and for the batches: each model's, and the release's."""
    ours, theirs = versions()
    runs = [*((ours, model) for model in models), (theirs, "writer")]
    turns = [run(x, _TIMED, model, stdin=json.dumps(batches))[0] for x, model in runs * rounds]
    return np.loadtxt("".join(turns).split()).reshape(rounds, -1, 2).min(0).T.tolist()


def beams(inputs: Inputs) -> Iterator[Figure]:
    """Four beams and BART-base, in CPU time. Neither may end early, so both write 16 tokens."""
    slots = {"sets": "s", "plan": "p"}
    generator = GeneratorSettings(**slots, model="m", format="spaces")
    network = load_network(inputs.model("bart-base"), generator)
    network.model.final_logits_bias[0, network.end] = -1000
    decoder = Decoder(network, generator, GenerationSettings(**slots, generator="g", max_tokens=16))
    options = {"num_beams": 4, "max_new_tokens": 16, "no_repeat_ngram_size": 3}
    options |= {"eos_token_id": network.end, "decoder_start_token_id": network.opening[0]}

    def theirs(sets: list[list[str]]) -> None:
        texts = [f" {' '.join(each)}" for each in sets]
        encoded = network.tokeniser(texts, padding=True, return_tensors="pt")
        opening = torch.tensor([network.opening] * len(sets))
        written = network.model.generate(**encoded, **options, decoder_input_ids=opening)
        network.tokeniser.batch_decode(written)

    for count, rounds in ((1, 5), (32, 2)):
        sets = [each.concepts for each in inputs.sets[::1000][:count]]
        times = race(
            partial(decoder.write, sets),
            partial(theirs, sets),
            rounds=rounds,
            clock=time.process_time,
        )
        yield speed_up(f"Beam search of {count}, against `generate`", *times, least=1)
