"""Fine-tune a pretrained model to write a sentence from concepts."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from ordo.artifacts.digests import same_weights
from ordo.concepts.generators.examples import TrainingPair, hashed_uniform
from ordo.concepts.generators.load import add_adapter, load_adapter, load_network
from ordo.concepts.generators.network import Network, PaddedBatch
from ordo.concepts.generators.settings import ORDERING, GeneratorSettings, read_generator_settings
from ordo.errors import OrdoError, loading
from ordo.ready.find import open_export, pretrained
from ordo.training.batches import chunks
from ordo.training.curves import Curve
from ordo.training.devices import shared_map
from ordo.training.loop import TrainingTask, train

logger = logging.getLogger(__name__)


class _TokenisedPair(NamedTuple):
    sentence: str
    source_in_order: list[int]
    source_as_set: list[int]
    target: list[int]


def finetune(
    settings: GeneratorSettings,
    model: Path,
    examples: Sequence[TrainingPair],
    held_out: Sequence[TrainingPair],
    checkpoint: Path,
    logs: Path | None = None,
) -> tuple[Network, Curve]:
    """Minimise equation 1's -log p(y | x) per token. Keep the weights that validate best."""
    training = settings.training
    torch.manual_seed(training.seed)
    network = _starting_network(settings, model)
    train_pairs = _tokenised(network, settings, examples)
    valid_pairs = sorted(_tokenised(network, settings, held_out), key=lambda pair: len(pair.target))
    if settings.shortlist:
        network.restrict({token for pair in train_pairs for token in pair.target})

    def source(pair: _TokenisedPair, epoch: int) -> list[int]:
        share = settings.examples.unordered
        as_set = share and hashed_uniform(training.seed, epoch, pair.sentence) < share
        return pair.source_as_set if as_set else pair.source_in_order

    def padded(pairs: Sequence[_TokenisedPair], epoch: int) -> PaddedBatch:
        sources = [source(pair, epoch) for pair in pairs]
        return network.batch(sources, [pair.target for pair in pairs])

    def validation_loss() -> float:
        batches = chunks(valid_pairs, training.batch_size // training.accumulation)
        losses = shared_map(lambda pairs: -network(padded(pairs, 0)).sum().item(), batches)
        return sum(losses) / sum(len(pair.target) for pair in valid_pairs)

    lengths = [len(pair.target) for pair in train_pairs]
    task = TrainingTask(
        model=network,
        loss=lambda wrapped_network, batch, _: -wrapped_network(batch).sum(),
        terms=lengths,
        sizes=lengths,
        validate=validation_loss,
        measure="loss",
        prepare=lambda indices, epoch: padded([train_pairs[index] for index in indices], epoch),
        pretrained=bool(settings.lora),
    )
    curve = train(task, training, checkpoint, logs)
    for name, weight in network.named_parameters():
        if "lora_B" in name:
            weight.data *= settings.adapter_share
    return network, curve


def _starting_network(settings: GeneratorSettings, model: Path) -> Network:
    network = load_network(model, settings)
    if settings.format == "token":
        network.tokeniser.add_tokens([ORDERING])
        if len(network.tokeniser) > len(network.model.get_input_embeddings().weight):
            network.model.resize_token_embeddings(len(network.tokeniser), mean_resizing=False)
    if settings.freeze_embeddings:
        network.model.get_input_embeddings().requires_grad_(False)
        network.model.get_output_embeddings().requires_grad_(False)
    if settings.lora:
        add_adapter(network.model, settings.lora)
    if settings.start_from:
        export = open_export(settings.start_from, "concepts")
        with loading(export):
            _require_same_base(settings, model, export)
            load_adapter(network.model, export / "generator")
    return network


def _require_same_base(settings: GeneratorSettings, model: Path, export: Path) -> None:
    """An adapter means something only over the weights that it was trained on."""
    start = settings.start_from
    theirs = read_generator_settings(export / "generator")
    if theirs.lora != settings.lora:
        fault = f"needs lora to be {theirs.lora.model_dump()}" if theirs.lora else "has no adapter"
        raise OrdoError(f"start_from: {start} {fault}")
    if not same_weights(model, pretrained(export, theirs.model)):
        raise OrdoError(f"start_from: {start} adapts {theirs.model}; use that, as its card pins it")


def _tokenised(
    network: Network, settings: GeneratorSettings, examples: Sequence[TrainingPair]
) -> list[_TokenisedPair]:
    """Tokenise the examples once, and keep those that the model can read."""
    sentences = [example.sentence for example in examples]
    in_order = network.sources([settings.input(example.order) for example in examples])
    as_set = in_order
    if settings.examples.unordered:
        as_set = network.sources([settings.input(example.order, True) for example in examples])
    kept = [
        pair
        for pair in map(_TokenisedPair, sentences, in_order, as_set, network.targets(sentences))
        if max(len(pair.source_in_order), len(pair.target)) <= network.longest
    ]
    if not kept:
        raise OrdoError(f"every example is over {network.longest} tokens; give shorter sentences")
    if len(kept) < len(examples):
        logger.warning(
            "left out %d examples of over %d tokens", len(examples) - len(kept), network.longest
        )
    return kept
