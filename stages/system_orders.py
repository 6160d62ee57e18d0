from pathlib import Path

from ordo.sentences.systems.run import run_ordering_system
from ordo.sentences.systems.settings import OrderingSystem
from stages.systems import progress
from stages.workspace import SCRATCH, artifact, entry, stage


@stage
def system_orders(name: str, folder: Path) -> None:
    """Measure the orders of a user's class, a file, a model or a prompted language model."""
    settings = entry("systems.orderings", name, OrderingSystem)
    corpus = artifact("corpora", settings.corpus)
    with progress("system_orders", name, settings, corpus, Path(settings.path)) as kept:
        run_ordering_system(settings, name, corpus, kept, SCRATCH / "replies", folder)
