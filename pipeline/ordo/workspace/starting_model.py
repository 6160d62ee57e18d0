"""`ordo init --model`: the params that take the `own` preset from that model to the user's data."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.errors import OrdoError, loading
from ordo.ready.find import PROVENANCE, is_export, open_export
from ordo.sources.hub import REPOSITORY, named_mirror
from ordo.sources.models import find_model, pin_model
from ordo.sources.settings import NO_PATH

Changes = dict[str, Any]
"""A value for each dotted key of the preset."""
Place = Callable[[str, Path], str]
"""From a kind of file and the user's file, to the path that it will have in the workspace."""

_STEPS = {"schedule": "linear", "clip": 1.0, "sort_by_size": True, "batch_size": 16}
_ORDERER_TRAINING = _STEPS | {
    "epochs": 4,
    "learning_rate": 5e-4,
    "weight_decay": 0.1,
    "warmup": 0.1,
}
_WRITER_TRAINING = _STEPS | {"epochs": 3, "patience": 2, "learning_rate": 1e-3, "warmup": 0.06}


def start_with(model: str, place: Place, own: dict[str, Any], source: str) -> Changes:
    """`own` is the preset, and `source` is documents or concepts."""
    if not is_export(model):
        return _pretrained(model, place, own, source)
    export = open_export(model, "sentences" if source == "documents" else "concepts")
    with loading(export):
        card = read_card(export / PROVENANCE)
        if ("orderings" in card["params"]) != (source == "documents"):
            raise OrdoError(f"{model} is a model of the other track; it cannot learn --{source}")
        copied = place("start", export) if Path(model).expanduser().is_dir() else None
        changes = _models(card["params"], export, copied, place)
        model = copied or model
        if source == "concepts":
            return changes | _writer(card["params"], card["run"], model)
        return changes | _orderer(card["params"], card["run"], model, own["orderers"]["crossread"])


def _pretrained(model: str, place: Place, own: dict[str, Any], source: str) -> Changes:
    from ordo.training.pretrained import load_config

    if (path := Path(model).expanduser()).is_dir():
        files, pinned, model = find_model(path), None, path.resolve().name
    elif re.fullmatch(REPOSITORY, model):
        files, pinned = pin_model(model, named_mirror())
    else:
        raise OrdoError(f"{model!r} is no folder, ready model or Hugging Face name")
    config = load_config(files)
    if source == "concepts" and not config.is_encoder_decoder:
        raise OrdoError(f"{model} is no encoder-decoder; name one, or the ready model writer")
    name = "-".join(re.findall(r"[a-z0-9]+", model.rpartition("/")[2].lower())) or "model"
    entry = pinned.model_dump(exclude_none=True) if pinned else {"path": place("model", path)}
    if source == "concepts":
        return {
            f"models.{name}": entry,
            "generators": {name: own["generators"]["bart-base"] | {"model": name}},
            "generations": {name: own["generations"]["bart-base"] | {"generator": name}},
        }
    # The middle layers order best: the top ones serve the task that it was trained on.
    layers = sorted({max(1, config.num_hidden_layers * share // 6) for share in (2, 3, 4)})
    return {
        f"models.{name}": entry,
        "embeddings.sentences.model": name,
        "embeddings.sentences.layers": layers,
        "orderers.crossread.network.splice": 0.2,
    }


def _models(params: dict[str, Any], export: Path, copied: str | None, place: Place) -> Changes:
    """Those that came from somebody's own folder are now in the export, and in any copy of it."""
    changes = {}
    for name, entry in params.get("models", {}).items():
        if entry["path"] != NO_PATH:
            if not (inside := export / "models" / name).is_dir():
                continue
            entry = {"path": f"{copied}/models/{name}" if copied else place("models", inside)}
        changes[f"models.{name}"] = entry
    return changes


def _orderer(params: dict[str, Any], run: str, start: str, own: dict[str, Any]) -> Changes:
    theirs = params["orderers"][params["orderings"][run]["orderer"]]
    if (method := theirs["method"]) not in ("crossread", "reread"):
        raise OrdoError(f"{start} is no Crossread model; name one, or an encoder")
    embedding = params["embeddings"][theirs["embeddings"]["sentence"]]
    kept = {key: embedding[key] for key in embedding.keys() - {"precision", "shard_documents"}}
    orderer = own | {"start_from": start, "network": theirs["network"] | {"weights": "fp32"}}
    if method == "reread":
        orderer |= _picked(theirs, "method", "encoders", "tuning", "series", "both_ways")
    runs = {method: _ORDERER_TRAINING, "start": {"epochs": 0}}
    ordering = params["orderings"][run]
    decoding = {"decoder": "best"} | _picked(ordering, "coherence", "false_alarms")
    if ordering["decoder"] == "consensus" or decoding.get("coherence") == "judged":
        decoding |= _picked(ordering, "decoder", "language_model")
    return {
        "embeddings.sentences": dict(sorted(kept.items())) | {"corpus": "documents"},
        "orderers": {name: orderer | {"training": each} for name, each in runs.items()},
        "orderings": {name: {"orderer": name} | decoding for name in runs},
    }


def _picked(entry: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: entry[key] for key in keys if key in entry}


def _writer(params: dict[str, Any], run: str, model: str) -> Changes:
    """It trains on the orders that it will be given. The references' make it obey poor ones."""
    ours = {"sets": "concepts", "plan": "learned"}
    generation = params["generations"][run] | ours
    start = params["generators"][generation["generator"]] | ours
    if start.get("endpoint") or (start["tune"] and not start.get("lora")):
        raise OrdoError(f"{model} can take no adapter; name a ready writer, or a pretrained model")
    unordered = start["examples"]["unordered"]
    start["examples"] = {"tidy": generation["tidy"], "unordered": unordered}
    if start.get("lora"):
        start |= {"start_from": model, "shortlist": False, "training": {"epochs": 0}}
        start.pop("adapter_share", None)  # The stored adapter is that share already.
    tuned = {"lora": {"rank": 8}} | start | {"tune": True, "dropout": 0.0}
    tuned["training"] = _WRITER_TRAINING
    # Of two runs that validate alike, a command takes the first.
    runs = {"start": start, "tuned" if run == "start" else run: tuned}
    changes = {"generators": runs, "generations": {x: generation | {"generator": x} for x in runs}}
    if critic := params.get("critics", {}).get(generation.get("critic")):
        taken = {"model": critic["model"], "path": NO_PATH, "start_from": model}
        changes["critics"] = {generation["critic"]: taken}
    return changes
