"""The operations in a step, and the times that the host would wait for a GPU, counted on a CPU.

python -m benchmarks.counts

The models have the papers' depth, a tiny width and random weights. Each job runs at two lengths,
and a step's counts are taken from the difference. It needs no network, DVC, DGL or Polars.
"""

import os
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.weak import WeakIdKeyDictionary

from benchmarks import gpu
from ordo.concepts.generators.examples import TrainingPair

_READS = {"_local_scalar_dense", "nonzero", "equal", "masked_select", "_unique2"}
_COPIES = {"cpu", "tolist", "numpy"}
_FREE = {"empty", "new_empty", "empty_like", "_unsafe_view", "lift_fresh"}
_TRAINING = {"epochs": 1, "precision": "fp32"}


@contextmanager
def counting() -> Iterator[Counter[str]]:
    """Count this thread's `operations`, but not views, and its `waits` for their results."""
    counts: Counter[str] = Counter()
    on_host = WeakIdKeyDictionary()

    class Operations(TorchDispatchMode):
        def __torch_dispatch__(self, op: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
            with self:
                if (parts := op.decompose(*args, **kwargs or {})) is not NotImplemented:
                    return parts
            name, result = op.overloadpacket.__name__, op(*args, **kwargs or {})
            tensors = [each for each in args if torch.is_tensor(each)]
            # LayerDrop draws its number on the host, whatever the device.
            if name == "rand" or (tensors and all(each in on_host for each in tensors)):
                on_host.update({result: True} if torch.is_tensor(result) else {})
            elif name in _READS or (name == "index" and _has_mask(args[1])):
                counts["waits"] += 1
            elif not op.is_view and name not in _FREE:
                counts["operations"] += 1
            return result

    class Copies(TorchFunctionMode):
        def __torch_function__(self, call: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = call(*args, **kwargs or {})
            if getattr(call, "__name__", "") in _COPIES and args[0] not in on_host:
                counts["waits"] += 1
                if torch.is_tensor(result):
                    on_host[result := result.detach()] = True
            return result

    with Copies(), Operations():
        yield counts


def _has_mask(indices: list[torch.Tensor | None]) -> bool:
    return any(each is not None and each.dtype == torch.bool for each in indices)


def a_step(job: Callable[[int], object], few: int, many: int) -> tuple[float, float]:
    """Operations and waits. `job` takes a number of steps."""
    totals = []
    for steps in (few, many):
        random.seed(0)
        with counting() as counts:
            job(steps)
        totals.append(counts)
    operations, waits = (
        (totals[1][x] - totals[0][x]) / (many - few) for x in ("operations", "waits")
    )
    return operations, waits


def _training(set_up: Any, make: Any, batch: int, folder: Path, steps: int) -> None:
    set_up(folder, _TRAINING)(make(batch * steps))


def _search(set_up: Any, folder: Path, steps: int) -> None:
    set_up(folder, _TRAINING, tokens=steps)(_ragged(8))


def _ragged(count: int) -> list[TrainingPair]:
    """Of several lengths, so that a batch has padding."""
    return [
        TrainingPair(gpu.words(3 + n % 3), " ".join(gpu.words(3 + n % 2))) for n in range(count)
    ]


JOBS: dict[str, Callable[[Path, int], None]] = {
    "Beam search, BART": partial(_search, gpu.generate),
    "  by transformers' generate": partial(_search, gpu.generate_by_transformers),
    "Tuning BART": partial(_training, gpu.tune_bart, _ragged, gpu.BATCH),
    "  by Seq2SeqTrainer": partial(_training, gpu.tune_bart_by_trainer, _ragged, gpu.BATCH),
    "Tuning STaCK": partial(_training, gpu.tune_stack, gpu.abstracts, 8),
}


def main() -> None:
    os.environ["ACCELERATE_USE_CPU"] = "1"
    print(f"{'A step of':30}{'operations':>12}{'waits':>8}")
    with tempfile.TemporaryDirectory() as folder:
        gpu.save_models(Path(folder), tiny=True, layers=12)
        for name, job in JOBS.items():
            operations, waits = a_step(partial(job, Path(folder)), 4, 6)
            print(f"{name:30}{operations:12.0f}{waits:8.1f}", flush=True)


if __name__ == "__main__":
    main()
