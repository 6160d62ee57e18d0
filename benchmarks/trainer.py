"""The peer of our training loop: transformers' Seq2SeqTrainer, with dynamic padding."""

import tempfile
from pathlib import Path
from typing import Any

from ordo.concepts.generators.examples import TrainingPair
from ordo.training.devices import cpu_only
from ordo.training.pretrained import load_config, load_model, load_tokeniser, quiet_transformers


def trainer(
    folder: Path, examples: list[TrainingPair], dropout: bool = True, **options: Any
) -> None:
    """Load the model, and train for an epoch with fused AdamW."""
    library, tokeniser, config = quiet_transformers(), load_tokeniser(folder), load_config(folder)
    if not dropout:
        config.update({"dropout": 0.0, "attention_dropout": 0.0, "activation_dropout": 0.0})
    model = load_model(library.AutoModelForSeq2SeqLM, folder, config)
    arguments = library.Seq2SeqTrainingArguments(
        tempfile.gettempdir(),  # Nothing is saved.
        num_train_epochs=1,
        optim="adamw_torch_fused",
        save_strategy="no",
        report_to="none",
        use_cpu=cpu_only(),
        disable_tqdm=True,
        **options,
    )
    sources = [f" {' '.join(each.order)}" for each in examples]
    encoded = tokeniser(sources, text_target=[each.sentence for each in examples])
    rows = [dict(zip(encoded, row, strict=True)) for row in zip(*encoded.values(), strict=True)]
    collator = library.DataCollatorForSeq2Seq(tokeniser, model)
    peer = library.Seq2SeqTrainer(model, arguments, collator, rows)
    peer.remove_callback(library.PrinterCallback)
    peer.train()
