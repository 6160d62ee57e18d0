"""`ordo init --model`: the params that take the `own` preset from that model to the user's data."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.errors import OrdoError, loading
from ordo.params.nested import Table
from ordo.ready.find import PROVENANCE, is_export, open_export
from ordo.sources.hub import REPOSITORY, named_mirror
from ordo.sources.models import find_model, pin_model
from ordo.sources.settings import NO_PATH

Changes = dict[str, Any]
"""A value for each dotted key of the preset."""
Place = Callable[[str, Path], str]
"""Takes a kind of file and the user's file, and returns its path in the workspace."""

_TRAINING = {"schedule": "linear", "clip": 1.0, "sort_by_size": True, "batch_size": 16}
_ORDERER_TRAINING = _TRAINING | {
    "epochs": 4,
    "learning_rate": 5e-4,
    "weight_decay": 0.1,
    "warmup": 0.1,
}
_WRITER_TRAINING = _TRAINING | {"epochs": 3, "patience": 2, "learning_rate": 1e-3, "warmup": 0.06}


def start_with(model: str, place: Place, preset: Table, source: str) -> Changes:
    """Return the changes to the preset. `source` is `documents` or `concepts`."""
    if not is_export(model):
        return _from_pretrained(model, place, preset, source)
    orders_sentences = source == "documents"
    export = open_export(model, "sentences" if orders_sentences else "concepts")
    with loading(export):
        card = read_card(export / PROVENANCE)
        params = card["params"]
        if ("orderings" in params) != orders_sentences:
            raise OrdoError(f"{model} is a model of the other track; it cannot learn --{source}")
        copy = place("start", export) if Path(model).expanduser().is_dir() else None
        models = _pretrained_models(params, export, copy, place)
        start_from = copy or model
        if orders_sentences:
            return models | _from_orderer(params, card["run"], start_from, preset)
        return models | _from_writer(params, card["run"], start_from)


def _from_pretrained(model: str, place: Place, preset: Table, source: str) -> Changes:
    """Put a plain Transformers model in place of the preset's own."""
    from ordo.training.pretrained import load_config

    path = Path(model).expanduser()
    if path.is_dir():
        files = find_model(path)
        pinned = None
        model = path.resolve().name
    elif re.fullmatch(REPOSITORY, model):
        files, pinned = pin_model(model, named_mirror())
    else:
        raise OrdoError(f"{model!r} is no folder, ready model or Hugging Face name")
    config = load_config(files)
    if source == "concepts" and not config.is_encoder_decoder:
        raise OrdoError(f"{model} is no encoder-decoder; name one, or the ready model writer")
    name = _entry_name(model)
    entry = pinned.model_dump(exclude_none=True) if pinned else {"path": place("model", path)}
    if source == "concepts":
        return {
            f"models.{name}": entry,
            "generators": {name: preset["generators"]["bart-base"] | {"model": name}},
            "generations": {name: preset["generations"]["bart-base"] | {"generator": name}},
        }
    # The middle layers order best: the top ones serve the task that the model was trained on.
    layers = sorted({max(1, config.num_hidden_layers * sixths // 6) for sixths in (2, 3, 4)})
    return {
        f"models.{name}": entry,
        "embeddings.sentences.model": name,
        "embeddings.sentences.layers": layers,
        "orderers.crossread.network.splice": 0.2,
    }


def _entry_name(model: str) -> str:
    """Make a valid name from a model's, as `big-bert` from `Lab/Big.BERT`."""
    words = re.findall(r"[a-z0-9]+", model.rpartition("/")[2].lower())
    return "-".join(words) or "model"


def _pretrained_models(params: Table, export: Path, copy: str | None, place: Place) -> Changes:
    """Add the pretrained models that an export uses. `copy` is its path in the workspace, if any.

    A model that came from its maker's own folder is now inside the export.
    """
    changes = {}
    for name, entry in params.get("models", {}).items():
        inside = export / "models" / name
        if entry["path"] == NO_PATH:
            changes[f"models.{name}"] = entry
        elif inside.is_dir():
            path = f"{copy}/models/{name}" if copy else place("models", inside)
            changes[f"models.{name}"] = {"path": path}
    return changes


def _from_orderer(params: Table, run: str, start_from: str, preset: Table) -> Changes:
    """Make two runs of an exported orderer: one that tunes it, and `start`, which doesn't."""
    exported_ordering = params["orderings"][run]
    exported = params["orderers"][exported_ordering["orderer"]]
    method = exported["method"]
    if method not in ("crossread", "reread"):
        raise OrdoError(f"{start_from} is no Crossread model; name one, or an encoder")

    embedding = dict(sorted(params["embeddings"][exported["embeddings"]["sentence"]].items()))
    embedding["corpus"] = "documents"
    for machine_key in ("precision", "shard_documents"):
        embedding.pop(machine_key, None)

    network = exported["network"] | {"weights": "fp32"}
    orderer = preset["orderers"]["crossread"] | {"start_from": start_from, "network": network}
    if method == "reread":
        orderer |= _pick(exported, "method", "encoders", "tuning", "series", "both_ways")

    decoding = {"decoder": "best"} | _pick(exported_ordering, "coherence", "false_alarms")
    if exported_ordering["decoder"] == "consensus" or decoding.get("coherence") == "judged":
        decoding |= _pick(exported_ordering, "decoder", "language_model")

    trainings = {method: _ORDERER_TRAINING, "start": {"epochs": 0}}
    return {
        "embeddings.sentences": embedding,
        "orderers": {name: orderer | {"training": trainings[name]} for name in trainings},
        "orderings": {name: {"orderer": name} | decoding for name in trainings},
    }


def _pick(entry: Table, *keys: str) -> Table:
    return {key: entry[key] for key in keys if key in entry}


def _from_writer(params: Table, run: str, start_from: str) -> Changes:
    """Make two runs of an exported writer: `start`, as it came, and one that trains an adapter.

    The adapter trains on the learned orders, which it will be given later too. One that trained on
    the references' orders would learn to obey a poor order.
    """
    slots = {"sets": "concepts", "plan": "learned"}
    generation = params["generations"][run] | slots
    untuned = params["generators"][generation["generator"]] | slots
    if untuned.get("endpoint") or (untuned["tune"] and not untuned.get("lora")):
        cure = "name a ready writer, or a pretrained model"
        raise OrdoError(f"{start_from} can take no adapter; {cure}")
    unordered = untuned["examples"]["unordered"]
    untuned["examples"] = {"tidy": generation["tidy"], "unordered": unordered}
    if untuned.get("lora"):
        untuned |= {"start_from": start_from, "shortlist": False, "training": {"epochs": 0}}
        untuned.pop("adapter_share", None)  # The stored adapter is already scaled to that share.
    tuned = {"lora": {"rank": 8}} | untuned
    tuned |= {"tune": True, "dropout": 0.0, "training": _WRITER_TRAINING}

    # `start` comes first, since of two runs that validate alike a command takes the first.
    tuned_name = "tuned" if run == "start" else run
    generators = {"start": untuned, tuned_name: tuned}
    changes = {
        "generators": generators,
        "generations": {name: generation | {"generator": name} for name in generators},
    }
    critic_name = generation.get("critic")
    if critic_name in params.get("critics", {}):
        encoder = params["critics"][critic_name]["model"]
        critic = {"model": encoder, "path": NO_PATH, "start_from": start_from}
        changes["critics"] = {critic_name: critic}
    return changes
