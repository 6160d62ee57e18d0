"""From what a user calls a model to a folder that is whole."""

import os
import re
from pathlib import Path
from typing import Literal

from ordo.artifacts.checksums import verify_checksums
from ordo.errors import OrdoError, loading
from ordo.ready.pins import pinned_model
from ordo.sources.hub import REPOSITORY, download

Track = Literal["sentences", "concepts"]

READY = Path(__file__).parent
DEFAULTS: dict[Track, str] = {"sentences": "english", "concepts": "writer"}
PROVENANCE = "provenance.json"

_DATA = ["*.json", "*.safetensors", "*.parquet", "*.txt", "*.model", "*.spm", "*.jinja", "*.md"]


def ready_models() -> dict[str, Path]:
    return {card.parent.name: card.parent for card in sorted(READY.glob(f"*/{PROVENANCE}"))}


def open_export(model: str | os.PathLike[str] | None, track: Track) -> Path:
    """A folder that exists, else a ready model, else a Hugging Face repository, verified."""
    if not isinstance(model, str | os.PathLike | None):
        raise OrdoError(f"a model is named by a string or a path, not by {model!r}")
    folder = READY / DEFAULTS[track] if model is None else _find(model)
    with loading(folder):
        verify_checksums(folder)
    return folder


def pretrained(export: Path, name: str) -> Path:
    """The folder of a pretrained model that an export uses."""
    inside = export / "models" / name
    return inside if inside.is_dir() else pinned_model(export, name)


def local_export(name: str) -> Path | None:
    """The folder or the ready model of that name."""
    if name and os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112
        return Path(folder)
    return ready_models().get(name)


def _find(model: str | os.PathLike[str]) -> Path:
    name, ready = os.fspath(model), ready_models()
    if folder := local_export(name):
        return folder
    cure = "name a folder that `ordo export` wrote, a Hugging Face repository as OWNER/NAME"
    cure += f", or a ready model: {', '.join(ready)}" if ready else ""
    found = re.fullmatch(rf"({REPOSITORY})(?:@(\w[\w.-]*))?", name)
    # A slip in a path is nothing to tell the hub.
    if not (found and isinstance(model, str) and "/" in name):
        raise OrdoError(f"{name!r} is not an exported model; {cure}")
    repository, revision = found.groups()
    cure = f"There is no such folder either; {cure}."
    # First the one small file, so that some other model's weights are not fetched in vain.
    if not (download(repository, revision, [PROVENANCE], cure) / PROVENANCE).exists():
        raise OrdoError(f"the repository {name} is not an exported model: it has no {PROVENANCE}")
    return download(repository, revision, _DATA, cure)
