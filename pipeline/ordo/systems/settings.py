"""The keys that every entry of `systems` has."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ordo.settings import Settings
from ordo.sources.settings import NO_PATH

Decoder = Literal["best", "topological"]
"""What turns the matrix that a class's `score` returns into an order."""


def _check_pinned(model: str) -> str:
    if "@" not in model:
        raise ValueError(
            "needs a version, as in english@2 or OWNER/NAME@COMMIT; a folder is a path"
        )
    return model


PinnedModel = Annotated[str, AfterValidator(_check_pinned)]
"""A ready model, or an export in a Hugging Face repository."""


class SystemSettings(Settings):
    """The keys of every system but a transfer."""

    path: str = Field(min_length=1)
    """The file or folder with the code of `class`, a file of predictions, or an exported model's
    folder. With `model` or `prompted`, write `data/none`."""
    class_: str | None = Field(default=None, alias="class", pattern=r"^([\w-]+\.)*\w+$")
    """A class in the file at `path`, or `MODULE.CLASS` in the folder."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """The class's keyword arguments. The report shows them, so keep secrets out."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """The seed of `random`, NumPy and torch."""
    stand_in_for: str | None = None
    """What this system stands in for. The tables say so beside its name."""

    def check_origin(self, **instead_of_path: object) -> None:
        """Require just one of `path` and the keys given, and a `class` if there are `settings`."""
        given = [key for key, value in instead_of_path.items() if value is not None]
        if self.path != NO_PATH:
            given.append("path")
        if len(given) != 1:
            keys = " or ".join(["path", *instead_of_path])
            raise ValueError(f"give one {keys}; an unused path is {NO_PATH}")
        if self.class_ and self.path == NO_PATH:
            raise ValueError("class", "needs the path of its file or folder")
        if self.settings and not self.class_:
            raise ValueError("settings", "is only for a class")
