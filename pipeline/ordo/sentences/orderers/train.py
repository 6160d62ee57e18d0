"""Train an orderer, and keep the weights with the best validation tau."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ordo.artifacts.atomic import new_folder
from ordo.permutations.best import best_order
from ordo.permutations.kendall import gold_places, kendall_tau
from ordo.permutations.topological import topological_order
from ordo.sentences.corpora.stored import Document, read_documents
from ordo.sentences.orderers.examples import Example, ExamplesOnDisk, shapes_of, stream_examples
from ordo.sentences.orderers.networks.logits import STRAY, pair_loss
from ordo.sentences.orderers.networks.reread.network import Reread
from ordo.sentences.orderers.networks.reread.settings import RereadSettings
from ordo.sentences.orderers.networks.reread.task import reading_task
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.start import start_from
from ordo.sentences.orderers.stored import build_network, save_network, score_examples
from ordo.training.batches import chunks
from ordo.training.curves import write_curve
from ordo.training.devices import processes, shared_map
from ordo.training.loop import TrainingTask, train

_STANDARDISING_DOCUMENTS = 512
_ENCODERS = ("nodes.encoders.", "encoder.")

_EXCERPT = 6
"""The most sentences in an excerpt."""
_NEARBY = 50
"""A stray sentence comes from a document this near, and so from the same part of a mix."""


class TrainingBatch(NamedTuple):
    examples: Sequence[Example]
    positions: Sequence[list[int]]
    """For each example, its sentences' places in the gold order."""
    weights: list[float]


def train_orderer(
    settings: OrdererSettings,
    corpus: Path,
    embeddings: Mapping[str, Path],
    models: Path,
    checkpoint: Path,
    folder: Path,
    logs: Path | None = None,
) -> None:
    def open_split(split: str) -> closing[ExamplesOnDisk]:
        examples = stream_examples(corpus, embeddings, split, settings.reads_tokens)
        if settings.traits.from_text:
            # Only the shapes are needed, and one validation example gives them.
            examples = islice(examples, 1 if split == "valid" else 0)
        return closing(ExamplesOnDisk(examples, checkpoint.parent))

    with open_split("train") as training, open_split("valid") as validation:
        shapes = shapes_of(validation[0])
        network = build_network(settings, shapes, models).to(processes().device)
        if settings.start_from:
            start_from(network, settings, embeddings, models)
        curve = None
        if settings.traits.trained:
            documents = read_documents(corpus, "train"), read_documents(corpus, "valid")
            if isinstance(network, Reread) and isinstance(settings, RereadSettings):
                task = reading_task(settings, network.reader, *documents)
            else:
                task = ordering_task(settings, network, training, validation, *documents)
            curve = train(task, settings.training, checkpoint, logs)
    if processes().is_main_process:
        with new_folder(folder) as partial:
            save_network(network, settings, shapes, partial)
            if curve:
                write_curve(partial, curve)
        checkpoint.unlink(missing_ok=True)


def ordering_task(
    settings: OrdererSettings,
    network: nn.Module,
    training: ExamplesOnDisk,
    validation: ExamplesOnDisk,
    documents: Sequence[Document],
    held_out: Sequence[Document],
) -> TrainingTask:
    if settings.network.standardise and hasattr(network, "fit") and not settings.start_from:
        step = math.ceil(len(training) / _STANDARDISING_DOCUMENTS)
        with torch.no_grad():
            network.fit([training[index] for index in range(0, len(training), step)])

    def prepare(indices: Sequence[int], epoch: int) -> TrainingBatch:
        augmented = [
            augment(settings, training, documents[index].positions, index, epoch)
            for index in indices
        ]
        examples, positions = zip(*augmented, strict=True)
        tokenise = getattr(network, "tokenise", list)
        weights = [documents[index].weight for index in indices]
        return TrainingBatch(tokenise(examples), positions, weights)

    def loss(model: nn.Module, batch: TrainingBatch, _epoch: int) -> Tensor:
        return pair_loss(model(batch.examples), batch.positions, batch.weights)

    def taus(indices: Sequence[int]) -> Iterator[float]:
        scored = score_examples(network, (validation[index] for index in indices))
        for index, scores in zip(indices, scored, strict=True):
            decode = topological_order if scores.adjacency is None else best_order
            document = held_out[index]
            predicted = [document.sentences[place] for place in decode(scores.order_scores())]
            places = gold_places(predicted, document.gold)
            yield kendall_tau(places, range(len(places)))

    def validate() -> float:
        batches = shared_map(lambda batch: list(taus(batch)), chunks(range(len(validation)), 64))
        return sum(tau for batch in batches for tau in batch) / len(validation)

    sizes = [len(document.sentences[: settings.sample_sentences]) for document in documents]
    return TrainingTask(
        network,
        loss,
        terms=[math.comb(size, 2) for size in sizes],
        sizes=sizes,
        validate=validate,
        measure="tau",
        rates=dict.fromkeys(_ENCODERS, settings.tuning.learning_rate),
        prepare=prepare,
        pretrained=bool(settings.start_from),
    )


def augment(
    settings: OrdererSettings,
    training: ExamplesOnDisk,
    positions: list[int],
    index: int,
    epoch: int,
) -> tuple[Example, list[int]]:
    """Return the example at `index` as an epoch sees it, with its sentences' gold positions.

    It may be cut to an excerpt, thinned to a sample, or given a sentence from another document.
    The result depends only on the seed, the epoch and the index.
    """
    example = training[index]
    random = np.random.default_rng([settings.training.seed, epoch, index])
    if settings.excerpts and len(positions) > _EXCERPT and random.random() < settings.excerpts:
        length = random.integers(_EXCERPT - 2, _EXCERPT + 1)
        start = int(random.integers(len(positions) - length + 1))
        chosen = [i for i, position in enumerate(positions) if start <= position < start + length]
        example = example.take(chosen)
        positions = [positions[i] - start for i in chosen]
    size = len(positions[: settings.sample_sentences])
    if size < len(positions) or settings.traits.one_way:
        chosen = random.permutation(len(positions))[:size].tolist()
        example = example.take(chosen)
        positions = np.take(positions, chosen).argsort().argsort().tolist()
    # Of just two sentences, neither could be called the stray one.
    if size > 2 and len(training) > 1 and random.random() < settings.network.splice:
        nearby = range(max(index - _NEARBY, 0), min(index + _NEARBY, len(training)))
        donor = training[random.choice([other for other in nearby if other != index])]
        kept = random.permutation(size)[1:].tolist()
        stray = donor.take([int(random.integers(len(donor.sentences)))])
        example = example.take(kept).join(stray)
        positions = [positions[i] for i in kept] + [STRAY]
    return example, positions
