"""Reread's own keys. No torch."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from ordo.sentences.orderers.settings import OrdererSettings


class RereadSettings(OrdererSettings):
    sample_pairs: PositiveInt | None = None
    """The pairs that the reader trains on in each epoch. By default, one for each document."""
    series: float = Field(default=0.0, ge=0, le=1)
    """The share of those pairs that are made up to teach dates, weekdays and numbered steps."""
    both_ways: bool = True
    """Whether the reader reads each pair both ways round. Once takes half the time."""

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if not self.start_from:
            raise ValueError("start_from", "is needed: reread adds to a trained Crossread model")
        return self
