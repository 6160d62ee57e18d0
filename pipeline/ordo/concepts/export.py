"""Copy all that a generation used into one folder that `Generator` loads."""

import shutil
from collections.abc import Callable
from pathlib import Path

from ordo.concepts.generator_settings import EXAMPLES
from ordo.concepts.outputs import read_generation_card
from ordo.concepts.plans import read_plan_card
from ordo.concepts.sets import SPLITS
from ordo.errors import OrdoError
from ordo.files.cards import write_card

CARD = "generation.json"


def export_generation(name: str, artifact: Callable[[str, str], Path], folder: Path) -> None:
    """Fill `folder` from a generation's artifacts. `artifact(table, name)` finds each."""
    card = read_generation_card(artifact("generations", name))
    if card.oracle:
        raise OrdoError(f"{name} takes its orders from the references; export another run")
    plan = artifact("plans", card.settings["plan"])
    # The dataset stays behind: its licence may not allow copies.
    data = shutil.ignore_patterns(EXAMPLES, *(f"{split}.parquet" for split in SPLITS))
    generator = artifact("generators", card.settings["generator"])
    for origin, part in ((generator, "generator"), (plan, "plan")):
        shutil.copytree(origin, folder / part, ignore=data, copy_function=shutil.copyfile)
    planned = read_plan_card(plan).settings
    if planned.strategy == "generated":
        export_generation(planned.generation, artifact, folder / "plan" / "generation")
    write_card(folder / CARD, settings=card.settings)
