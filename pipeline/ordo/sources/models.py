"""Copy a pretrained model, from the Hugging Face hub or a folder, into a safetensors artifact."""

import json
import logging
import pickle
import shutil
from fnmatch import fnmatch
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ordo.artifacts.digests import file_sha256
from ordo.errors import OrdoError, renew
from ordo.sources.hub import download
from ordo.sources.settings import NO_PATH, ModelSettings

_TOKENISER = ["*token*.json", "vocab.*", "merges.txt", "*.model", "*.spm"]
_DESCRIPTIONS = ["config.json", "generation_config.json", "*.jinja", *_TOKENISER]
_SAFE_WEIGHTS = ["model.safetensors", "model-*.safetensors", "model.safetensors.index.json"]
_TORCH_WEIGHTS = ["pytorch_model.bin", "pytorch_model-*.bin"]

logger = logging.getLogger(__name__)


def locate_model(model: ModelSettings, mirror: Path) -> Path:
    """The folder where a model's files lie, checked: its `path`, the mirror or the hub's cache."""
    if model.hub and model.path == NO_PATH:
        origin = _from_hub(model.hub, model.revision, mirror)
        _check_weights(model, origin)
    else:
        origin = find_model(Path(model.path))
    check_files(origin)
    return origin


def pin_model(name: str, mirror: Path | None) -> tuple[Path, ModelSettings]:
    """A hub model's files, and an entry that names just those."""
    model = ModelSettings.parse({"path": NO_PATH, "hub": name}, "--model")
    check_files(folder := _from_hub(name, None, mirror))
    revision = folder.name if folder.parent.name == "snapshots" else None
    pins = {"revision": revision, "sha256": file_sha256(_weights(folder)[0])}
    return folder, model.model_copy(update=pins)


def fetch_model(model: ModelSettings, folder: Path, mirror: Path) -> None:
    """Fill `folder` with a model's config, tokeniser and weights."""
    origin = locate_model(model, mirror)
    for file in _matching(origin, _DESCRIPTIONS + _SAFE_WEIGHTS):
        shutil.copyfile(file, folder / file.name)
    if not _matching(origin, _SAFE_WEIGHTS):
        _convert(_weights(origin), folder / "model.safetensors")


def check_files(folder: Path) -> None:
    """Refuse a folder that lacks part of a model, or has a file that is cut short."""
    if not (folder / "config.json").is_file():
        raise OrdoError(f"{folder} has no config.json; put the model's own there")
    # Without these, transformers builds a tokeniser that knows no word.
    if not _matching(folder, _TOKENISER):
        raise OrdoError(f"{folder} has no tokeniser files; put the model's own there")
    for file in _matching(folder, _DESCRIPTIONS):
        try:
            if file.suffix == ".json":
                json.loads(file.read_bytes())
        except ValueError as error:
            raise OrdoError(f"{file} is cut short, or not JSON; {renew(file)}") from error
    for file in _weights(folder):
        try:
            if file.suffix == ".safetensors":
                safe_open(file, framework="numpy")
            listed = json.loads(file.read_bytes())["weight_map"] if file.suffix == ".json" else {}
        except (SafetensorError, ValueError, KeyError) as error:
            raise OrdoError(f"{file} is cut short, or a Git LFS pointer; {renew(file)}") from error
        for shard in sorted(set(listed.values())):
            if not (folder / shard).is_file():
                raise OrdoError(f"{folder} lacks {shard}, which {file.name} lists; add it")


def _matching(folder: Path, patterns: list[str]) -> list[Path]:
    files = (file for file in folder.iterdir() if file.is_file())
    return sorted(file for file in files if any(fnmatch(file.name, each) for each in patterns))


def _weights(folder: Path) -> list[Path]:
    if files := _matching(folder, _SAFE_WEIGHTS) or _matching(folder, _TORCH_WEIGHTS):
        return files
    raise OrdoError(f"{folder} has neither model.safetensors nor pytorch_model.bin")


def find_model(path: Path) -> Path:
    """`path`, or the one model below it, as an unpacked archive has it."""
    if not path.is_dir():
        raise OrdoError(f"{path} is not a folder; a model's path names the folder of its files")
    configs = list(path.glob("config.json")) or list(path.rglob("config.json"))
    if len(configs) != 1:
        raise OrdoError(f"{path} should hold one model's config.json, but holds {len(configs)}")
    return configs[0].parent


def _check_weights(model: ModelSettings, folder: Path) -> None:
    found = file_sha256(file := _weights(folder)[0])
    if not model.sha256:
        logger.warning(
            "%s is not pinned by a checksum. To pin it, add  sha256: %s", model.hub, found
        )
    elif found != model.sha256:
        raise OrdoError(
            f"the weights in {folder} have sha256 {found}, not {model.sha256}; "
            f"if the pin is right, {renew(file, 'get them again')}"
        )


def _from_hub(name: str, revision: str | None, mirror: Path | None) -> Path:
    if (by_hand := (mirror or Path("$ORDO_MIRROR")) / name).is_dir():
        return by_hand
    cure = f"Get its files by hand, put them in {by_hand} and run again."
    for weights in (_SAFE_WEIGHTS, _TORCH_WEIGHTS):
        folder = download(name, revision, _DESCRIPTIONS + weights, cure, ignored="*/*")
        if _matching(folder, weights):
            break
    return folder


def _convert(checkpoints: list[Path], path: Path) -> None:
    import torch
    from safetensors.torch import save_file

    tensors: dict[str, torch.Tensor] = {}
    for checkpoint in checkpoints:
        try:
            weights = torch.load(checkpoint, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError) as error:
            fault = f"{checkpoint} holds Python objects, or is damaged"
            raise OrdoError(f"{fault}; if it is damaged, {renew(checkpoint)}") from error
        entries = weights.items() if isinstance(weights, dict) else ()
        if not (found := {name: value for name, value in entries if torch.is_tensor(value)}):
            raise OrdoError(f"{checkpoint} is no table of tensors; save the model's state_dict")
        if others := [str(name) for name in weights if name not in found]:
            logger.warning("%s: left out %s, which is no tensor", checkpoint, ", ".join(others))
        # Cloned, since safetensors refuses tied weights that share memory.
        tensors |= {name: tensor.contiguous().clone() for name, tensor in found.items()}
    save_file(tensors, path, metadata={"format": "pt"})
