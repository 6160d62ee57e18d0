"""The device, its precision, and the processes that share the work."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ordo.errors import OrdoError
from ordo.training.settings import Precision

if TYPE_CHECKING:
    from accelerate import PartialState

Item = TypeVar("Item")
Result = TypeVar("Result")


def processes() -> "PartialState":
    """Join the processes that were launched together, and return this one's place among them.

    Only a stage may call this. A program that merely loads a model may run under a launcher of
    its own, whose variables Accelerate would take for a group to join.
    """
    from accelerate import PartialState

    # One process may have hours of shards left when the rest are done. NCCL would wait ten minutes.
    group = PartialState(cpu=cpu_only(), timeout=timedelta(days=1))
    if group.device.type == "cpu":
        # A launched process gets "cpu:0". Moving weights there copies them to another alignment,
        # and a product with one row then rounds otherwise than in a single process.
        group.device = torch.device("cpu")
    return group


def choose_device(name: str | torch.device | None) -> torch.device:
    """Return the device that a user names, or else a GPU if there is one."""
    if name is None:
        if cpu_only():
            return torch.device("cpu")
        if torch.cuda.is_available():  # In a launched stage, `processes` has made its own current.
            return torch.device("cuda", torch.cuda.current_device())
        return torch.device("mps")
    available = ["cpu"]
    if torch.cuda.device_count():
        available += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if torch.backends.mps.is_available():
        available.append("mps")
    if str(name) not in available:
        raise OrdoError(f"there is no device {str(name)!r:.40} here; use {' or '.join(available)}")
    return torch.device(name)


def cpu_only() -> bool:
    # Accelerate joins CPU processes into a group only when it is told that they are on the CPU.
    forced = os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("1", "true")
    return forced or not (torch.cuda.is_available() or torch.backends.mps.is_available())


def shared_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Do as `map` does, with the items dealt out to the processes. Each gets all the results."""
    from accelerate.utils import gather_object

    group = processes()
    share = range(group.process_index, len(items), group.num_processes)
    results = dict(gather_object([(index, work(items[index])) for index in share]))
    return [results[index] for index in range(len(items))]


def uses_bf16(precision: Precision, device: torch.device) -> bool:
    if precision != "auto":
        return precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def autocast(precision: Precision, device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bf16(precision, device))


@contextmanager
def tf32() -> Iterator[None]:
    """Let CUDA's tensor cores multiply fp32 matrices, at ten bits. Not for scores that may tie."""
    matmul = torch.backends.cuda.matmul
    before = matmul.allow_tf32
    matmul.allow_tf32 = True
    try:
        yield
    finally:
        matmul.allow_tf32 = before


def to_device(array: NDArray[Any], device: torch.device) -> torch.Tensor:
    """Copy an array to the device, without waiting for the work that a GPU has queued."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def indices_to_device(arrays: Sequence[NDArray[Any]], device: torch.device) -> list[torch.Tensor]:
    """Copy several arrays of whole numbers to the device in one transfer."""
    joined = to_device(np.concatenate([array.ravel() for array in arrays], dtype=np.int64), device)
    parts = joined.split([array.size for array in arrays])
    return [part.view(array.shape) for part, array in zip(parts, arrays, strict=True)]
