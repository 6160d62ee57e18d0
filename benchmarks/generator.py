"""Tuning BART-base on CommonGen, against transformers' Seq2SeqTrainer with dynamic padding."""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.figures import Figure, race, speed_up
from benchmarks.inputs import Inputs
from benchmarks.trainer import trainer
from ordo.concepts.generators.examples import TrainingPair, training_examples
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.generators.train import finetune
from ordo.training.pretrained import load_tokeniser

_BATCH, _STEPS = 32, 10


def training(inputs: Inputs) -> Iterator[Figure]:
    """Each side loads the model and trains for an epoch with fused AdamW, clipping, no dropout."""
    rows = [TrainingPair(each.concepts, text) for each in inputs.sets for text in each.references]
    drawn = training_examples(rows, inputs.cpu.generators["bart-base"].examples, seed=0)
    examples, model = random.Random(0).sample(drawn, _BATCH * _STEPS), inputs.model("bart-base")
    # The few sentences that are timed would give a shorter, faster shortlist than the preset's.
    encoded = load_tokeniser(model)([each.sentence for each in drawn]).input_ids
    tokens, restrict = {token for each in encoded for token in each}, Network.restrict
    with patch.object(Network, "restrict", lambda network, own: restrict(network, tokens | own)):
        recipe, plain, peer = race(
            partial(_ours, model, examples, shortlist=True, freeze_embeddings=True),
            partial(_ours, model, examples),
            partial(trainer, model, examples, dropout=False, per_device_train_batch_size=_BATCH),
            rounds=3,
        )
    yield speed_up("Generator, `cpu` settings, against Seq2SeqTrainer", recipe, peer, least=1.3)
    yield speed_up("Generator, with only sort_by_size", plain, peer)


def _ours(folder: Path, examples: list[TrainingPair], **options: bool) -> None:
    training = {"epochs": 1, "batch_size": _BATCH, "clip": 1.0, "sort_by_size": True}
    slots = {"sets": "s", "plan": "p", "model": "m", "format": "spaces", "dropout": 0.0}
    settings = GeneratorSettings.parse(slots | options | {"training": training}, "benchmark")
    with tempfile.TemporaryDirectory() as scratch:
        finetune(settings, folder, examples, examples[:1], Path(scratch) / "checkpoint.pt")
