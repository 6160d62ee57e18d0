"""Speed and memory of the papers' architectures at full size, with random weights and text.

python -m benchmarks.gpu [--precision bf16] [--accumulation 2] [--gradient-checkpointing]

It needs no network, DVC, DGL or Polars. `--tiny` checks it on a CPU. Each job runs at two
sizes, and its rate is taken from the difference, which leaves out loading and warming up.
"""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
import typer
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from benchmarks.figures import seconds
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.examples import Example
from ordo.concepts.generators.load import load_network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.generators.train import finetune
from ordo.sentences.corpora.stored import Document, write_documents
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import NODES, EmbeddingSettings
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.train import train_orderer
from ordo.training.devices import processes
from ordo.training.pretrained import quiet_transformers

Training = dict[str, Any]


def save_models(folder: Path, tiny: bool) -> None:
    """DeBERTa-base, RoBERTa-base and BART-large, which is COMET's architecture too."""
    library, size = quiet_transformers(), 500 if tiny else 50_265
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *(f"w{n}" for n in range(size - 4))]
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(vocabulary)}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokeniser = library.PreTrainedTokenizerFast(
        tokenizer_object=words, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    )
    encoder = {"hidden_size": 48, "intermediate_size": 48, "num_hidden_layers": 1} if tiny else {}
    sides = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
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


def embed(model: str, node: Any, folder: Path, training: Training, count: int) -> None:
    keys = {"corpus": "c", "model": model, "node": node, "precision": training["precision"]}
    encoder = NodeEncoder(folder / model, EmbeddingSettings(**keys, batch_tokens=16_384))
    encoder.to(processes().device).embed(abstracts(count))


def tune_stack(folder: Path, training: Training, count: int) -> None:
    for split, size in (("train", count), ("valid", 2)):
        write_documents(folder / "corpus", split, map(Document.shuffle, abstracts(size)))
    values = {
        "corpus": "corpus",
        "method": "stack",
        "embeddings": dict.fromkeys(NODES, "none"),
        "encoders": {"sentence": "deberta", "global": "roberta"},
        "training": training | {"batch_size": 8},
    }
    settings = OrdererSettings.parse(values, "benchmark")
    train_orderer(settings, folder / "corpus", {}, folder, folder / "stack.pt", folder / "stack")


def generator(training: Training) -> GeneratorSettings:
    slots = {"sets": "s", "plan": "p", "model": "bart", "format": "spaces"}
    return GeneratorSettings.parse(slots | {"training": training | {"batch_size": 32}}, "benchmark")


def tune_bart(folder: Path, training: Training, count: int) -> None:
    examples = [Example(words(4), " ".join(words(14))) for _ in range(count)]
    finetune(generator(training), folder / "bart", examples, examples[:2], folder / "bart.pt")
    (folder / "bart.pt").unlink(missing_ok=True)


def generate(folder: Path, training: Training, count: int) -> None:
    network = load_network(folder / "bart", generator(training)).to(processes().device)
    settings = GenerationSettings(sets="s", generator="g", plan="p", max_tokens=16)
    Decoder(network, generator(training), settings).write([words(4) for _ in range(count)])


JOBS: dict[str, Callable[[Path, Training, int], None]] = {
    "embed sentences, DeBERTa-base (documents)": partial(embed, "deberta", "sentence"),
    "embed the past, BART-large (documents)": partial(embed, "bart", "past"),
    "tune STaCK, DeBERTa and RoBERTa (documents)": tune_stack,
    "tune BART-large (sentences)": tune_bart,
    "generate, BART-large, 4 beams (sets)": generate,
}


def main(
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
    cuda, count = processes().device.type == "cuda", 64 if tiny else 2048
    print(torch.cuda.get_device_name() if cuda else "no GPU", "tiny" if tiny else "full size")
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        save_models(Path(folder), tiny)
        for name, unbound in JOBS.items():
            job = partial(unbound, Path(folder), training)
            if cuda:
                torch.cuda.reset_peak_memory_stats()
            _, short, long = (seconds(partial(job, size)) for size in (32, 32, 32 + count))
            memory = f"{torch.cuda.max_memory_allocated() / 1e9:6.1f} GB" if cuda else ""
            print(f"{name:46}{count / (long - short):9.1f} a second {memory}")


if __name__ == "__main__":
    typer.run(main)
