"""The record of what made a stage's output. No stage depends on it."""

import platform
import sys
from importlib.metadata import version
from pathlib import Path

from ordo.artifacts.cards import write_card
from ordo.version import __version__


def write_versions(path: Path) -> None:
    """Record the versions of Ordo and its main libraries, and the device."""
    libraries = {name: version(name) for name in ("torch", "transformers", "pyarrow")}
    write_card(path, ordo=__version__, **libraries, device=_device())


def _device() -> str:
    """Name the device that this process used. One that never loaded torch used the CPU."""
    if "ordo.training.devices" in sys.modules:
        import torch

        from ordo.training.devices import choose_device

        device = choose_device(None)
        if device.type == "cuda":
            return f"cuda: {torch.cuda.get_device_name(device)}"
        if device.type != "cpu":
            return device.type
    return f"cpu: {platform.machine()}"
