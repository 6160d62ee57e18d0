from pathlib import Path

from ordo.sentences.export import OrdererParts
from ordo.sentences.systems.run import run_transfer
from ordo.sentences.systems.settings import Transfer
from stages.runner import stage
from stages.store import saved_answers
from stages.workspace import artifact, entry


@stage
def system_transfer(name: str, folder: Path) -> None:
    """Measure an ordering's model on another corpus than it was trained on."""
    settings = entry("systems.transfers", name, Transfer)
    corpus = artifact("corpora", settings.corpus)
    parts = OrdererParts.of_run(folder.with_name(settings.ordering), artifact)
    with saved_answers(
        "system_transfer", name, settings, corpus, parts.run, parts.orderer
    ) as saved:
        run_transfer(parts, name, corpus, saved, folder)
