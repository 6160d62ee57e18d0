"""Copy a pretrained model, from the Hugging Face hub or a folder, into a safetensors artifact."""

import json
import logging
import pickle
import shutil
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from ordo.artifacts.digests import file_sha256
from ordo.errors import OrdoError, download_again
from ordo.sources.hub import download
from ordo.sources.settings import NO_PATH, ModelSettings

_TOKENISER = ["*token*.json", "vocab.*", "merges.txt", "*.model", "*.spm"]
_DESCRIPTIONS = ["config.json", "generation_config.json", "*.jinja", *_TOKENISER]
_SAFE_WEIGHTS = ["model.safetensors", "model-*.safetensors", "model.safetensors.index.json"]
_TORCH_WEIGHTS = ["pytorch_model.bin", "pytorch_model-*.bin"]

logger = logging.getLogger(__name__)


def locate_model(model: ModelSettings, mirror: Path) -> Path:
    """Find a model's files at its `path`, in the mirror or on the hub, and check them."""
    if model.hub and model.path == NO_PATH:
        origin = _from_hub(model.hub, model.revision, mirror)
        _check_pin(model, origin)
    else:
        origin = find_model(Path(model.path))
    check_files(origin)
    return origin


def pin_model(name: str, mirror: Path | None) -> tuple[Path, ModelSettings]:
    """Download a model, and return its folder and an entry that pins those very files."""
    model = ModelSettings.parse({"path": NO_PATH, "hub": name}, "--model")
    folder = _from_hub(name, None, mirror)
    check_files(folder)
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
        if file.suffix == ".json":
            _check_json(file)
    for file in _weights(folder):
        _check_weight_file(file)


def _check_json(file: Path) -> None:
    try:
        json.loads(file.read_bytes())
    except ValueError as error:
        raise OrdoError(f"{file} is cut short, or not JSON; {download_again(file)}") from error


def _check_weight_file(file: Path) -> None:
    """A safetensors file must open, and an index must have each of its shards beside it."""
    shards = set()
    try:
        if file.suffix == ".safetensors":
            safe_open(file, framework="numpy")
        elif file.suffix == ".json":
            shards = set(json.loads(file.read_bytes())["weight_map"].values())
    except (SafetensorError, ValueError, KeyError) as error:
        fault = f"{file} is cut short, or a Git LFS pointer"
        raise OrdoError(f"{fault}; {download_again(file)}") from error
    for shard in sorted(shards):
        if not (file.parent / shard).is_file():
            raise OrdoError(f"{file.parent} lacks {shard}, which {file.name} lists; add it")


def _matching(folder: Path, patterns: list[str]) -> list[Path]:
    return [
        file
        for file in sorted(folder.iterdir())
        if file.is_file() and any(fnmatch(file.name, pattern) for pattern in patterns)
    ]


def _weights(folder: Path) -> list[Path]:
    files = _matching(folder, _SAFE_WEIGHTS) or _matching(folder, _TORCH_WEIGHTS)
    if not files:
        raise OrdoError(f"{folder} has neither model.safetensors nor pytorch_model.bin")
    return files


def find_model(path: Path) -> Path:
    """Return `path` if it holds a model, or else the one model below it, as in an archive."""
    if not path.is_dir():
        raise OrdoError(f"{path} is not a folder; a model's path names the folder of its files")
    configs = list(path.glob("config.json")) or list(path.rglob("config.json"))
    if len(configs) != 1:
        raise OrdoError(f"{path} should hold one model's config.json, but holds {len(configs)}")
    return configs[0].parent


def _check_pin(model: ModelSettings, folder: Path) -> None:
    file = _weights(folder)[0]
    actual = file_sha256(file)
    if not model.sha256:
        logger.warning(
            "%s is not pinned by a checksum. To pin it, add  sha256: %s", model.hub, actual
        )
    elif actual != model.sha256:
        raise OrdoError(
            f"the weights in {folder} have sha256 {actual}, not {model.sha256}; "
            f"if the pin is right, {download_again(file, 'get them again')}"
        )


def _from_hub(name: str, revision: str | None, mirror: Path | None) -> Path:
    """Take a model from the mirror, or else download it, with safetensors if it has them."""
    by_hand = (mirror or Path("$ORDO_MIRROR")) / name
    if by_hand.is_dir():
        return by_hand
    cure = f"Get its files by hand, put them in {by_hand} and run again."
    for weights in (_SAFE_WEIGHTS, _TORCH_WEIGHTS):
        folder = download(name, revision, _DESCRIPTIONS + weights, cure, ignored="*/*")
        if _matching(folder, weights):
            break
    return folder


def _convert(checkpoints: list[Path], path: Path) -> None:
    """Write the tensors of torch's checkpoints to one safetensors file."""
    from safetensors.torch import save_file

    tensors = {}
    for checkpoint in checkpoints:
        for name, tensor in _read_tensors(checkpoint).items():
            # safetensors refuses tied weights that share memory, so each gets its own.
            tensors[name] = tensor.contiguous().clone()
    save_file(tensors, path, metadata={"format": "pt"})


def _read_tensors(checkpoint: Path) -> dict[str, Any]:
    """Read a checkpoint's tensors, with a loader that runs none of its code."""
    import torch

    try:
        content = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError) as error:
        fault = f"{checkpoint} holds Python objects, or is damaged"
        raise OrdoError(f"{fault}; if it is damaged, {download_again(checkpoint)}") from error
    table = content if isinstance(content, dict) else {}
    tensors = {name: value for name, value in table.items() if torch.is_tensor(value)}
    if not tensors:
        raise OrdoError(f"{checkpoint} is no table of tensors; save the model's state_dict")
    left_out = [str(name) for name in table if name not in tensors]
    if left_out:
        logger.warning("%s: left out %s, which is no tensor", checkpoint, ", ".join(left_out))
    return tensors
