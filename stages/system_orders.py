from pathlib import Path

from ordo.sentences.systems.run import run_ordering_system
from ordo.sentences.systems.settings import OrderingSystem
from stages.runner import stage
from stages.store import REPLIES, saved_answers
from stages.workspace import artifact, entry


@stage
def system_orders(name: str, folder: Path) -> None:
    """Measure the orders of a user's class, a file, a model or a prompted language model."""
    settings = entry("systems.orderings", name, OrderingSystem)
    corpus = artifact("corpora", settings.corpus)
    with saved_answers("system_orders", name, settings, corpus, Path(settings.path)) as saved:
        run_ordering_system(settings, name, corpus, saved, REPLIES, folder)
