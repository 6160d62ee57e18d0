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
from ordo.training.curves import Point

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    step: int = 0
    loss_sum: float = 0.0
    loss_terms: int = 0
    points: list[Point] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)


def trained_weights(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """A copy of the parameters that training changes."""
    return _copied(each for each in model.named_parameters() if each[1].requires_grad)


class Checkpoint:
    """One file, whose name must be a key for the run's inputs, params and code."""

    def __init__(self, path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer):
        self.path, self.model, self.optimiser = path, model, optimiser
        self.saved = time.monotonic()
        seconds = os.environ.get("ORDO_CHECKPOINT_SECONDS", "120")
        if not seconds.isdecimal():
            raise OrdoError(f"ORDO_CHECKPOINT_SECONDS is {seconds!r}; use a whole number")
        self.seconds = int(seconds)
        self._writer, self._writing = ThreadPoolExecutor(1), list[Future[None]]()

    def restore(self) -> Progress:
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
        return Progress(**state | {"points": [Point(**point) for point in state["points"]]})

    @property
    def due(self) -> bool:
        return time.monotonic() - self.saved >= self.seconds

    def save(self, progress: Progress) -> None:
        """Copy the state, and write the copy while training goes on."""
        self.close()
        optimiser = self.optimiser.state_dict()
        moments = {key: _copied(each.items()) for key, each in optimiser["state"].items()}
        state = vars(progress) | {
            "points": [asdict(point) for point in progress.points],
            "weights": trained_weights(self.model),
            "optimiser": optimiser | {"state": moments},
        }
        self._writing.append(self._writer.submit(self._write, state))
        self.saved = time.monotonic()

    def close(self) -> None:
        """Wait until the last copy is written. Raises what writing it raised."""
        while self._writing:
            self._writing.pop().result()

    def _write(self, state: dict[str, Any]) -> None:
        # Through a file object, so that a full disk raises an error that says so.
        with new_file(self.path) as partial, partial.open("wb") as file:
            torch.save(state, file)


def _copied(named: Iterable[tuple[str, torch.Tensor]]) -> dict[str, torch.Tensor]:
    return {name: value.detach().to("cpu", copy=True) for name, value in named}
