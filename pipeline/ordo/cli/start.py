"""A quick start for the commands that load a model."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting() -> Iterator[None]:
    """Spare the collector the million objects of torch and transformers, which are never freed."""
    if "torch" in sys.modules or not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(200_000)  # A model that loads later brings as many again.
        gc.enable()
        atexit.register(gc.freeze)
