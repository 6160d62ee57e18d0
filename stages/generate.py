from functools import partial

from ordo.concepts.generations.models import shared_models

from ordo.concepts.generations.generate import generate_sentences
from ordo.concepts.generations.settings import GenerationSettings
from ordo.sources.models import locate_model
from stages.workspace import SCRATCH, SHARDS, artifact, entry, mirror, parallel_stage


@parallel_stage
def generate(name: str) -> None:
    """Write a sentence for each held-out set, from a plan's order."""
    settings = entry("generations", name, GenerationSettings)
    generator, plan = artifact("generators", settings.generator), artifact("plans", settings.plan)
    folder = artifact("generations", name)
    models = shared_models(
        generator, settings, partial(artifact, "models"), lambda x: locate_model(x.model, mirror())
    )
    generate_sentences(settings, generator, plan, models, SHARDS, SCRATCH / "replies", folder)
