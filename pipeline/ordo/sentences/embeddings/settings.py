"""Which nodes to embed, and how. No torch, so that params are checked at once."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from ordo.settings import Name, Settings
from ordo.training.settings import Precision

Node = Literal["sentence", "past", "future", "global"]

NODES: tuple[Node, ...] = ("sentence", "past", "future", "global")

Pooling = Literal["first", "mean"]

_RELATIONS = {"past": ["isAfter"], "future": ["isBefore"]}


class EmbeddingSettings(Settings):
    """A frozen encoder's vectors for one corpus, which `embed` computes once and stores."""

    corpus: Name
    """The entry of `corpora` to embed."""
    model: Name
    """The entry of `models` that encodes it. Of an encoder-decoder, the encoder is used. A sentence
    that is too long for it is cut for the encoder alone, with a warning."""
    node: Node
    """Which of STaCK's nodes the vectors are for."""
    pooling: Pooling = "first"
    """The first token's state, as in the paper, or the mean, which suits a frozen encoder."""
    layers: list[PositiveInt] | None = Field(default=None, min_length=1)
    """The layers whose vectors are joined, counted from 1; by default, the top one. Those above the
    highest are not run."""
    relations: list[str] | None = Field(default=None, min_length=1)
    """COMET's relations: by default `[isAfter]` for `past`, and `[isBefore]` for `future`. Each
    gives a sentence one more node, with its own kind of edge."""
    keep_tokens: bool = False
    """Store the highest layer's state of each token too, which `crossread` needs."""
    normalise: bool = False
    """Read each sentence in lower case, with one spacing and one kind of quotation mark, so that
    typed and tokenised text get the same vectors. Your text comes out unchanged."""
    held_out_only: bool = False
    """Leave out the training split. Only `reread` can do without it."""
    precision: Precision = "fp32"
    """For the training split. The others always use fp32."""
    batch_tokens: PositiveInt = 2048
    """The tokens in a batch."""
    shard_documents: PositiveInt = 512
    """The documents between two saves."""
    stand_in_for: str | None = None
    """The paper's model that this one replaces. The results name it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.relations and self.node not in _RELATIONS:
            raise ValueError("relations", "is only for past and future nodes")
        if self.keep_tokens and self.node != "sentence":
            raise ValueError("keep_tokens", "is only for sentence nodes")
        return self

    @property
    def prompts(self) -> list[str]:
        """The texts that are appended to a sentence: one for each node that it gets."""
        relations = self.relations or _RELATIONS.get(self.node)
        return [f" {relation} [GEN]" for relation in relations] if relations else [""]
