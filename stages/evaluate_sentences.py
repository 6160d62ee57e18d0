from pathlib import Path

from ordo.concepts.generation_settings import GenerationSettings
from ordo.concepts.sentence_scores import score_generation
from ordo.files.atomic import new_folder
from stages.workspace import artifact, entry, run


def evaluate_sentences(name: str, folder: Path) -> None:
    """Score a generation's sentences against the references."""
    settings = entry("generations", name, GenerationSettings)
    sets = artifact("concept_sets", settings.sets)
    with new_folder(folder) as partial:
        score_generation(settings, sets, artifact("generations", name), partial)


if __name__ == "__main__":
    run(evaluate_sentences)
