"""The table of orderers, and what one is made of. No torch, so that params are checked at once."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ordo.artifacts.cards import read_card
from ordo.sentences.embeddings.settings import Pooling
from ordo.settings import NONE, Name, Settings, Slot
from ordo.training.settings import TrainingSettings

CARD = "orderer.json"


@dataclass(frozen=True)
class Method:
    network: str
    """Its class, from examples to `Logits`. It may have `fit` and `tokenise`, as STaCK's does."""
    slots: tuple[str, ...] | None = None
    """The slots that it takes, and no others. None: any, with one for the sentences."""
    tokens: bool = False
    """Whether it reads the tokens' states."""
    one_way: bool = False
    """It reads a pair one way round, so each epoch shuffles afresh. It has no members."""
    trained: bool = True
    from_text: bool = False
    """It learns from the training text alone, and needs no embeddings of that split."""


METHODS = {
    "stack": Method("ordo.sentences.orderers.networks.stack.network:Stack"),
    "crossread": Method(
        "ordo.sentences.orderers.networks.crossread.network:Crossread",
        ("embeddings.sentence",),
        tokens=True,
    ),
    "reread": Method(
        "ordo.sentences.orderers.networks.reread.network:Reread",
        ("embeddings.sentence", "encoders.sentence"),
        tokens=True,
        from_text=True,
    ),
    "btsort": Method(
        "ordo.sentences.orderers.networks.btsort:BTSort", ("encoders.sentence",), one_way=True
    ),
    "random": Method("ordo.sentences.orderers.networks.chance:Chance", (), trained=False),
}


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
    shape_keys: ClassVar[tuple[str, ...]] = (
        "hidden",
        "leaf_scale",
        "members",
        "one_commonsense_relation",
    )
    """Those that must agree with a model that training starts from."""

    hidden: PositiveInt = 200
    dropout: float = Field(default=0.0, ge=0, lt=1)
    standardise: bool = False
    members: PositiveInt = 1
    """Networks that are trained side by side, and whose scores are averaged."""
    splice: float = Field(default=0.0, ge=0, lt=1)
    """Crossread's share of training documents that get a sentence from another, to find it."""
    weights: Literal["fp32", "fp16"] = "fp32"
    """How the trained weights are stored."""
    leaf_scale: PositiveFloat = 1.0
    """What STaCK multiplies its commonsense and global nodes by."""
    one_commonsense_relation: bool = False
    backend: Literal["torch", "dgl", "auto"] = "torch"
    """What trains the RGCN. `auto` is DGL where it is installed and serves the device."""


class OrdererSettings(Settings):
    corpus: Name
    method: str
    embeddings: EmbeddingSlots
    """Nodes that are read from Parquet."""
    encoders: EncoderSlots
    """Nodes that a model encodes during training."""
    tuning: TuningSettings = TuningSettings()
    network: NetworkSettings = NetworkSettings()
    sample_sentences: int | None = Field(default=None, ge=2)
    """In each epoch, train on this many of a longer document's sentences."""
    sample_pairs: PositiveInt | None = None
    """The pairs that reread's reader trains on in each epoch. By default, one for each document."""
    excerpts: float = Field(default=0.0, ge=0, lt=1)
    """The share of long training documents that are cut to a run of neighbouring sentences."""
    start_from: str | None = Field(default=None, min_length=1)
    """A ready or exported orderer, whose weights training starts with."""
    training: TrainingSettings = TrainingSettings()

    @property
    def traits(self) -> Method:
        return METHODS[self.method]

    @property
    def tunes_stored(self) -> bool:
        """Whether the sentence encoder's frozen layers are read from Parquet, and not run."""
        slots = self.embeddings.sentence, self.encoders.sentence
        return self.method == "stack" and NONE not in slots

    @property
    def reads_tokens(self) -> bool:
        return self.traits.tokens or self.tunes_stored

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.method not in METHODS:
            raise ValueError("method", f"is {self.method!r}; use {', '.join(METHODS)}")
        stored, tuned, slots = self.embeddings.used(), self.encoders.used(), self.traits.slots
        if "global" in stored.keys() & tuned:
            raise ValueError("encoders", "global", "has an embedding too; set one of them to none")
        if slots is None and "sentence" not in stored | tuned:
            raise ValueError(f"{self.method} needs embeddings.sentence or encoders.sentence")
        used = [f"embeddings.{node}" for node in stored] + [f"encoders.{node}" for node in tuned]
        if slots is not None and set(used) != set(slots):
            taken = f"{', '.join(slots)} and no other slot" if slots else "none in every slot"
            raise ValueError(f"{self.method} takes {taken}")
        layers, depth = self.tuning.layers, self.tuning.depth or 0
        if self.tunes_stored and (layers == "all" or not 0 < layers < depth):
            cure = "set one of them to none, or set tuning.layers from 1 to below tuning.depth"
            raise ValueError("encoders", "sentence", f"has an embedding too; {cure}")
        if self.method == "reread" and not self.start_from:
            raise ValueError("start_from", "is needed: reread adds to a trained Crossread model")
        if self.network.splice and not self.traits.tokens:
            raise ValueError("network", "splice", f"is not for {self.method}")
        if self.traits.one_way and self.network.members > 1:
            raise ValueError("network", "members", f"{self.method} takes only one")
        return self


def read_orderer_settings(folder: Path) -> OrdererSettings:
    """The settings of a trained orderer."""
    return OrdererSettings.parse(read_card(folder / CARD)["settings"], str(folder / CARD))
