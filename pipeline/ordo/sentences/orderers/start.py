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

_EMBEDDING_KEYS = {"pooling", "layers", "relations", "normalise"}


def start_from(
    network: nn.Module, settings: OrdererSettings, embeddings: Mapping[str, Path], models: Path
) -> None:
    """Load the weights of `settings.start_from`, if its inputs and its shape are the network's."""
    export = open_export(settings.start_from, "sentences")
    with loading(export):
        start = read_orderer_settings(export / "orderer")
        if isinstance(network, Reread) and start.method == "crossread":
            # The pair reader is new, so only the Crossread part must match.
            network = network.crossread
            ignored = {key: getattr(start, key) for key in ("method", "encoders", "tuning")}
            settings = settings.model_copy(update=ignored)
        for (key, ours), (_, wanted) in zip(_shape(settings), _shape(start), strict=True):
            _require(settings, key, ours, wanted)
        for node, folder in embeddings.items():
            embedding = read_settings(folder)
            start_embedding = read_settings(export / "embeddings" / node)
            for key in sorted(_EMBEDDING_KEYS):
                where = f"embeddings.{folder.name}.{key}"
                _require(settings, where, getattr(embedding, key), getattr(start_embedding, key))
            _require_model(settings, models / embedding.model, export, start_embedding.model)
        for node, model in settings.encoders.folders(models).items():
            _require_model(settings, model, export, start.encoders.used()[node])
        load_weights(network, export / "orderer")


def _shape(settings: OrdererSettings) -> Iterator[tuple[str, Any]]:
    """Yield the name and the value of each setting that the weights depend on."""
    yield "method", settings.method
    yield "the used slots of embeddings", sorted(settings.embeddings.used())
    yield "the used slots of encoders", sorted(settings.encoders.used())
    for key in settings.network.shape_keys:
        yield f"network.{key}", getattr(settings.network, key)
    yield "network.splice", "above 0" if settings.network.splice else 0
    for key in ("layers", "depth", "pooling"):
        yield f"tuning.{key}", getattr(settings.tuning, key)


def _require_model(settings: OrdererSettings, ours: Path, export: Path, name: str) -> None:
    """Require the same pretrained model, since its frozen layers are not among the weights."""
    if not same_weights(ours, pretrained(export, name)):
        raise OrdoError(
            f"start_from: {settings.start_from} reads another encoder than {ours.name}; "
            f"use its {name}, as its README.md pins it"
        )


def _require(settings: OrdererSettings, key: str, ours: Any, wanted: Any) -> None:
    if ours != wanted:
        raise OrdoError(f"start_from: {settings.start_from} needs {key} to be {wanted}, not {ours}")
