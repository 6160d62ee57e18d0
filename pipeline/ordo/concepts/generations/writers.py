"""Open a generator's folder as something that writes sentences."""

from collections.abc import Mapping
from pathlib import Path

from ordo.artifacts.cards import read_card
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.endpoints import Endpoint
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.settings import CARD, GeneratorSettings
from ordo.settings import NONE
from ordo.training.devices import processes
from ordo.training.language_model import LanguageModel

Writer = Decoder | Endpoint


def open_writer(
    folder: Path,
    generator: GeneratorSettings,
    settings: GenerationSettings,
    models: Mapping[str, Path],
    replies: Path | None = None,
) -> Writer:
    """`models` has the pretrained models that are used unchanged."""
    if generator.endpoint:
        shots = [(shot["order"], shot["sentence"]) for shot in read_card(folder / CARD)["shots"]]
        return Endpoint(generator.endpoint, shots, settings.max_tokens, replies)
    device = processes().device
    weights = models[generator.model] if generator.shares_model else folder
    network = load_network(weights, generator, folder).to(device)
    judging = settings.language_model != NONE
    judge = LanguageModel(models[settings.language_model], "bos_token") if judging else None
    return Decoder(network, generator, settings, judge=judge)
