"""The entries of `systems` that order concepts, or write sentences from them. No torch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ordo.settings import Name
from ordo.systems.settings import Decoder, PinnedModel, SystemSettings


class PlanSystem(SystemSettings):
    sets: Name
    decoder: Decoder = "best"
    held_out_only: bool = False
    """Don't order the training sets. A generator can then follow the plan, but not train on it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_origin()
        return self


class GenerationSystem(SystemSettings):
    sets: Name
    model: PinnedModel | None = None
    coco: list[Literal["meteor", "spice"]] = Field(default_factory=list)
    """The metrics to add that need Java."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_origin(model=self.model)
        return self
