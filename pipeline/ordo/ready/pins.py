"""The pretrained models of an export: copied into it, or pinned for a download on first use."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ordo.artifacts.atomic import copy
from ordo.artifacts.cards import read_card, verify_checksums, write_card, write_checksums
from ordo.artifacts.digests import folder_checksums
from ordo.errors import OrdoError
from ordo.ready.verified import verify_once
from ordo.settings import Settings
from ordo.sources.hub import REPOSITORY, download, named_mirror
from ordo.sources.settings import NO_PATH, ModelSettings, Sha256

PINS = "models.json"

logger = logging.getLogger(__name__)


class Pin(Settings):
    hub: str = Field(pattern=rf"^{REPOSITORY}$")
    revision: str | None = Field(pattern=r"^\w[\w.-]*$")
    megabytes: int
    files: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], Sha256]


def add_models(
    export: Path, folders: Mapping[str, Path], pinned: Mapping[str, ModelSettings] | None = None
) -> None:
    """Copy each model into the export or, where `pinned` tells how to get it again, pin it."""
    pins = {}
    for name, folder in sorted(folders.items()):
        pin = _pin(folder, pinned[name]) if pinned else None
        if pin:
            pins[name] = pin.model_dump()
            continue
        if pinned:
            logger.warning(f"Copying {name} whole: only hub safetensors with a sha256 are pinned.")
        copy(folder, export / "models" / name)
    if pins:
        write_card(export / PINS, models=pins)


def copy_export(origin: Path, export: Path, slim: bool) -> None:
    """Copy a slim export. Unless it is to stay slim, its pinned models go in too."""
    verify_checksums(origin)
    for part in origin.iterdir():
        if slim or part.name != PINS:
            copy(part, export / part.name)
    if not slim:
        for name, pin in read_card(origin / PINS)["models"].items():
            folder = pinned_model(origin, name)
            for file in pin["files"]:
                copy(folder / file, export / "models" / name / file)
    write_checksums(export)


def _pin(folder: Path, model: ModelSettings) -> Pin | None:
    files = folder_checksums(folder)
    # Weights that were converted from a pickle no longer have their checksum.
    if not model.hub or model.path != NO_PATH or model.sha256 not in files.values():
        return None
    megabytes = round(sum((folder / name).stat().st_size for name in files) / 1e6)
    return Pin(hub=model.hub, revision=model.revision, megabytes=megabytes, files=files)


def pinned_model(export: Path, name: str) -> Path:
    """Find and verify the model's folder in ORDO_MIRROR, or else in the hub's cache."""
    pins = read_card(export / PINS)["models"] if (export / PINS).exists() else {}
    if name not in pins:
        raise OrdoError(f"{export} lacks models/{name}; get the model again")
    pin = Pin.parse(pins[name], str(export / PINS), "models", name)
    mirror = named_mirror()
    folder = mirror / pin.hub if mirror and (mirror / pin.hub).is_dir() else _fetch(pin)
    verify_once(folder, pin.files)
    return folder


def _fetch(pin: Pin) -> Path:
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(pin.hub, name, revision=pin.revision) for name in pin.files]
    if all(isinstance(file, str) for file in cached):
        return Path(cached[0]).parent
    logger.warning(f"Downloading {pin.hub} ({pin.megabytes:,} MB). This happens once.")
    cure = f"Get its files by hand, put them in FOLDER/{pin.hub} and set ORDO_MIRROR=FOLDER."
    return download(pin.hub, pin.revision, list(pin.files), cure)
