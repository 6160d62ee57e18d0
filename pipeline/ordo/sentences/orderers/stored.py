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
_SHORT_DOCUMENT = 5
"""A shorter document takes the room of so many sentences in a batch."""


def build_network(
    settings: OrdererSettings, shapes: Mapping[str, Shape], models: Path
) -> nn.Module:
    """Make an untrained network. `models` has a folder for each pretrained model that it uses."""
    torch.manual_seed(settings.training.seed)
    return resolve_name(settings.traits.network)(
        settings, shapes, settings.encoders.folders(models)
    ).eval()


def save_network(
    network: nn.Module, settings: OrdererSettings, shapes: Mapping[str, Shape], folder: Path
) -> None:
    """Write the trained weights and the card. Frozen weights stay with their pretrained model."""
    state = network.state_dict()
    kind = torch.half if settings.network.weights == "fp16" else torch.float
    weights = {name: state[name].to("cpu", kind, copy=True) for name in _trained_weights(network)}
    save_file(weights, folder / _WEIGHTS)
    write_card(
        folder / CARD,
        settings=settings.model_dump(by_alias=True),
        shapes={node: asdict(shape) for node, shape in shapes.items()},
    )


def load_network(folder: Path, models: Mapping[str, Path], device: str | None = None) -> nn.Module:
    """Load a trained network. `models` has the folder for each used slot of `encoders`."""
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
    if weights.keys() != set(_trained_weights(network)):
        raise damaged(folder / _WEIGHTS)
    network.load_state_dict(weights, strict=False)


def _trained_weights(network: nn.Module) -> list[str]:
    """Name what training sets: trained parameters, and the standardisers' figures."""
    trained = [name for name, value in network.named_parameters() if value.requires_grad]
    return trained + [name for name, _ in network.named_buffers() if "standardiser" in name]


@torch.no_grad()
def score_examples(network: nn.Module, examples: Iterable[Example]) -> list[PairScores]:
    """Run the network, and give each example its members' mean scores, without the padding."""
    scores = []
    for batch in _batches(examples):
        logits = network(batch)
        precedence = _average(logits.precedence)
        adjacency, belonging, second = (
            None if optional is None else _average(optional)
            for optional in (logits.adjacency, logits.belonging, logits.second)
        )
        for row, example in enumerate(batch):
            size = len(example.sentences)
            scores.append(
                PairScores(
                    precedence[row, :size, :size],
                    None if adjacency is None else adjacency[row, :size, :size],
                    None if belonging is None else belonging[row, :size],
                    None if second is None else second[row, :, :size, :size],
                )
            )
    return scores


def _average(members: Tensor) -> NDArray[np.float32]:
    # Rounded, so that a tie stays a tie whatever rounding errors the rest of a batch brings.
    return members.float().mean(0).round(decimals=4).cpu().numpy()


def _batches(examples: Iterable[Example]) -> Iterator[Sequence[Example]]:
    """Group examples so that a padded batch has a bounded number of pairs, or one document."""
    most_pairs = 512 if cpu_only() else 8192
    batch: list[Example] = []
    longest = _SHORT_DOCUMENT
    for example in examples:
        if batch and (len(batch) + 1) * max(longest, len(example.sentences)) ** 2 > most_pairs:
            yield batch
            batch = []
            longest = _SHORT_DOCUMENT
        batch.append(example)
        longest = max(longest, len(example.sentences))
    if batch:
        yield batch
