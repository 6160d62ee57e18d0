"""Training STaCK: the closed-form RGCN against DGL, and stored embeddings against encoders."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch

from benchmarks.figures import Figure, race, seconds, speed_up
from benchmarks.inputs import Inputs
from ordo.sentences.corpora.stored import write_documents
from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import NODES, EmbeddingSettings
from ordo.sentences.orderers.networks.stack.rgcn import Graph, Leaves, Rgcn
from ordo.sentences.orderers.networks.stack.rgcn_dgl import dgl_forward, uses_dgl
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.train import train_orderer

_BATCH, _HIDDEN = 8, 200
_STORED_EPOCHS = 100


def rgcn(inputs: Inputs) -> Iterator[Figure]:
    """Forward and backward, on the paper's batch of 8 and graph of 3n + 1 nodes."""
    if not uses_dgl("auto", torch.device("cpu")):
        print("RGCN step: not measured, as DGL is not installed")
        return
    settings = EmbeddingSettings(corpus="c", model="m", node="sentence", pooling="mean", layers=[1])
    stories = [each.sentences for each in inputs.documents("roc-small")[:128]]
    embedded = NodeEncoder(inputs.model("roberta-base"), settings).embed(stories)
    vectors = torch.cat([torch.from_numpy(each.vectors) for each in embedded])
    network = Rgcn(vectors.shape[1], _HIDDEN, relations=4)

    def step(size: int, dgl: bool) -> None:
        own, past, future, whole = vectors[: 4 * _BATCH * size].chunk(4)
        leaves = [Leaves(past, 1), Leaves(future, 2), Leaves(whole[:_BATCH], 3, per_document=True)]
        graph = Graph([size] * _BATCH, own, leaves)
        network.zero_grad()
        (dgl_forward(network, graph) if dgl else network(graph)).sum().backward()

    for size in (5, 20):
        times = race(partial(step, size, False), partial(step, size, True), rounds=100)
        # At five sentences, most of the time goes to products that DGL needs too.
        least = 2.5 if size == 5 else 3
        yield speed_up(f"RGCN step, {size} sentences, against DGL", *times, least=least)


def epoch(inputs: Inputs) -> Iterator[Figure]:
    """RoBERTa-base gives the sentence and global nodes. The peer tunes it, as STaCK does."""
    model, documents = inputs.model("roberta-base"), inputs.documents("roc-small")[:32]
    with tempfile.TemporaryDirectory() as name:
        folder, stored = Path(name), {}
        for split, part in (("train", documents), ("valid", documents[:1]), ("test", [])):
            write_documents(folder / "corpus", split, part)
        for node in ("sentence", "global"):
            stored[node] = folder / node
            settings = EmbeddingSettings(corpus="corpus", model=model.name, node=node)
            embed_corpus(settings, folder / "corpus", model, folder / "store", stored[node])

        def one_epoch(layers: int | str | None, epochs: int) -> float:
            """From two runs of different lengths, which leaves out loading and saving."""
            used = stored if layers is None else {}
            short, long = (
                seconds(partial(_train, folder, model, used, layers, count))
                for count in (1, 1 + epochs)
            )
            return (long - short) / epochs

        one_epoch(None, 1)
        ours = one_epoch(None, _STORED_EPOCHS)
        yield speed_up("Epoch, against tuning the encoders", ours, one_epoch("all", 1), least=50)
        yield speed_up("Epoch, against running them frozen", ours, one_epoch(0, 1))


def _train(
    folder: Path, model: Path, stored: dict[str, Path], layers: int | str | None, epochs: int
) -> None:
    values = {
        "corpus": "corpus",
        "method": "stack",
        "embeddings": {node: node if node in stored else "none" for node in NODES},
        "encoders": dict.fromkeys(("sentence", "global"), "none" if stored else model.name),
        "tuning": {"layers": layers or 0},
        "training": {"epochs": epochs, "batch_size": _BATCH},
    }
    settings = OrdererSettings.parse(values, "benchmark")
    train_orderer(
        settings, folder / "corpus", stored, model.parent, folder / "c.pt", folder / "out"
    )
