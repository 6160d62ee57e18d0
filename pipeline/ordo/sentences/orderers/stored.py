"""Make a network from its settings, store it and load it."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.tables import damaged
from ordo.sentences.orderers.examples import Shape
from ordo.sentences.orderers.settings import CARD, OrdererSettings, read_orderer_settings

_WEIGHTS = "weights.safetensors"


def build_network(
    settings: OrdererSettings, shapes: Mapping[str, Shape], models: Path
) -> nn.Module:
    """`models` holds a folder for each pretrained model that the settings name."""
    torch.manual_seed(settings.training.seed)
    return resolve_name(settings.traits.network)(
        settings, shapes, settings.encoders.folders(models)
    ).eval()


def save_network(
    network: nn.Module, settings: OrdererSettings, shapes: Mapping[str, Shape], folder: Path
) -> None:
    """Frozen weights stay with their pretrained model."""
    state = network.state_dict()
    kind = torch.half if settings.network.weights == "fp16" else torch.float
    weights = {name: state[name].to("cpu", kind, copy=True) for name in _own_weights(network)}
    save_file(weights, folder / _WEIGHTS)
    write_card(
        folder / CARD,
        settings=settings.model_dump(by_alias=True),
        shapes={node: asdict(shape) for node, shape in shapes.items()},
    )


def load_network(folder: Path, models: Mapping[str, Path]) -> nn.Module:
    """`models` has the folder of the pretrained model in each used slot of `encoders`."""
    settings = read_orderer_settings(folder)
    shapes = {node: Shape(**shape) for node, shape in read_card(folder / CARD)["shapes"].items()}
    with torch.random.fork_rng(devices=[]):
        network = resolve_name(settings.traits.network)(settings, shapes, models)
    load_weights(network, folder)
    return network.eval()


def load_weights(network: nn.Module, folder: Path) -> None:
    try:
        weights = load_file(folder / _WEIGHTS)
    except SafetensorError as error:
        raise damaged(folder / _WEIGHTS) from error
    if weights.keys() != set(_own_weights(network)):
        raise damaged(folder / _WEIGHTS)
    network.load_state_dict(weights, strict=False)


def _own_weights(network: nn.Module) -> list[str]:
    """What training sets: trained parameters, and the standardisers' figures."""
    trained = [name for name, value in network.named_parameters() if value.requires_grad]
    return trained + [name for name, _ in network.named_buffers() if "standardiser" in name]
