from ordo.artifacts.atomic import new_folder
from ordo.artifacts.cards import write_card
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.concepts.sets.settings import ConceptSetSettings
from ordo.concepts.sets.stored import write_sets
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def prepare_concepts(name: str) -> None:
    """Read concept sets, split them, and find each concept in their references."""
    settings = entry("concept_sets", name, ConceptSetSettings)
    dataset = prepare_dataset(settings, artifact("sources", settings.source))
    with new_folder(artifact("concept_sets", name)) as folder:
        for split, sets in dataset.splits.items():
            write_sets(folder, split, sets)
        counts = {split: len(sets) for split, sets in dataset.splits.items()}
        write_card(folder / "counts.json", sets=counts, dropped=dataset.dropped)
