from ordo.concepts.critics.settings import read_critic_card
from ordo.concepts.generations.generate import generate_sentences
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.settings import read_generator_settings
from ordo.settings import NONE
from stages.language_model import language_model
from stages.workspace import SCRATCH, SHARDS, artifact, entry, parallel_stage, recipe


@parallel_stage
def generate(name: str) -> None:
    """Write a sentence for each held-out set, from a plan's order."""
    settings = entry("generations", name, GenerationSettings)
    generator, plan = artifact("generators", settings.generator), artifact("plans", settings.plan)
    folder = artifact("generations", name)
    base = read_generator_settings(generator).model
    models = {base: artifact("models", base)}
    if judge := language_model(settings.language_model):
        models[settings.language_model] = judge
    critic = None if settings.critic == NONE else artifact("critics", settings.critic)
    if critic:
        encoder = read_critic_card(critic).model
        models[encoder] = artifact("models", encoder)
    replies = SCRATCH / "replies"
    shards = SHARDS / recipe("generate")
    generate_sentences(settings, generator, plan, models, shards, replies, folder, critic)
