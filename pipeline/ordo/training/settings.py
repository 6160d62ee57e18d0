"""How a model is trained. No torch, so that params are checked at once."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ordo.settings import Settings

Precision = Literal["fp32", "bf16", "auto"]
"""`auto` is bf16 on hardware that has it, and else fp32."""


class TrainingSettings(Settings):
    epochs: NonNegativeInt = 10
    """With 0, the model stays as it starts."""
    batch_size: PositiveInt = 8
    """Examples in an optimiser step, however many processes and passes share them."""
    accumulation: PositiveInt = 1
    """Passes that each process cuts its part of a batch into, to save memory."""
    learning_rate: PositiveFloat = 1e-4
    weight_decay: float = Field(default=0.0, ge=0)
    schedule: Literal["constant", "linear"] = "constant"
    warmup: float = Field(default=0.0, ge=0)
    """A share of the steps or, from 1, their number."""
    clip: PositiveFloat | None = None
    validations: PositiveInt = 1
    """In each epoch."""
    patience: PositiveInt | None = None
    """Stop after this many validations without a new best."""
    sort_by_size: bool = False
    """Batch examples of like size, which wastes less on padding."""
    precision: Precision = "fp32"
    gradient_checkpointing: bool = False
    seed: NonNegativeInt = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.accumulation > self.batch_size:
            raise ValueError("accumulation", "cuts a batch into parts, so it is at most batch_size")
        return self
