"""What may be asked of a decoder. It imports little, so that a slip is refused at once."""

from numbers import Integral
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, model_validator

from ordo.errors import OrdoError
from ordo.settings import NONE, Name, Settings, Slot

MAX_ORDERS = 1000


class OrderingSettings(Settings):
    """A run: an orderer with a decoder, which `evaluate_orders` scores on the test split."""

    orderer: Name
    """The entry of `orderers` whose pair scores are decoded."""
    decoder: Literal["topological", "best", "rerank", "consensus"] = "topological"
    """How pair scores become an order. Changing it trains and scores nothing again."""
    adjacency_weight: NonNegativeFloat = 1.0
    """How much the "directly after" scores count, if the orderer has them."""
    coherence: Literal["joins", "text", "judged"] = "joins"
    """How `ordo coherence` scores a text. `text` also weighs its opening and repetition, and
    `judged` the language model's reading of it."""
    language_model: Slot = NONE
    """For the decoders `rerank` and `consensus`: an entry of `models` that holds a causal language
    model."""
    false_alarms: float = Field(default=0.05, gt=0, le=0.05)
    """The share of validation documents in which `ordo check` may find a fault."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.language_model != NONE and self.decoder not in ("rerank", "consensus"):
            raise ValueError("language_model", "is only for the decoders rerank and consensus")
        if self.language_model == NONE and self.decoder == "rerank":
            raise ValueError("language_model", "is needed by the decoder rerank")
        if self.language_model == NONE and self.coherence == "judged":
            raise ValueError("language_model", "is needed by the coherence judged")
        return self


def check_pins(size: int, first: int | None, last: int | None) -> None:
    for name, index in (("first", first), ("last", last)):
        if index is not None and not (isinstance(index, Integral) and 0 <= index < size):
            raise OrdoError(f"{name} is {index!r:.20}, but the sentences are 0 to {size - 1}")
    if first is not None and first == last and size > 1:
        raise OrdoError(f"sentence {first} cannot be both first and last")
