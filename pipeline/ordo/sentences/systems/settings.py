"""The entries of `systems` that order sentences. No torch."""

from typing import Literal, Self

from pydantic import model_validator

from ordo.sentences.systems.prompted import PromptedSettings
from ordo.settings import Name, Settings
from ordo.systems.settings import Decoder, PinnedModel, SystemSettings


class OrderingSystem(SystemSettings):
    corpus: Name
    model: PinnedModel | None = None
    prompted: PromptedSettings | None = None
    """A language model behind an endpoint."""
    decoder: Decoder = "best"
    indices_into: Literal["input", "gold"] | None = None
    """What a file's indices count: the sentences as the test split shows them, or in true order."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_origin(model=self.model, prompted=self.prompted)
        if self.indices_into and (self.class_ or self.model or self.prompted):
            raise ValueError("indices_into", "is only for a file of predictions")
        return self


class Transfer(Settings):
    ordering: Name
    """The run whose model answers, as `ordo export` would write it."""
    corpus: Name
    """The corpus that it is scored on."""
