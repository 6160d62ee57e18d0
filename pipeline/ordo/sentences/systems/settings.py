"""The entries of `systems` that order sentences. No torch."""

from typing import Literal, Self

from pydantic import model_validator

from ordo.sentences.systems.prompted import PromptedSettings
from ordo.settings import Name, Settings
from ordo.systems.settings import Decoder, PinnedModel, SystemSettings


class OrderingSystem(SystemSettings):
    """Your own class, a file of predictions, another Ordo model or a prompted language model, as a
    run that orders sentences."""

    corpus: Name
    """The entry of `corpora` to order."""
    model: PinnedModel | None = None
    """A ready model with its version, such as `english@2`, or an export on Hugging Face as
    `OWNER/NAME@COMMIT`."""
    prompted: PromptedSettings | None = None
    """A language model behind an [endpoint](endpoints.md)."""
    decoder: Decoder = "best"
    """How the pair scores of a class with a `score` method become an order. `best` has the highest
    sum of log odds, and `topological` is STaCK's sort."""
    indices_into: Literal["input", "gold"] | None = None
    """What a file's indices count: the sentences as the test split shows them (`input`), or in
    their true order (`gold`)."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_origin(model=self.model, prompted=self.prompted)
        if self.indices_into and (self.class_ or self.model or self.prompted):
            raise ValueError("indices_into", "is only for a file of predictions")
        return self


class Transfer(Settings):
    """One of your trained orderers, scored on another corpus. It has only these two keys."""

    ordering: Name
    """The entry of `orderings` whose model answers."""
    corpus: Name
    """The entry of `corpora` to order."""
