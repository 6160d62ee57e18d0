from pathlib import Path

from ordo.artifacts.atomic import new_folder
from ordo.concepts.evaluation.evaluate_sentences import score_generation
from ordo.concepts.generations.settings import GenerationSettings
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def evaluate_sentences(name: str, folder: Path) -> None:
    """Score a generation's sentences against the references."""
    settings = entry("generations", name, GenerationSettings)
    sets = artifact("concept_sets", settings.sets)
    with new_folder(folder) as partial:
        score_generation(settings, sets, artifact("generations", name), partial)
