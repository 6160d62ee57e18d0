"""Resume state: all that a killed run needs to go on as if it had not been."""

import logging
import os
import pickle
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import torch

from ordo.artifacts.atomic import new_file
from ordo.errors import OrdoError
from ordo.training.curves import CurvePoint

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    step: int = 0
    loss_sum: float = 0.0
    """The sum of the training loss's terms since the last validation."""
    loss_terms: int = 0
    points: list[CurvePoint] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)


def trained_weights(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Return a copy of the parameters that training changes."""
    parameters = model.named_parameters()
    return _copied((name, weight) for name, weight in parameters if weight.requires_grad)


class Checkpoint:
    """One file, whose name must be a key for the run's inputs, params and code."""

    def __init__(self, path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer):
        self.path = path
        self.model = model
        self.optimiser = optimiser
        self._saved_at = time.monotonic()
        seconds = os.environ.get("ORDO_CHECKPOINT_SECONDS", "120")
        if not seconds.isdecimal():
            raise OrdoError(f"ORDO_CHECKPOINT_SECONDS is {seconds!r}; use a whole number")
        self._interval = int(seconds)
        self._thread = ThreadPoolExecutor(1)
        self._writing: list[Future[None]] = []

    def restore(self) -> Progress:
        """Load the saved weights and optimiser, if the file is sound, and return the progress."""
        try:
            # torch.load does not check the checksums that its file has.
            with ZipFile(self.path) as archive:
                if archive.testzip():
                    raise BadZipFile
            state = torch.load(self.path, map_location="cpu", weights_only=True)
        except FileNotFoundError:
            return Progress()
        except (BadZipFile, RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            logger.warning("%s is damaged, so training starts again", self.path)
            return Progress()
        self.model.load_state_dict(state.pop("weights"), strict=False)
        self.optimiser.load_state_dict(state.pop("optimiser"))
        logger.info("resuming after step %d", state["step"])
        return Progress(**state | {"points": [CurvePoint(**point) for point in state["points"]]})

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= self._interval

    def save(self, progress: Progress) -> None:
        """Copy the state, and write the copy while training goes on."""
        self.close()
        optimiser = self.optimiser.state_dict()
        moments = {key: _copied(tensors.items()) for key, tensors in optimiser["state"].items()}
        state = vars(progress) | {
            "points": [asdict(point) for point in progress.points],
            "weights": trained_weights(self.model),
            "optimiser": optimiser | {"state": moments},
        }
        self._writing.append(self._thread.submit(self._write, state))
        self._saved_at = time.monotonic()

    def close(self) -> None:
        """Wait until the last copy is written. Raise what writing it raised."""
        while self._writing:
            self._writing.pop().result()

    def _write(self, state: dict[str, Any]) -> None:
        # Through a file object, so that a full disk raises an error that says so.
        with new_file(self.path) as partial, partial.open("wb") as file:
            torch.save(state, file)


def _copied(named: Iterable[tuple[str, torch.Tensor]]) -> dict[str, torch.Tensor]:
    return {name: value.detach().to("cpu", copy=True) for name, value in named}
