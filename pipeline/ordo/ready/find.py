"""Find a model's folder from the name that a user gives, and verify its files."""

import os
import re
from pathlib import Path
from typing import Literal

from ordo.artifacts.cards import read_checksums
from ordo.errors import OrdoError, loading
from ordo.ready.pins import pinned_model
from ordo.ready.verified import verify_once
from ordo.sources.hub import REPOSITORY, download, named_mirror

Track = Literal["sentences", "concepts"]

READY = Path(__file__).parent
DEFAULTS: dict[Track, str] = {"sentences": "english-large", "concepts": "writer-large"}
QUICK: dict[Track, str] = {"sentences": "english", "concepts": "writer"}
OTHER_LANGUAGES = "multilingual"
PROVENANCE = "provenance.json"

_ON_HUB = re.compile(rf"(?=.*/)({REPOSITORY})(?:@(\w[\w.-]*))?")
_NO_FOLDER = "There is no such folder either; check the name."
_DATA = ["*.json", "*.safetensors", "*.parquet", "*.txt", "*.model", "*.spm", "*.jinja", "*.md"]


def ready_models() -> dict[str, Path]:
    """Map each NAME@VERSION to its folder, and each bare NAME to its newest version's."""
    folders = [card.parent for card in READY.glob(f"*@*/{PROVENANCE}")]
    folders.sort(key=lambda folder: int(folder.name.partition("@")[2]))
    models = {folder.name: folder for folder in folders}
    newest = {folder.name.partition("@")[0]: folder for folder in folders}
    return dict(sorted((models | newest).items()))


def can_name_export(name: str) -> bool:
    """Whether `name` is a folder or a ready model, or has the form of a Hugging Face repository."""
    return bool(local_export(name) or _ON_HUB.fullmatch(name))


def open_export(model: str | os.PathLike[str] | None, track: Track) -> Path:
    """Find and verify a folder that exists, else a ready model, else a Hugging Face repository."""
    if not isinstance(model, str | os.PathLike | None):
        raise OrdoError(f"a model is named by a string or a path, not by {model!r}")
    return ready_export(DEFAULTS[track]) if model is None else _verified(_find(model))


def ready_export(name: str) -> Path:
    """Find and verify the ready model of that name, whatever the current folder holds."""
    return _verified(ready_models()[name])


def _verified(folder: Path) -> Path:
    with loading(folder):
        verify_once(folder, read_checksums(folder))
    return folder


def pretrained(export: Path, name: str) -> Path:
    """Find the folder of a pretrained model that an export uses."""
    inside = export / "models" / name
    return inside if inside.is_dir() else pinned_model(export, name)


def local_export(name: str) -> Path | None:
    """Find the folder of that name, or else the ready model."""
    folder = os.path.expanduser(name)  # noqa: PTH111
    if name and os.path.isdir(folder):  # noqa: PTH112
        return Path(folder)
    return ready_models().get(name)


def is_export(name: str) -> bool:
    """Whether `name` is an Ordo model, and no plain pretrained one."""
    if folder := local_export(name):
        return (folder / PROVENANCE).exists()
    on_hub = _ON_HUB.fullmatch(name)
    mirror = named_mirror()
    if not on_hub or (mirror and (mirror / name).is_dir()):
        return False
    return _holds_export(*on_hub.groups())


def _holds_export(repository: str, revision: str | None) -> bool:
    """Look for an export's card alone, so that another model's weights are never downloaded."""
    return (download(repository, revision, [PROVENANCE], _NO_FOLDER) / PROVENANCE).exists()


def _find(model: str | os.PathLike[str]) -> Path:
    name = os.fspath(model)
    if folder := local_export(name):
        return folder
    on_hub = _ON_HUB.fullmatch(name)
    # Don't send a mistyped path to the hub.
    if not (on_hub and isinstance(model, str)):
        cure = "name a folder that `ordo export` wrote, a Hugging Face repository as OWNER/NAME"
        if ready := ready_models():
            cure += f", or a ready model: {', '.join(ready)}"
        raise OrdoError(f"{name!r} is not an exported model; {cure}")
    repository, revision = on_hub.groups()
    if not _holds_export(repository, revision):
        raise OrdoError(f"the repository {name} is not an exported model: it has no {PROVENANCE}")
    return download(repository, revision, _DATA, _NO_FOLDER)
