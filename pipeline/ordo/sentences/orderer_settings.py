"""What an orderer is made of. No torch, so that params are checked at once."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ordo.files.cards import read_card
from ordo.sentences.embeddings import Pooling
from ordo.settings import NONE, Name, Settings, Slot
from ordo.training.settings import TrainingSettings

CARD = "orderer.json"

Method = Literal["stack", "crossread", "btsort", "random"]


class EncoderSlots(Settings):
    sentence: Slot
    global_: Slot = Field(alias="global")

    def used(self) -> dict[str, str]:
        """The entry that each used slot names."""
        return {node: name for node, name in self.model_dump(by_alias=True).items() if name != NONE}

    def folders(self, parent: Path) -> dict[str, Path]:
        """The artifact of each used slot, where `parent` has a folder for each entry."""
        return {node: parent / name for node, name in self.used().items()}


class EmbeddingSlots(EncoderSlots):
    past: Slot
    future: Slot


class TuningSettings(Settings):
    layers: NonNegativeInt | Literal["all"] = "all"
    """How many of the top layers are trained. `all` trains the word embeddings too."""
    depth: PositiveInt | None = None
    """Cut the encoders off after this layer."""
    pooling: Pooling = "first"
    learning_rate: PositiveFloat = 1e-6


class NetworkSettings(Settings):
    hidden: PositiveInt = 200
    dropout: float = Field(default=0.0, ge=0, lt=1)
    standardise: bool = False
    members: PositiveInt = 1
    """Networks that are trained side by side, and whose scores are averaged."""
    one_commonsense_relation: bool = False
    backend: Literal["torch", "dgl", "auto"] = "torch"
    """What trains the RGCN. `auto` is DGL where it is installed and serves the device."""


class OrdererSettings(Settings):
    corpus: Name
    method: Method
    embeddings: EmbeddingSlots
    """Nodes that are read from Parquet."""
    encoders: EncoderSlots
    """Nodes that a model encodes during training."""
    tuning: TuningSettings = TuningSettings()
    network: NetworkSettings = NetworkSettings()
    sample_sentences: int | None = Field(default=None, ge=2)
    """In each epoch, train on this many of a longer document's sentences."""
    training: TrainingSettings = TrainingSettings()

    @property
    def reads_tokens(self) -> bool:
        return self.method == "crossread"

    @model_validator(mode="after")
    def _check(self) -> Self:
        stored, tuned = set(self.embeddings.used()), set(self.encoders.used())
        if both := stored & tuned:
            raise ValueError("encoders", min(both), "has an embedding too; set one of them to none")
        if self.method == "stack" and "sentence" not in stored | tuned:
            raise ValueError("stack needs embeddings.sentence or encoders.sentence")
        only: dict[str, tuple[set[str], set[str], str]] = {
            "crossread": ({"sentence"}, set(), "embeddings.sentence and no other slot"),
            "btsort": (set(), {"sentence"}, "encoders.sentence and no other slot"),
            "random": (set(), set(), "none in every slot"),
        }
        if self.method in only and (stored, tuned) != only[self.method][:2]:
            raise ValueError(f"{self.method} takes {only[self.method][2]}")
        if self.method == "btsort" and self.network.members > 1:
            raise ValueError("network", "members", "btsort takes only one")
        return self


def read_orderer_settings(folder: Path) -> OrdererSettings:
    """The settings of a trained orderer."""
    return OrdererSettings.parse(read_card(folder / CARD)["settings"], str(folder / CARD))
