"""Speed and memory of the papers' architectures at full size, with random weights and text.

python -m benchmarks.gpu [JOB...] [--precision bf16] [--accumulation 2] [--gradient-checkpointing]

It needs no network, DVC, DGL or Polars. `--tiny` checks it on a CPU. Each job runs at two
sizes, and its rate is taken from the difference, which leaves out loading and warming up.
"""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import torch
import typer
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from benchmarks.figures import seconds
from benchmarks.trainer import trainer
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.writer import LocalWriter
from ordo.concepts.generators.examples import TrainingPair
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.generators.train import finetune
from ordo.sentences.corpora.stored import Document, write_documents
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import NODES, EmbeddingSettings
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.train import train_orderer
from ordo.training.batches import chunks
from ordo.training.devices import autocast, processes
from ordo.training.pretrained import quiet_transformers

BATCH = 256
"""Sentences in a step, as in the concept paper's table 7, and sets in a beam search."""

Training = dict[str, Any]
Job = Callable[[list[Any]], object]


def save_models(folder: Path, tiny: bool, layers: int = 1) -> None:
    """DeBERTa-base, RoBERTa-base and BART-large, which is COMET's architecture too."""
    library, size = quiet_transformers(), 500 if tiny else 50_265
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *(f"w{n}" for n in range(size - 4))]
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(vocabulary)}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokeniser = library.PreTrainedTokenizerFast(
        tokenizer_object=words, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    )
    narrow = {"hidden_size": 48, "intermediate_size": 48, "num_hidden_layers": layers}
    encoder, side = narrow if tiny else {}, {"layers": layers, "ffn_dim": 32}
    sides = {f"{name}_{key}": n for name in ("encoder", "decoder") for key, n in side.items()}
    relative = {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]}
    architectures = {
        "deberta": (library.DebertaModel, encoder | relative | {"position_biased_input": False}),
        "roberta": (library.RobertaModel, encoder | {"max_position_embeddings": 514}),
        "bart": (library.BartForConditionalGeneration, sides | {"d_model": 32} if tiny else {}),
    }
    for name, (kind, sizes) in architectures.items():
        kind(kind.config_class(vocab_size=size, **sizes)).save_pretrained(folder / name)
        tokeniser.save_pretrained(folder / name)


def words(count: int) -> list[str]:
    return [f"w{number}" for number in random.sample(range(400), count)]


def abstracts(count: int) -> list[list[str]]:
    return [[" ".join(words(28)) for _ in range(6)] for _ in range(count)]


def examples(count: int) -> list[TrainingPair]:
    return [TrainingPair(words(4), " ".join(words(14))) for _ in range(count)]


def embed(model: str, node: Any, folder: Path, training: Training) -> Job:
    settings = EmbeddingSettings(corpus="c", model=model, node=node, batch_tokens=16_384)
    encoder = NodeEncoder(folder / model, settings).to(processes().device)
    return lambda documents: [
        encoder.embed(shard, training["precision"]) for shard in chunks(documents, 2048)
    ]


def tune_stack(folder: Path, training: Training) -> Job:
    values = {
        "corpus": "corpus",
        "method": "stack",
        "embeddings": dict.fromkeys(NODES, "none"),
        "encoders": {"sentence": "deberta", "global": "roberta"},
        "training": training | {"batch_size": 8},
    }
    settings, corpus = OrdererSettings.parse(values, "benchmark"), folder / "corpus"

    def job(documents: list[list[str]]) -> None:
        for split, part in (("train", documents), ("valid", documents[:2])):
            write_documents(corpus, split, map(Document.shuffle, part))
        train_orderer(settings, corpus, {}, folder, folder / "stack.pt", folder / "stack")

    return job


def generator(training: Training) -> GeneratorSettings:
    slots = {"sets": "s", "plan": "p", "model": "bart", "format": "spaces"}
    return GeneratorSettings.parse(slots | {"training": training | {"batch_size": BATCH}}, "bench")


def tune_bart(folder: Path, training: Training) -> Job:
    return lambda rows: finetune(generator(training), folder / "bart", rows, rows[:2], folder / "c")


def tune_bart_by_trainer(folder: Path, training: Training) -> Job:
    bf16 = training["precision"] == "bf16"
    return partial(trainer, folder / "bart", per_device_train_batch_size=BATCH, bf16=bf16)


def generate(folder: Path, training: Training, tokens: int = 16) -> Job:
    network = load_network(folder / "bart", generator(training)).to(processes().device)
    slots = {"sets": "s", "generator": "g", "plan": "p"}
    settings = GenerationSettings(**slots, max_tokens=tokens)
    return lambda rows: LocalWriter(network, generator(training), settings).write(
        [x.order for x in rows]
    )


def generate_by_transformers(folder: Path, training: Training, tokens: int = 16) -> Job:
    network = load_network(folder / "bart", generator(training)).to(device := processes().device)
    options = {
        "num_beams": 4,
        "max_new_tokens": tokens,
        "no_repeat_ngram_size": 3,
        "eos_token_id": 2,
    }

    def job(rows: list[TrainingPair]) -> None:
        for batch in chunks([" ".join(each.order) for each in rows], BATCH):
            inputs = network.tokeniser(batch, padding=True, return_tensors="pt").to(device)
            with torch.inference_mode(), autocast(training["precision"], device):
                written = network.model.generate(**inputs, **options, decoder_start_token_id=2)
            network.tokeniser.batch_decode(written)

    return job


JOBS: dict[str, tuple[Callable[[Path, Training], Job], Callable[[int], list[Any]], int]] = {
    "embed-deberta": (partial(embed, "deberta", "sentence"), abstracts, 8192),
    "embed-comet": (partial(embed, "bart", "past"), abstracts, 8192),
    "tune-stack": (tune_stack, abstracts, 1280),
    "tune-bart": (tune_bart, examples, 20_480),
    "tune-bart-by-trainer": (tune_bart_by_trainer, examples, 10_240),
    "generate": (generate, examples, 2048),
    "generate-by-transformers": (generate_by_transformers, examples, 512),
}
"""What sets each job up, what makes its documents or sentences, and how many it gets."""


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(JOBS))] = None,
    precision: str = "bf16",
    accumulation: int = 1,
    gradient_checkpointing: bool = False,
    tiny: bool = False,
) -> None:
    training = {
        "epochs": 1,
        "precision": precision,
        "accumulation": accumulation,
        "gradient_checkpointing": gradient_checkpointing,
    }
    cuda = processes().device.type == "cuda"
    print(torch.cuda.get_device_name() if cuda else "no GPU", "tiny" if tiny else "full size")
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        save_models(Path(folder), tiny)
        for name in names or JOBS:
            set_up, make, count = JOBS[name]
            few, count = (4, 32) if tiny else (BATCH, count)
            if cuda:
                torch.cuda.reset_peak_memory_stats()
            job, inputs = set_up(Path(folder), training), map(make, (few, few, few + count))
            _, short, long = (seconds(partial(job, each)) for each in inputs)
            memory = f"{torch.cuda.max_memory_allocated() / 1e9:6.1f} GB" if cuda else ""
            print(f"{name:26}{count / (long - short):9.1f} a second {memory}", flush=True)


if __name__ == "__main__":
    typer.run(main)
