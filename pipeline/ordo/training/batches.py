"""Which examples make each step, and at what learning rate: functions of the seed alone."""

import math
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

import numpy as np

from ordo.training.devices import processes
from ordo.training.settings import TrainingSettings

Item = TypeVar("Item")

_POOL_BATCHES = 32
"""Sorting by size happens within pools of this many batches, so that batches stay random."""


def epoch_batches(sizes: Sequence[int], settings: TrainingSettings, epoch: int) -> list[list[int]]:
    """Return an epoch's batches, which have each example's index once."""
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
    """Return the share of the full learning rate at `step`, counted from 0."""
    warmup = int(settings.warmup * steps if settings.warmup < 1 else settings.warmup)
    if step < warmup:
        return (step + 1) / warmup
    return (steps - step) / (steps - warmup) if settings.schedule == "linear" else 1.0


@dataclass(frozen=True)
class StepBatch:
    indices: list[int]
    """The step's examples, over all processes."""
    parts: list[Any]
    """This process's share, prepared, for each of its passes."""
    idle: bool
    """Whether a small batch leaves this process no example. It must still take part in the step,
    so it works on another's example and counts that loss as zero."""


def prefetched(
    prepare: Callable[[Sequence[int], int], Any],
    sizes: Sequence[int],
    settings: TrainingSettings,
    first_step: int,
) -> Generator[StepBatch, None, None]:
    """Yield each step's examples, which a thread prepares while the step before runs."""
    group = processes()
    steps_per_epoch = math.ceil(len(sizes) / settings.batch_size)
    batches_of = lru_cache(1)(lambda epoch: epoch_batches(sizes, settings, epoch))

    def prepare_step(step: int) -> StepBatch:
        epoch, place = divmod(step, steps_per_epoch)
        indices = batches_of(epoch)[place]
        share = indices[group.process_index :: group.num_processes]
        parts = np.array_split(share or indices[:1], settings.accumulation)
        prepared = [prepare(part.tolist(), epoch) for part in parts if len(part)]
        return StepBatch(indices, prepared, idle=not share)

    with ThreadPoolExecutor(1) as thread:
        upcoming = thread.submit(prepare_step, first_step)
        for step in count(first_step + 1):
            batch = upcoming.result()
            upcoming = thread.submit(prepare_step, step)
            yield batch
