"""A quick start for the commands that load a model."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Keep the collector from searching the million objects that torch and transformers import."""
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
