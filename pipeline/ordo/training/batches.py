"""Which examples make each step, and at what learning rate: functions of the seed alone."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ordo.training.settings import TrainingSettings

Item = TypeVar("Item")

_POOL_BATCHES = 32
"""Sorting by size happens within pools of this many batches, so that batches stay random."""


def epoch_batches(sizes: Sequence[int], settings: TrainingSettings, epoch: int) -> list[list[int]]:
    """Each example's index, once."""
    random = np.random.default_rng([settings.seed, epoch])
    order = random.permutation(len(sizes)).tolist()
    if settings.sort_by_size:
        pools = chunks(order, _POOL_BATCHES * settings.batch_size)
        order = [index for pool in pools for index in sorted(pool, key=sizes.__getitem__)]
    batches = chunks(order, settings.batch_size)
    return [batches[index] for index in random.permutation(len(batches))]


def chunks(items: Sequence[Item], size: int) -> list[list[Item]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def rate_factor(settings: TrainingSettings, step: int, steps: int) -> float:
    """The share of the full learning rate at `step`, counted from 0."""
    warmup = int(settings.warmup * (steps if settings.warmup < 1 else 1))
    if step < warmup:
        return (step + 1) / warmup
    return (steps - step) / (steps - warmup) if settings.schedule == "linear" else 1.0
