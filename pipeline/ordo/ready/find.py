"""From what a user calls a model to a folder that is whole."""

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
    """Each folder is NAME@VERSION, and never changes. A bare name means its newest version."""
    folders = [card.parent for card in READY.glob(f"*@*/{PROVENANCE}")]
    folders.sort(key=lambda folder: int(folder.name.partition("@")[2]))
    names = {name: each for each in folders for name in (each.name.partition("@")[0], each.name)}
    return dict(sorted(names.items()))


def can_name_export(name: str) -> bool:
    """Whether `name` is a folder or a ready model, or has the form of a Hugging Face repository."""
    return bool(local_export(name) or _ON_HUB.fullmatch(name))


def open_export(model: str | os.PathLike[str] | None, track: Track) -> Path:
    """A folder that exists, else a ready model, else a Hugging Face repository, verified."""
    if not isinstance(model, str | os.PathLike | None):
        raise OrdoError(f"a model is named by a string or a path, not by {model!r}")
    return ready_export(DEFAULTS[track]) if model is None else _verified(_find(model))


def ready_export(name: str) -> Path:
    """The ready model of that name, verified, whatever the current folder holds."""
    return _verified(ready_models()[name])


def _verified(folder: Path) -> Path:
    with loading(folder):
        verify_once(folder, read_checksums(folder))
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


def is_export(name: str) -> bool:
    """Whether `name` is an Ordo model, and no plain pretrained one."""
    if folder := local_export(name):
        return (folder / PROVENANCE).exists()
    found = _ON_HUB.fullmatch(name)
    mirrored = (mirror := named_mirror()) and (mirror / name).is_dir()
    return bool(found and not mirrored and _holds_export(*found.groups()))


def _holds_export(repository: str, revision: str | None) -> bool:
    """One small file tells, so that some other model's weights are not fetched in vain."""
    return (download(repository, revision, [PROVENANCE], _NO_FOLDER) / PROVENANCE).exists()


def _find(model: str | os.PathLike[str]) -> Path:
    name, ready = os.fspath(model), ready_models()
    if folder := local_export(name):
        return folder
    cure = "name a folder that `ordo export` wrote, a Hugging Face repository as OWNER/NAME"
    cure += f", or a ready model: {', '.join(ready)}" if ready else ""
    found = _ON_HUB.fullmatch(name)
    # A slip in a path is nothing to tell the hub.
    if not (found and isinstance(model, str)):
        raise OrdoError(f"{name!r} is not an exported model; {cure}")
    if not _holds_export(*found.groups()):
        raise OrdoError(f"the repository {name} is not an exported model: it has no {PROVENANCE}")
    return download(found[1], found[2], _DATA, _NO_FOLDER)
