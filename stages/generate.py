from ordo.concepts.generate import generate_sentences
from ordo.concepts.generation_settings import GenerationSettings
from stages.workspace import SCRATCH, SHARDS, artifact, entry, run


def generate(name: str) -> None:
    """Write a sentence for each held-out set, from a plan's order."""
    settings = entry("generations", name, GenerationSettings)
    generator, plan = artifact("generators", settings.generator), artifact("plans", settings.plan)
    folder = artifact("generations", name)
    generate_sentences(settings, generator, plan, SHARDS, SCRATCH / "replies", folder)


if __name__ == "__main__":
    run(generate, parallel=True)
