"""What a critic learns from, and what it stores. No torch."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from ordo.artifacts.cards import read_card
from ordo.settings import Name, Settings
from ordo.sources.settings import NO_PATH

CARD = "critic.json"


class CriticSettings(Settings):
    """A linear head on a frozen encoder, which gives the chance that a sentence makes sense."""

    model: Name
    """The entry of `models` that is the encoder, such as a T5 or a BERT. It stays frozen."""
    path: str = Field(min_length=1)
    """A file with the columns `concepts`, `sentence` and `label`, which is `fine`, `doubtful` or
    `odd`. Label several of the generator's own sentences for each set."""
    start_from: str | None = Field(default=None, min_length=1)
    """A ready or exported generator, whose critic is taken as it is. Set `path` to `data/none`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.path == NO_PATH) == (self.start_from is None):
            raise ValueError("give one of path and start_from")
        return self


class CriticCard(Settings):
    """A trained critic."""

    model: Name
    """The encoder's name in `models`."""
    weights: list[float]
    """The head's weight for each of the encoder's dimensions."""
    bias: float
    """The head's bias."""
    scores: dict[str, float]
    """The head's scores in cross-validation."""


def read_critic_card(folder: Path) -> CriticCard:
    return CriticCard.parse(read_card(folder / CARD), str(folder / CARD))
