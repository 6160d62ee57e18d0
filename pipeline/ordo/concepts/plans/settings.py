"""Which strategy orders the concept sets."""

from typing import Self

from pydantic import NonNegativeInt, PositiveFloat, model_validator

from ordo.concepts.plans.strategies import STRATEGIES, Strategy
from ordo.settings import NONE, Name, Settings, Slot


class PlanSettings(Settings):
    """An order for each concept set, chosen by a strategy."""

    sets: Name
    """The entry of `concept_sets` to order."""
    walks: Slot
    """An entry of `walks`, or `none`. The strategy `probabilistic` needs one, and `learned` may
    have one."""
    generation: Slot
    """The entry of `generations` that the strategy `generated` takes its orders from, or `none`."""
    strategy: str
    """`original`, `random`, `probabilistic`, `example`, `generated` or `learned`."""
    smoothing: PositiveFloat = 1.0
    """What is added to the count of each pair of concepts."""
    seed: NonNegativeInt = 0
    """The seed of random orders, and of the way that ties are broken."""

    @property
    def traits(self) -> Strategy:
        return STRATEGIES[self.strategy]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.strategy not in STRATEGIES:
            cure = f"use {', '.join(STRATEGIES)}, or bring in your own with `ordo add`"
            raise ValueError("strategy", f"is {self.strategy!r}; {cure}")
        for slot in ("walks", "generation"):
            used = getattr(self, slot) != NONE
            if slot in self.traits.needs and not used:
                raise ValueError(slot, f"is needed by the strategy {self.strategy}")
            if used and slot not in self.traits.needs + self.traits.takes:
                raise ValueError(slot, f"is not for the strategy {self.strategy}; set it to none")
        return self
