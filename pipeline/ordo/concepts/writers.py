"""Open a generator's folder as something that writes sentences."""

from pathlib import Path

from ordo.concepts.decoding import Decoder
from ordo.concepts.endpoints import Endpoint
from ordo.concepts.generation_settings import GenerationSettings
from ordo.concepts.generator_settings import CARD, read_generator_settings
from ordo.concepts.networks.build import load_network
from ordo.errors import OrdoError
from ordo.files.cards import read_card
from ordo.training.devices import processes

Writer = Decoder | Endpoint


def open_writer(folder: Path, settings: GenerationSettings, replies: Path | None = None) -> Writer:
    generator = read_generator_settings(folder)
    name = settings.generator
    if generator.endpoint:
        if settings.search or settings.guarantee or settings.input == "set":
            raise OrdoError(f"{name} is an endpoint; leave out search, guarantee and input")
        shots = [(shot["order"], shot["sentence"]) for shot in read_card(folder / CARD)["shots"]]
        return Endpoint(generator.endpoint, shots, settings.max_tokens, replies)
    if (settings.search or settings.input == "set") and not generator.examples.unordered:
        raise OrdoError(f"{name} was never shown a set; raise its examples.unordered above 0")
    return Decoder(load_network(folder, generator).to(processes().device), generator, settings)
