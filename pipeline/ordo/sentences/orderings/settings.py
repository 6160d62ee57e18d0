"""How an orderer's pair scores are decoded."""

from typing import Literal, Self

from pydantic import NonNegativeFloat, model_validator

from ordo.settings import NONE, Name, Settings, Slot


class OrderingSettings(Settings):
    orderer: Name
    corpus: Slot = NONE
    """The corpus to score on, if not the one that the orderer was trained on."""
    decoder: Literal["topological", "best", "rerank"] = "topological"
    adjacency_weight: NonNegativeFloat = 1.0
    language_model: Slot = NONE
    """An entry of `models`, for the decoder `rerank`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.decoder == "rerank") == (self.language_model == NONE):
            raise ValueError("language_model", "is needed by the decoder rerank, and by no other")
        return self
