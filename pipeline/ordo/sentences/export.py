"""Where an orderer's parts lie, in a workspace or in an export, and copying one to the other."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ordo.artifacts.atomic import copy
from ordo.artifacts.cards import read_card
from ordo.errors import OrdoError
from ordo.sentences.embeddings.stored import CARD, read_settings
from ordo.sentences.evaluation.evaluate import DECODING
from ordo.sentences.orderers.settings import read_orderer_settings


@dataclass(frozen=True)
class OrdererParts:
    run: Path
    orderer: Path
    embeddings: dict[str, Path]
    models: Path

    @classmethod
    def of_run(cls, run: Path, artifact: Callable[[str, str], Path]) -> Self:
        """From a run's evaluation. `artifact(table, name)` finds what it was made of."""
        orderer = artifact("orderers", read_card(run / DECODING)["settings"]["orderer"])
        used = read_orderer_settings(orderer).embeddings.used()
        embeddings = {node: artifact("embeddings", name) for node, name in used.items()}
        return cls(run, orderer, embeddings, artifact("models", ""))

    @classmethod
    def of_export(cls, folder: Path) -> Self:
        if not (folder / DECODING).is_file():
            raise OrdoError(f"{folder} is not an exported orderer; make one with `ordo export`")
        used = read_orderer_settings(folder / "orderer").embeddings.used()
        embeddings = {node: folder / "embeddings" / node for node in used}
        return cls(folder, folder / "orderer", embeddings, folder / "models")

    def export(self, folder: Path) -> None:
        copy(self.run / DECODING, folder / DECODING)
        copy(self.orderer, folder / "orderer")
        models = set(read_orderer_settings(self.orderer).encoders.used().values())
        for node, origin in self.embeddings.items():
            copy(origin / CARD, folder / "embeddings" / node / CARD)
            models.add(read_settings(origin).model)
        for name in models:
            copy(self.models / name, folder / "models" / name)
