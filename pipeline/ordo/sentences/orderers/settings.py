"""The table of orderers, and what one is made of. No torch, so that params are checked at once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Literal, Self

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
    settings: str = "ordo.sentences.orderers.settings:OrdererSettings"
    """The class of its entries: a subclass beside its network, if it has keys of its own."""


METHODS = {
    "stack": Method(
        "ordo.sentences.orderers.networks.stack.network:Stack",
        settings="ordo.sentences.orderers.networks.stack.settings:StackSettings",
    ),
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
        settings="ordo.sentences.orderers.networks.reread.settings:RereadSettings",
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
    shape_keys: ClassVar[tuple[str, ...]] = ("hidden", "members")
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


class OrdererSettings(Settings):
    """The keys that all methods have. Parsing an entry gives its method's subclass."""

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
        return False

    @property
    def reads_tokens(self) -> bool:
        return self.traits.tokens or self.tunes_stored

    @model_validator(mode="wrap")
    @classmethod
    def _parse_for_method(cls, values: Any, parse: Callable[[Any], Self]) -> Any:
        if not isinstance(values, dict) or not isinstance(values.get("method"), str):
            return parse(values)
        if values["method"] not in METHODS:
            cure = f"use {', '.join(METHODS)}, or bring in your own with `ordo add`"
            raise ValueError("method", f"is {values['method']!r}; {cure}")
        own = resolve_name(METHODS[values["method"]].settings)
        if own is not cls:
            return own.model_validate(values)
        # Other methods' keys are dropped, so that an entry may change its method and keep them.
        others = [resolve_name(method.settings) for method in METHODS.values()]
        return parse(_without_keys(values, others, cls))

    @model_validator(mode="after")
    def _check(self) -> Self:
        stored, tuned, slots = self.embeddings.used(), self.encoders.used(), self.traits.slots
        if "global" in stored.keys() & tuned:
            raise ValueError("encoders", "global", "has an embedding too; set one of them to none")
        if slots is None and "sentence" not in stored | tuned:
            raise ValueError(f"{self.method} needs embeddings.sentence or encoders.sentence")
        used = [f"embeddings.{node}" for node in stored] + [f"encoders.{node}" for node in tuned]
        if slots is not None and set(used) != set(slots):
            taken = f"{', '.join(slots)} and no other slot" if slots else "none in every slot"
            raise ValueError(f"{self.method} takes {taken}")
        if self.network.splice and not self.traits.tokens:
            raise ValueError("network", "splice", f"is not for {self.method}")
        if self.traits.one_way and self.network.members > 1:
            raise ValueError("network", "members", f"{self.method} takes only one")
        return self


def _without_keys(values: Any, others: list[Any], own: Any) -> Any:
    """Drop the keys that one of the settings classes `others` has, and `own` lacks."""
    if not isinstance(values, dict):
        return values
    foreign = {key for other in others for key in other.model_fields} - own.model_fields.keys()
    kept = {key: value for key, value in values.items() if key not in foreign}
    if "network" in kept and "network" in own.model_fields:
        *networks, network = (x.model_fields["network"].annotation for x in [*others, own])
        kept["network"] = _without_keys(kept["network"], networks, network)
    return kept


def read_orderer_settings(folder: Path) -> OrdererSettings:
    """The settings of a trained orderer."""
    return OrdererSettings.parse(read_card(folder / CARD)["settings"], str(folder / CARD))
