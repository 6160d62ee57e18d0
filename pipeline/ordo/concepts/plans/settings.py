"""Which strategy orders the concept sets."""

from typing import Literal, Self

from pydantic import NonNegativeInt, PositiveFloat, model_validator

from ordo.settings import NONE, Name, Settings, Slot


class PlanSettings(Settings):
    sets: Name
    walks: Slot
    generation: Slot
    strategy: Literal["original", "random", "probabilistic", "example", "learned", "generated"]
    smoothing: PositiveFloat = 1.0
    seed: NonNegativeInt = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.strategy != "learned" and (self.strategy == "probabilistic") == (
            self.walks == NONE
        ):
            raise ValueError("walks", "is needed by probabilistic, optional for learned, else none")
        if (self.strategy == "generated") == (self.generation == NONE):
            raise ValueError("generation", "is needed by the strategy generated, and else is none")
        return self
