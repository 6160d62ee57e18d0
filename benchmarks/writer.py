"""The ready model `writer`, called as a user would, and beam search beside transformers'."""

import statistics
import time
from collections.abc import Iterator
from functools import partial

import torch

from benchmarks.figures import Figure, race, seconds, speed_up
from benchmarks.inputs import Inputs
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.writer import LocalWriter
from ordo.concepts.generator import Generator
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.params.presets import preset_params
from ordo.workspace.template import presets


def calls(inputs: Inputs) -> Iterator[Figure]:
    generator = Generator.load("writer")
    sets = [each.concepts for each in inputs.sets[::1500]]
    _, *times = (seconds(partial(generator.generate, each)) for each in sets)
    detail = f"{len(times)} sets; the slowest took {max(times):.1f} s"
    yield Figure("writer, a warm call", statistics.mean(times), "s", detail, most=2)
    many = list(dict.fromkeys(concept for each in sets for concept in each))[:32]
    yield Figure("writer, 32 concepts", seconds(partial(generator.generate, many)), "s")


def bulk(inputs: Inputs) -> Iterator[Figure]:
    """In CPU time, on 100 of the third of dev that selects. Ten of them also go one at a time."""
    settings = preset_params(presets()["ready"]).concept_sets["commongen"]
    valid = prepare_dataset(settings, inputs.source(settings.source)).splits["valid"]
    sets = [each.concepts for each in valid[:300:3]]
    generator = Generator.load("writer")
    generator.generate("dog frisbee catch")
    start = time.process_time()
    for concepts in sets[::10]:
        generator.generate(concepts)
    middle = time.process_time()
    generator.generate_batch(sets)
    yield Figure("writer, one set", (middle - start) / 10, "s")
    yield Figure("writer, 100 sets", time.process_time() - middle, "s")


def beams(inputs: Inputs) -> Iterator[Figure]:
    """Four beams and BART-base, in CPU time. Neither may end early, so both write 16 tokens."""
    slots = {"sets": "s", "plan": "p"}
    generator = GeneratorSettings(**slots, model="m", format="spaces")
    network = load_network(inputs.model("bart-base"), generator)
    network.model.final_logits_bias[0, network.end] = -1000
    writer = LocalWriter(
        network, generator, GenerationSettings(**slots, generator="g", max_tokens=16)
    )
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
            partial(writer.write, sets),
            partial(theirs, sets),
            rounds=rounds,
            clock=time.process_time,
        )
        yield speed_up(f"Beam search of {count}, against `generate`", *times, least=1)
