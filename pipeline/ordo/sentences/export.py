"""Where an orderer's parts lie, in a workspace or in an export, and copying one to the other."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ordo.artifacts.atomic import copy
from ordo.errors import OrdoError
from ordo.ready.find import pretrained
from ordo.sentences.embeddings.stored import CARD, read_settings
from ordo.sentences.orderers.settings import read_orderer_settings
from ordo.sentences.orderings.stored import DECODING, read_decoding
from ordo.settings import NONE


@dataclass(frozen=True)
class OrdererParts:
    run: Path
    orderer: Path
    embeddings: dict[str, Path]
    models: dict[str, Path]
    """The pretrained models that it uses unchanged, by their names in params."""

    @classmethod
    def of_run(cls, run: Path, artifact: Callable[[str, str], Path]) -> Self:
        """Find a run's parts in a workspace. `artifact(table, name)` gives an entry's folder."""
        orderer = artifact("orderers", read_decoding(run).settings.orderer)
        used = read_orderer_settings(orderer).embeddings.used()
        embeddings = {node: artifact("embeddings", name) for node, name in used.items()}
        models = {
            name: artifact("models", name) for name in _pretrained_names(run, orderer, embeddings)
        }
        return cls(run, orderer, embeddings, models)

    @classmethod
    def of_export(cls, folder: Path) -> Self:
        if not (folder / DECODING).is_file():
            raise OrdoError(f"{folder} is not an exported orderer; make one with `ordo export`")
        orderer = folder / "orderer"
        used = read_orderer_settings(orderer).embeddings.used()
        embeddings = {node: folder / "embeddings" / node for node in used}
        models = {
            name: pretrained(folder, name)
            for name in _pretrained_names(folder, orderer, embeddings)
        }
        return cls(folder, orderer, embeddings, models)

    @property
    def files(self) -> list[Path]:
        """All that its answers depend on."""
        cards = (folder / CARD for folder in self.embeddings.values())
        return [self.run / DECODING, self.orderer, *cards, *self.models.values()]

    def export(self, folder: Path) -> None:
        """Copy its own files. `ordo export` adds the pretrained models."""
        copy(self.run / DECODING, folder / DECODING)
        copy(self.orderer, folder / "orderer")
        for node, origin in self.embeddings.items():
            copy(origin / CARD, folder / "embeddings" / node / CARD)


def _pretrained_names(run: Path, orderer: Path, embeddings: dict[str, Path]) -> list[str]:
    tuned = read_orderer_settings(orderer).encoders.used().values()
    frozen = (read_settings(folder).model for folder in embeddings.values())
    return sorted({*tuned, *frozen, read_decoding(run).settings.language_model} - {NONE})
