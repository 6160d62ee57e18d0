"""Open a generator's folder as something that writes sentences."""

from pathlib import Path

from ordo.artifacts.cards import read_card
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.endpoints import Endpoint
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.settings import CARD, read_generator_settings
from ordo.training.devices import processes

Writer = Decoder | Endpoint


def open_writer(folder: Path, settings: GenerationSettings, replies: Path | None = None) -> Writer:
    generator = read_generator_settings(folder)
    if generator.endpoint:
        shots = [(shot["order"], shot["sentence"]) for shot in read_card(folder / CARD)["shots"]]
        return Endpoint(generator.endpoint, shots, settings.max_tokens, replies)
    return Decoder(load_network(folder, generator).to(processes().device), generator, settings)
