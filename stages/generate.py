from pathlib import Path

from ordo.concepts.critics.settings import read_critic_card
from ordo.concepts.generations.generate import generate_sentences
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.settings import read_generator_settings
from ordo.settings import NONE
from stages.language_model import language_model
from stages.runner import parallel_stage
from stages.store import REPLIES, shards
from stages.workspace import artifact, entry


def _pretrained_models(
    settings: GenerationSettings, generator: Path, critic: Path | None
) -> dict[str, Path]:
    """Find the generator's base model, the language model and the critic's encoder, by name."""
    base = read_generator_settings(generator).model
    models = {base: artifact("models", base)}
    judge = language_model(settings.language_model)
    if judge:
        models[settings.language_model] = judge
    if critic:
        encoder = read_critic_card(critic).model
        models[encoder] = artifact("models", encoder)
    return models


@parallel_stage
def generate(name: str) -> None:
    """Write a sentence for each held-out set, from a plan's order."""
    settings = entry("generations", name, GenerationSettings)
    generator = artifact("generators", settings.generator)
    plan = artifact("plans", settings.plan)
    critic = None if settings.critic == NONE else artifact("critics", settings.critic)
    models = _pretrained_models(settings, generator, critic)
    folder = artifact("generations", name)
    store = shards("generate")
    generate_sentences(settings, generator, plan, models, store, REPLIES, folder, critic)
