"""Each step's examples, read and tokenised by a thread while the step before runs."""

import math
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from ordo.training.batches import epoch_batches
from ordo.training.devices import processes
from ordo.training.settings import TrainingSettings


@dataclass(frozen=True)
class Batch:
    indices: list[int]
    """The step's examples, over all processes."""
    parts: list[Any]
    """This process's share, prepared, for each of its passes."""
    idle: bool
    """A process that a small batch leaves idle must still take part, so it works for nothing."""


def prefetched(
    prepare: Callable[[Sequence[int], int], Any],
    sizes: Sequence[int],
    settings: TrainingSettings,
    first_step: int,
) -> Generator[Batch, None, None]:
    group, per_epoch = processes(), math.ceil(len(sizes) / settings.batch_size)
    batches = lru_cache(1)(lambda epoch: epoch_batches(sizes, settings, epoch))

    def batch(step: int) -> Batch:
        epoch, place = divmod(step, per_epoch)
        indices = batches(epoch)[place]
        mine = indices[group.process_index :: group.num_processes]
        parts = np.array_split(mine or indices[:1], settings.accumulation)
        return Batch(indices, [prepare(x.tolist(), epoch) for x in parts if len(x)], not mine)

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(batch, first_step)
        for step in count(first_step + 1):
            ready, coming = coming.result(), thread.submit(batch, step)
            yield ready
