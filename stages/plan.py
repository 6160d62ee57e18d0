from ordo.artifacts.atomic import new_folder
from ordo.concepts.generations.stored import plan_from_generation
from ordo.concepts.plans.plan import make_plan
from ordo.concepts.plans.settings import PlanSettings
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def plan(name: str) -> None:
    """Put each concept set in order, by one strategy."""
    settings = entry("plans", name, PlanSettings)
    sets = artifact("concept_sets", settings.sets)
    walks = artifact("walks", settings.walks)
    with new_folder(artifact("plans", name)) as folder:
        if settings.strategy == "generated":
            plan_from_generation(settings, artifact("generations", settings.generation), folder)
        else:
            make_plan(settings, sets, walks, folder)
