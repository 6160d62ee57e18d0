from pathlib import Path

from ordo.artifacts.atomic import new_folder
from ordo.concepts.evaluation.evaluate_plans import score_plan
from ordo.concepts.plans.settings import PlanSettings
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def evaluate_plans(name: str, folder: Path) -> None:
    """Score a plan's orders against the references' orders."""
    settings = entry("plans", name, PlanSettings)
    with new_folder(folder) as partial:
        score_plan(artifact("concept_sets", settings.sets), artifact("plans", name), partial)
