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
    """A kind of orderer, and what it needs."""

    network: str
    """The class that maps examples to `Logits`. It may have `fit` and `tokenise`, as STaCK has."""
    slots: tuple[str, ...] | None = None
    """The slots that must be used, and no others. None allows any, with one for the sentences."""
    tokens: bool = False
    """Whether it reads the tokens' states."""
    one_way: bool = False
    """Whether it reads a pair one way round, so that each epoch must shuffle afresh."""
    trained: bool = True
    from_text: bool = False
    """Whether it learns from the training text alone, and needs no embeddings of that split."""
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
    """For the sentence nodes."""
    global_: Slot = Field(alias="global")
    """For the global node, which stands for the whole document."""

    def used(self) -> dict[str, str]:
        """Return the entry that each used slot names."""
        return {node: name for node, name in self.model_dump(by_alias=True).items() if name != NONE}

    def folders(self, parent: Path) -> dict[str, Path]:
        """Return the artifact of each used slot, where `parent` has a folder for each entry."""
        return {node: parent / name for node, name in self.used().items()}


class EmbeddingSlots(EncoderSlots):
    past: Slot
    """For the commonsense nodes of what came before each sentence."""
    future: Slot
    """For the commonsense nodes of what comes after each sentence."""


class TuningSettings(Settings):
    layers: NonNegativeInt | Literal["all"] = "all"
    """How many of the encoders' top layers are trained. `all` trains the word embeddings too."""
    depth: PositiveInt | None = None
    """Cut the encoders off after this layer."""
    pooling: Pooling = "first"
    """A text's vector is its first token's state, or the mean of its tokens'."""
    learning_rate: PositiveFloat = 1e-6
    """For the encoders, or for the adapter of `reread`."""


class NetworkSettings(Settings):
    shape_keys: ClassVar[tuple[str, ...]] = ("hidden", "members")
    """The keys that must agree with a model that training starts from."""

    hidden: PositiveInt = 200
    """The width of the hidden layers."""
    dropout: float = Field(default=0.0, ge=0, lt=1)
    """The share of features that training drops. Frozen layers drop none."""
    standardise: bool = False
    """Give each input dimension mean 0 and variance 1, as measured on up to 512 training documents.
    Frozen vectors need it."""
    members: PositiveInt = 1
    """The size of the ensemble: networks that are trained side by side, and averaged."""
    splice: float = Field(default=0.0, ge=0, lt=1)
    """For `crossread`: the share of training documents in which a sentence is replaced by one from
    another document. The network learns to find that sentence, which coherence needs."""
    weights: Literal["fp32", "fp16"] = "fp32"
    """How the trained weights are stored. `fp16` takes half the space."""


class OrdererSettings(Settings):
    """A model that scores each pair of sentences. Some methods have more keys of their own."""

    corpus: Name
    """The entry of `corpora` to train on."""
    method: str
    """`stack`, `crossread`, `reread`, `btsort` or `random`."""
    embeddings: EmbeddingSlots
    """The nodes whose vectors are stored. Each is an entry of `embeddings`, or `none`."""
    encoders: EncoderSlots
    """The nodes that a model encodes during training. Each is an entry of `models`, or `none`. A
    node with neither an embedding nor an encoder is left out of the graph."""
    tuning: TuningSettings = TuningSettings()
    """How the encoders are trained."""
    network: NetworkSettings = NetworkSettings()
    """The network above the encoders."""
    sample_sentences: int | None = Field(default=None, ge=2)
    """In each epoch, train on this many of a longer document's sentences. That costs about 0.01 of
    tau, so keep it above most documents' length."""
    excerpts: float = Field(default=0.0, ge=0, lt=1)
    """The share of training documents of over six sentences that each epoch cuts to a run of four
    to six. It teaches text that starts in mid-paragraph."""
    start_from: str | None = Field(default=None, min_length=1)
    """A ready or exported orderer, whose weights training starts with. They are kept if no epoch
    beats them. The method, the encoder, its layers and the network's shape must be that model's."""
    training: TrainingSettings = TrainingSettings()
    """The validation tau selects the weights. For `reread`, the validation loss does."""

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
        subclass = resolve_name(METHODS[values["method"]].settings)
        if subclass is not cls:
            return subclass.model_validate(values)
        # Other methods' keys are dropped, so that an entry may change its method and keep them.
        others = [resolve_name(method.settings) for method in METHODS.values()]
        return parse(_without_keys(values, others, cls))

    @model_validator(mode="after")
    def _check(self) -> Self:
        stored = self.embeddings.used()
        tuned = self.encoders.used()
        slots = self.traits.slots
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


def _without_keys(values: Any, others: list[Any], target: Any) -> Any:
    """Drop the keys that one of the settings classes `others` has, and the class `target` lacks."""
    if not isinstance(values, dict):
        return values
    foreign = {key for other in others for key in other.model_fields} - target.model_fields.keys()
    kept = {key: value for key, value in values.items() if key not in foreign}
    if "network" in kept and "network" in target.model_fields:
        other_networks = [other.model_fields["network"].annotation for other in others]
        target_network = target.model_fields["network"].annotation
        kept["network"] = _without_keys(kept["network"], other_networks, target_network)
    return kept


def read_orderer_settings(folder: Path) -> OrdererSettings:
    """Read the settings of a trained orderer."""
    return OrdererSettings.parse(read_card(folder / CARD)["settings"], str(folder / CARD))
