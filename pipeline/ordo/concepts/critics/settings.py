"""What a critic learns from, and what it stores. No torch."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from ordo.artifacts.cards import read_card
from ordo.settings import Name, Settings
from ordo.sources.settings import NO_PATH

CARD = "critic.json"


class CriticSettings(Settings):
    model: Name
    """The encoder, which stays frozen."""
    path: str = Field(min_length=1)
    """A file of labelled sentences."""
    start_from: str | None = Field(default=None, min_length=1)
    """Or a ready or exported generator, whose critic is taken as it is."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.path == NO_PATH) == (self.start_from is None):
            raise ValueError("give one of path and start_from")
        return self


class CriticCard(Settings):
    model: Name
    weights: list[float]
    """One for each of the encoder's dimensions."""
    bias: float
    scores: dict[str, float]
    """From cross-validation."""


def read_critic_card(folder: Path) -> CriticCard:
    return CriticCard.parse(read_card(folder / CARD), str(folder / CARD))
