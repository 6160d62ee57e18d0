"""Fine-tune a pretrained model to write a sentence from concepts."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch

from ordo.concepts.generators.examples import Example, chance
from ordo.concepts.generators.formats import ORDERING, ordered_input, unordered_input
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.errors import OrdoError
from ordo.training.batches import chunks
from ordo.training.curves import Curve
from ordo.training.devices import shared_map
from ordo.training.loop import Task, train

logger = logging.getLogger(__name__)


def finetune(
    settings: GeneratorSettings,
    model: Path,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    checkpoint: Path,
) -> tuple[Network, Curve]:
    """Minimise -log p(y | x) for each token, and keep the weights of the least held-out loss."""
    torch.manual_seed(settings.training.seed)
    network = _prepare(settings, model)
    examples, held_out = (_fitting(network, settings, each) for each in (examples, held_out))
    targets = [network.target(example.sentence) for example in examples]
    if settings.shortlist:
        network.restrict({token for target in targets for token in target})

    def source(example: Example, epoch: int) -> list[int]:
        as_set = (
            chance(settings.training.seed, epoch, example.sentence) < settings.examples.unordered
        )
        shown = unordered_input if as_set else ordered_input
        return network.source(shown(example.order, settings.format))

    def loss(model: torch.nn.Module, batch: Sequence[int], epoch: int) -> torch.Tensor:
        sources = [source(examples[index], epoch) for index in batch]
        return -model(sources, [targets[index] for index in batch]).sum()

    pairs = [(source(example, 0), network.target(example.sentence)) for example in held_out]
    pairs.sort(key=lambda pair: len(pair[1]))

    def validate() -> float:
        def total(batch: list[int]) -> float:
            return -network(*zip(*(pairs[index] for index in batch), strict=True)).sum().item()

        size = settings.training.batch_size // settings.training.accumulation
        totals = shared_map(total, chunks(range(len(pairs)), size))
        return sum(totals) / sum(len(target) for _, target in pairs)

    lengths = list(map(len, targets))
    task = Task(network, loss, lengths, lengths, validate, "loss")
    return network, train(task, settings.training, checkpoint)


def _prepare(settings: GeneratorSettings, model: Path) -> Network:
    network = load_network(model, settings)
    if settings.format == "token":
        network.tokeniser.add_tokens([ORDERING])
        if len(network.tokeniser) > len(network.model.get_input_embeddings().weight):
            network.model.resize_token_embeddings(len(network.tokeniser), mean_resizing=False)
    if settings.freeze_embeddings:
        network.model.get_input_embeddings().requires_grad_(False)
        network.model.get_output_embeddings().requires_grad_(False)
    return network


def _fitting(
    network: Network, settings: GeneratorSettings, examples: Sequence[Example]
) -> list[Example]:
    def length(example: Example) -> int:
        source = network.source(ordered_input(example.order, settings.format))
        return max(len(source), len(network.target(example.sentence)))

    kept = [example for example in examples if length(example) <= network.longest]
    if not kept:
        raise OrdoError(f"every example is over {network.longest} tokens; give shorter sentences")
    if len(kept) < len(examples):
        logger.warning(
            "left out %d examples of over %d tokens", len(examples) - len(kept), network.longest
        )
    return kept
