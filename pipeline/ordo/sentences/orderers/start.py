"""Start training from the weights of a ready or exported orderer."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from torch import nn

from ordo.artifacts.digests import same_weights
from ordo.errors import OrdoError, loading
from ordo.ready.find import open_export, pretrained
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.orderers.networks.reread.network import Reread
from ordo.sentences.orderers.settings import OrdererSettings, read_orderer_settings
from ordo.sentences.orderers.stored import load_weights

_EMBEDDING = {"pooling", "layers", "relations", "normalise"}


def start_from(
    network: nn.Module, settings: OrdererSettings, embeddings: Mapping[str, Path], models: Path
) -> None:
    """Refuse a model that was made for other inputs, or has another shape."""
    export = open_export(settings.start_from, "sentences")
    with loading(export):
        theirs = read_orderer_settings(export / "orderer")
        if isinstance(network, Reread) and theirs.method == "crossread":  # Its reader is new.
            own = {key: getattr(theirs, key) for key in ("method", "encoders", "tuning")}
            network, settings = network.crossread, settings.model_copy(update=own)
        pairs = zip(_shape(settings), _shape(theirs), strict=True)
        for (key, ours), (_, wanted) in pairs:
            _require(settings, key, ours, wanted)
        for node, folder in embeddings.items():
            mine, other = read_settings(folder), read_settings(export / "embeddings" / node)
            for key in sorted(_EMBEDDING):
                where = f"embeddings.{folder.name}.{key}"
                _require(settings, where, getattr(mine, key), getattr(other, key))
            _require_model(settings, models / mine.model, export, other.model)
        for node, model in settings.encoders.folders(models).items():
            _require_model(settings, model, export, theirs.encoders.used()[node])
        load_weights(network, export / "orderer")


def _shape(settings: OrdererSettings) -> Iterator[tuple[str, Any]]:
    yield "method", settings.method
    yield "the used slots of embeddings", sorted(settings.embeddings.used())
    yield "the used slots of encoders", sorted(settings.encoders.used())
    for key in settings.network.shape_keys:
        yield f"network.{key}", getattr(settings.network, key)
    yield "network.splice", "above 0" if settings.network.splice else 0
    yield from (
        (f"tuning.{k}", getattr(settings.tuning, k)) for k in ("layers", "depth", "pooling")
    )


def _require_model(settings: OrdererSettings, ours: Path, export: Path, name: str) -> None:
    """Frozen layers are not among the weights, so they must be the same pretrained ones."""
    if not same_weights(ours, pretrained(export, name)):
        raise OrdoError(
            f"start_from: {settings.start_from} reads another encoder than {ours.name}; "
            f"use its {name}, as its README.md pins it"
        )


def _require(settings: OrdererSettings, key: str, ours: Any, wanted: Any) -> None:
    if ours != wanted:
        raise OrdoError(f"start_from: {settings.start_from} needs {key} to be {wanted}, not {ours}")
