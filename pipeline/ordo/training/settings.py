"""How a model is trained. No torch, so that params are checked at once."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ordo.settings import Settings

Precision = Literal["fp32", "bf16", "auto"]
"""`auto` is bf16 on hardware that has it, and else fp32."""


class TrainingSettings(Settings):
    """The training loop that orderers and generators share. Its optimiser is AdamW."""

    epochs: NonNegativeInt = 10
    """Passes over the training data. With 0, nothing is trained, and the model is scored as it
    starts."""
    batch_size: PositiveInt = 8
    """The examples in an optimiser step, over all processes."""
    accumulation: PositiveInt = 1
    """The parts that each process cuts its share of a batch into, to save memory. The gradient is
    the same."""
    learning_rate: PositiveFloat = 1e-4
    """The full learning rate, which `warmup` and `schedule` scale."""
    weight_decay: float = Field(default=0.0, ge=0)
    """AdamW's weight decay."""
    schedule: Literal["constant", "linear"] = "constant"
    """After the warm-up, the rate stays `constant`, or falls to zero in a `linear` way."""
    warmup: float = Field(default=0.0, ge=0)
    """The steps over which the rate rises: a share of all steps if under 1, and else a number."""
    clip: PositiveFloat | None = None
    """The largest norm of a gradient."""
    validations: PositiveInt = 1
    """The validations in each epoch. The weights that validate best are kept."""
    patience: PositiveInt | None = None
    """Stop after this many validations with no new best."""
    sort_by_size: bool = False
    """Batch examples of like size. This wastes less time on padding, and costs a little
    accuracy."""
    precision: Precision = "fp32"
    """The precision of training steps: `fp32`, `bf16`, or `auto` for bf16 where the hardware has
    it. Validation is in fp32. On CUDA, fp32 steps use TF32."""
    gradient_checkpointing: bool = False
    """Save memory in pretrained models by computing their activations twice."""
    seed: NonNegativeInt = 0
    """The seed of the first weights, the batches and dropout. The report gives the mean and spread
    of runs that differ only in this."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.accumulation > self.batch_size:
            raise ValueError("accumulation", "cuts a batch into parts, so it is at most batch_size")
        return self
