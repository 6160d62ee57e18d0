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
    corpus: Name
    model: Name
    node: Node
    pooling: Pooling = "first"
    layers: list[PositiveInt] | None = Field(default=None, min_length=1)
    relations: list[str] | None = Field(default=None, min_length=1)
    keep_tokens: bool = False
    normalise: bool = False
    """Read each sentence in lower case and one spacing, so that neither changes its vectors."""
    held_out_only: bool = False
    """Leave out the training split, for `reread`, whose reader learns from the text alone."""
    precision: Precision = "fp32"
    batch_tokens: PositiveInt = 2048
    shard_documents: PositiveInt = 512
    stand_in_for: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.relations and self.node not in _RELATIONS:
            raise ValueError("relations", "is only for past and future nodes")
        if self.keep_tokens and self.node != "sentence":
            raise ValueError("keep_tokens", "is only for sentence nodes")
        return self

    @property
    def prompts(self) -> list[str]:
        """What is appended to a sentence, for each node that it gets."""
        relations = self.relations or _RELATIONS.get(self.node)
        return [f" {relation} [GEN]" for relation in relations] if relations else [""]
