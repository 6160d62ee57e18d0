"""Tuning BART-base on CommonGen, against transformers' Seq2SeqTrainer with dynamic padding."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, seconds, speed_up
from benchmarks.inputs import Inputs
from ordo.concepts.examples import Example
from ordo.concepts.finetune import finetune
from ordo.concepts.generator_settings import GeneratorSettings
from ordo.training.pretrained import load_config, load_model, load_tokeniser, quiet_transformers

_BATCH, _STEPS = 32, 10


def training(inputs: Inputs) -> Iterator[Figure]:
    """Each side loads the model and trains for an epoch with fused AdamW, clipping, no dropout."""
    drawn = random.Random(0).sample(inputs.sets, _BATCH * _STEPS)
    examples = [Example(each.concepts, each.references[0]) for each in drawn]
    model = inputs.model("bart-base")
    with tempfile.TemporaryDirectory() as folder:

        def ours(**options: bool) -> float:
            training = {"epochs": 1, "batch_size": _BATCH, "clip": 1.0, "sort_by_size": True}
            slots = {"sets": "s", "plan": "p", "model": "m", "format": "spaces", "dropout": 0.0}
            settings = GeneratorSettings.parse(
                slots | options | {"training": training}, "benchmark"
            )
            checkpoint = Path(folder) / f"{len(options)}.pt"
            return seconds(lambda: finetune(settings, model, examples, examples[:1], checkpoint))

        recipe = ours(shortlist=True, freeze_embeddings=True)
        peer = seconds(lambda: _trainer(model, examples, folder))
        yield speed_up("Generator, `cpu` settings, against Seq2SeqTrainer", recipe, peer, least=1.3)
        yield speed_up("Generator, with only sort_by_size", ours(), peer)


def _trainer(folder: Path, examples: list[Example], scratch: str) -> None:
    library, tokeniser, config = quiet_transformers(), load_tokeniser(folder), load_config(folder)
    config.update({"dropout": 0.0, "attention_dropout": 0.0, "activation_dropout": 0.0})
    model = load_model(library.AutoModelForSeq2SeqLM, folder, config)
    arguments = library.Seq2SeqTrainingArguments(
        scratch,
        num_train_epochs=1,
        per_device_train_batch_size=_BATCH,
        optim="adamw_torch_fused",
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        disable_tqdm=True,
    )
    rows = [tokeniser(f" {' '.join(each.order)}", text_target=each.sentence) for each in examples]
    collator = library.DataCollatorForSeq2Seq(tokeniser, model)
    trainer = library.Seq2SeqTrainer(model, arguments, collator, rows)
    trainer.remove_callback(library.PrinterCallback)
    trainer.train()
