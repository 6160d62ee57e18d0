from pathlib import Path

from ordo.concepts.systems.plan import run_plan_system
from ordo.concepts.systems.settings import PlanSystem
from stages.runner import stage
from stages.store import saved_answers
from stages.workspace import artifact, entry


@stage
def system_plans(name: str, folder: Path) -> None:
    """Make a plan from a user's class or file, for generators to follow, and score it."""
    settings = entry("systems.plans", name, PlanSystem)
    sets = artifact("concept_sets", settings.sets)
    with saved_answers("system_plans", name, settings, sets, Path(settings.path)) as saved:
        run_plan_system(settings, name, sets, saved, artifact("plans", name), folder)
