from ordo.concepts.generations.generate import generate_sentences
from ordo.concepts.generations.settings import GenerationSettings
from stages.workspace import DATA, SCRATCH, SHARDS, artifact, listed_entry, parallel_stage


@parallel_stage
def generate(name: str) -> None:
    """Write a sentence for each held-out set, from a plan's order."""
    settings = listed_entry("generations", name, GenerationSettings)
    generator, plan = artifact("generators", settings.generator), artifact("plans", settings.plan)
    folder = artifact("generations", name)
    generate_sentences(
        settings, generator, plan, DATA / "models", SHARDS, SCRATCH / "replies", folder
    )
