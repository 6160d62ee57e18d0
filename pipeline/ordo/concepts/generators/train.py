"""Fine-tune a pretrained model to write a sentence from concepts."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from ordo.artifacts.digests import same_weights
from ordo.concepts.generators.examples import Example, chance
from ordo.concepts.generators.load import add_adapter, load_adapter, load_network
from ordo.concepts.generators.network import Batch, Network
from ordo.concepts.generators.settings import ORDERING, GeneratorSettings, read_generator_settings
from ordo.errors import OrdoError, loading
from ordo.ready.find import open_export, pretrained
from ordo.training.batches import chunks
from ordo.training.curves import Curve
from ordo.training.devices import shared_map
from ordo.training.loop import Task, train

logger = logging.getLogger(__name__)


class _Row(NamedTuple):
    sentence: str
    in_order: list[int]
    as_set: list[int]
    target: list[int]


def finetune(
    settings: GeneratorSettings,
    model: Path,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    checkpoint: Path,
    logs: Path | None = None,
) -> tuple[Network, Curve]:
    """Minimise -log p(y | x) for each token, and keep the weights of the least held-out loss."""
    torch.manual_seed(settings.training.seed)
    network = _prepare(settings, model)
    rows, held_rows = (_encode(network, settings, each) for each in (examples, held_out))
    targets = [row.target for row in rows]
    if settings.shortlist:
        network.restrict({token for target in targets for token in target})

    def source(row: _Row, epoch: int) -> list[int]:
        share = settings.examples.unordered
        as_set = share and chance(settings.training.seed, epoch, row.sentence) < share
        return row.as_set if as_set else row.in_order

    def prepare(indices: Sequence[int], epoch: int) -> Batch:
        sources = [source(rows[index], epoch) for index in indices]
        return network.batch(sources, [targets[index] for index in indices])

    def loss(model: torch.nn.Module, batch: Batch, _: int) -> torch.Tensor:
        return -model(batch).sum()

    pairs = [(source(row, 0), row.target) for row in held_rows]
    pairs.sort(key=lambda pair: len(pair[1]))

    def validate() -> float:
        def total(batch: list[int]) -> float:
            sources, wanted = zip(*(pairs[index] for index in batch), strict=True)
            return -network.score(sources, wanted).sum().item()

        size = settings.training.batch_size // settings.training.accumulation
        totals = shared_map(total, chunks(range(len(pairs)), size))
        return sum(totals) / sum(len(target) for _, target in pairs)

    lengths = list(map(len, targets))
    task = Task(
        network,
        loss,
        lengths,
        lengths,
        validate,
        "loss",
        prepare=prepare,
        pretrained=bool(settings.lora),
    )
    curve = train(task, settings.training, checkpoint, logs)
    for name, weight in network.named_parameters():
        if "lora_B" in name:
            weight.data *= settings.adapter_share
    return network, curve


def _prepare(settings: GeneratorSettings, model: Path) -> Network:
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
        with loading(export := open_export(settings.start_from, "concepts")):
            _require_fit(settings, model, export)
            load_adapter(network.model, export / "generator")
    return network


def _require_fit(settings: GeneratorSettings, model: Path, export: Path) -> None:
    """An adapter means something only over the weights that it was trained on."""
    theirs, start = read_generator_settings(export / "generator"), settings.start_from
    if theirs.lora != settings.lora:
        fault = f"needs lora to be {theirs.lora.model_dump()}" if theirs.lora else "has no adapter"
        raise OrdoError(f"start_from: {start} {fault}")
    if not same_weights(model, pretrained(export, theirs.model)):
        raise OrdoError(f"start_from: {start} adapts {theirs.model}; use that, as its card pins it")


def _encode(
    network: Network, settings: GeneratorSettings, examples: Sequence[Example]
) -> list[_Row]:
    """Tokenise the examples once, and keep those that fit."""
    sentences = [each.sentence for each in examples]
    in_order = as_set = network.sources([settings.input(each.order) for each in examples])
    if settings.examples.unordered:
        as_set = network.sources([settings.input(each.order, True) for each in examples])
    rows = map(_Row, sentences, in_order, as_set, network.targets(sentences))
    kept = [row for row in rows if max(len(row.in_order), len(row.target)) <= network.longest]
    if not kept:
        raise OrdoError(f"every example is over {network.longest} tokens; give shorter sentences")
    if len(kept) < len(examples):
        logger.warning(
            "left out %d examples of over %d tokens", len(examples) - len(kept), network.longest
        )
    return kept
