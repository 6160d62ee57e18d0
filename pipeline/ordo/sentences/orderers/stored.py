"""Make a network from its settings, store it, load it and run it over documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.tables import damaged
from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderers.settings import CARD, OrdererSettings, read_orderer_settings
from ordo.training.devices import choose_device, cpu_only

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


def load_network(folder: Path, models: Mapping[str, Path], device: str | None = None) -> nn.Module:
    """`models` has the folder of the pretrained model in each used slot of `encoders`."""
    settings = read_orderer_settings(folder)
    shapes = {node: Shape(**shape) for node, shape in read_card(folder / CARD)["shapes"].items()}
    with torch.random.fork_rng(devices=[]):
        network = resolve_name(settings.traits.network)(settings, shapes, models)
    load_weights(network, folder)
    return network.eval().to(choose_device(device))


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


@torch.no_grad()
def score_examples(network: nn.Module, examples: Iterable[Example]) -> list[PairScores]:
    scores = []
    for batch in _batches(examples):
        logits = network(batch)
        kinds = logits.adjacency, logits.belonging, logits.second
        precedence, means = (
            _average(logits.precedence),
            [x if x is None else _average(x) for x in kinds],
        )
        for row, example in enumerate(batch):
            own = [slice(len(example.sentences))] * 2
            rest = (x if x is None else x[row][..., *own[: x.ndim - 1]] for x in means)
            scores.append(PairScores(precedence[row][*own], *rest))
    return scores


def _average(members: Tensor) -> NDArray[np.float32]:
    # Rounded, so that a tie stays a tie whatever rounding errors the rest of a batch brings.
    return members.float().mean(0).round(decimals=4).cpu().numpy()


def _batches(examples: Iterable[Example]) -> Iterator[Sequence[Example]]:
    """Of so many pairs with their padding. A longer document goes alone."""
    batch: list[Example] = []
    longest, pairs = 5, 512 if cpu_only() else 8192
    for example in examples:
        if batch and (len(batch) + 1) * max(longest, len(example.sentences)) ** 2 > pairs:
            yield batch
            batch, longest = [], 5
        batch.append(example)
        longest = max(longest, len(example.sentences))
    if batch:
        yield batch
