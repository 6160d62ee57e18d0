"""How a loaded model is pickled: as its name, by which another process loads it, once."""

import os
import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from ordo.artifacts.cards import CHECKSUMS
from ordo.errors import OrdoError
from ordo.ready.find import READY, local_export
from ordo.ready.verified import content_key

Model = TypeVar("Model")

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Origin:
    """All that another process needs to load the same model."""

    name: str | None
    """What `load` takes, whatever the current folder and the newest version are. None for the
    default, which may be several models."""
    key: str
    """A hash of the model's files."""
    options: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, given: str | os.PathLike[str] | None, folder: Path, **options: Any) -> Self:
        if given is None:
            name = None
        elif folder.parent == READY:
            name = folder.name
        elif isinstance(given, str) and not local_export(given):
            name = f"{given.partition('@')[0]}@{folder.name}"  # A hub's snapshot is its commit.
        else:
            name = str(folder.resolve())
        listed = folder / CHECKSUMS
        parts = [listed] if listed.exists() else sorted(set(folder.iterdir()) - {folder / "models"})
        return cls(name, content_key(*parts), tuple(options.items()))


class Loadable(Generic[Model]):
    """A public class around a loaded model. It pickles as its origin, and loads on first use.

    So a scheduler that only passes it on, as Dask's does, loads nothing.
    """

    _origin: Origin | None = None

    @cached_property
    def _model(self) -> Model:
        """Load the model of an unpickled copy. In any other, `__init__` has set this."""
        with _LOADING:  # An engine may unpickle a copy for each task, and in several threads.
            kind: Any = type(self)
            return _load(kind, self._origin)._model

    def __getstate__(self) -> dict[str, Origin]:
        if self._origin is None:
            raise OrdoError(f"only a model from `{type(self).__name__}.load` can be pickled")
        return {"_origin": self._origin}


@lru_cache(2)
def _load(kind: Any, origin: Origin) -> Any:
    loaded = kind.load(origin.name, **dict(origin.options))
    if loaded._origin.key != origin.key:
        name = origin.name or "the default"
        raise OrdoError(f"{name} is not the model that was pickled; put the same one there")
    return loaded
