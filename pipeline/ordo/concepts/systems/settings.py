"""The entries of `systems` that order concepts, or write sentences from them. No torch."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ordo.settings import Name
from ordo.systems.settings import Decoder, PinnedModel, SystemSettings


class PlanSystem(SystemSettings):
    """Your own class, or a file of orders, as a plan that generators can follow."""

    sets: Name
    """The entry of `concept_sets` to order."""
    decoder: Decoder = "best"
    """How the pair scores of a class with a `score` method become an order."""
    held_out_only: bool = False
    """Don't order the training sets. A generator can then follow the plan, but not train on it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_origin()
        return self


class GenerationSystem(SystemSettings):
    """Your own class, another Ordo model or a file of sentences, as a run that writes."""

    sets: Name
    """The entry of `concept_sets` to write for."""
    model: PinnedModel | None = None
    """A ready model with its version, such as `writer@2`, or an export on Hugging Face as
    `OWNER/NAME@COMMIT`."""
    coco: list[Literal["meteor", "spice"]] = Field(default_factory=list)
    """The metrics that need Java to add for the test split: `meteor`, `spice` or both."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_origin(model=self.model)
        return self
