from pathlib import Path

from ordo.concepts.systems.settings import GenerationSystem
from ordo.concepts.systems.write import run_generation_system
from stages.runner import stage
from stages.store import saved_answers
from stages.workspace import artifact, entry


@stage
def system_sentences(name: str, folder: Path) -> None:
    """Score the sentences of a user's class, a file or a model."""
    settings = entry("systems.generations", name, GenerationSystem)
    sets = artifact("concept_sets", settings.sets)
    with saved_answers("system_sentences", name, settings, sets, Path(settings.path)) as saved:
        run_generation_system(settings, name, sets, saved, folder)
