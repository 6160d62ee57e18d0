"""How a loaded model is pickled: as its name, by which another process loads it, once."""

import os
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from ordo.artifacts.cards import CHECKSUMS
from ordo.errors import OrdoError
from ordo.ready.find import READY, local_export
from ordo.ready.verified import content_key

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Origin:
    name: str
    """What `load` takes, whatever the current folder and the newest version are."""
    key: str
    options: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, given: str | os.PathLike[str] | None, folder: Path, **options: Any) -> Self:
        if folder.parent == READY:
            name = folder.name
        elif isinstance(given, str) and not local_export(given):
            name = f"{given.partition('@')[0]}@{folder.name}"  # A hub's snapshot is its commit.
        else:
            name = str(folder.resolve())
        listed = folder / CHECKSUMS
        parts = [listed] if listed.exists() else sorted(set(folder.iterdir()) - {folder / "models"})
        return cls(name, content_key(*parts), tuple(options.items()))


def reduced(model: object, origin: Origin | None) -> tuple[Any, ...]:
    if origin is None:
        raise OrdoError(f"only a model from `{type(model).__name__}.load` can be pickled")
    return restore, (type(model), origin)


def restore(kind: Any, origin: Origin) -> Any:
    """An engine may unpickle a model for each task, and in several threads."""
    with _LOADING:
        return _load(kind, origin)


@lru_cache(2)
def _load(kind: Any, origin: Origin) -> Any:
    model = kind.load(origin.name, **dict(origin.options))
    if model._origin.key != origin.key:
        raise OrdoError(f"{origin.name} is not the model that was pickled; put the same one there")
    return model
