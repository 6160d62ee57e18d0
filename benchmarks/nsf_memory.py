"""Peak memory of training an orderer on synthetic vectors of NSF's size.

python -m benchmarks.nsf_memory FOLDER

FOLDER needs 13 GB while this runs. The network is narrow, since the data is what is measured.
"""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import typer

from benchmarks.figures import Figure, gigabytes, report
from ordo.sentences.corpora.stored import Document, document_id, write_documents
from ordo.sentences.embeddings.stored import Embedding, write_embeddings
from ordo.sentences.orderers.settings import OrdererSettings

DOCUMENTS = {"train": 96_017, "valid": 10_185, "test": 21_573}
WIDTH = 768
SHARD = 512
LIMIT_GB = 4
FILLER = "This sentence is about as long as one of an abstract in the corpus of NSF's awards. " * 2


def write_data(folder: Path, share: float) -> int:
    """Write the corpus and its vectors, and return the number of sentences."""
    random = np.random.default_rng(0)
    total = 0
    no_tokens = np.zeros((0, WIDTH), np.float16), np.zeros(0, np.int32), np.zeros(0, np.uint32)

    def vectors(count: int) -> Embedding:
        return Embedding(random.random((count, WIDTH), np.float32), *no_tokens)

    for split, count in DOCUMENTS.items():
        sizes = (1 + random.geometric(1 / 7.7, int(count * share))).clip(max=40)
        documents = [
            Document.shuffle([f"{FILLER}{number} {place}" for place in range(int(size))])
            for number, size in enumerate(sizes)
        ]
        write_documents(folder / "corpus", split, documents)
        for start in range(0, len(documents), SHARD):
            shard = [document.sentences for document in documents[start : start + SHARD]]
            ids = list(map(document_id, shard))
            name = f"{split}-{start // SHARD:05}.parquet"
            per_sentence = [vectors(len(sentences)) for sentences in shard]
            write_embeddings(folder / "each" / name, ids, per_sentence)
            write_embeddings(folder / "global" / name, ids, [vectors(1) for _ in shard])
        total += int(sizes.sum())
    return total


def train(folder: Path) -> None:
    from ordo.sentences.orderers.train import train_orderer

    # Three kinds of node are read from one folder, which saves disk but no memory.
    slots = {"sentence": "each", "past": "each", "future": "each", "global": "global"}
    values = {
        "corpus": "corpus",
        "method": "stack",
        "embeddings": slots,
        "encoders": {"sentence": "none", "global": "none"},
        "network": {"hidden": 4, "standardise": True},
        "training": {"epochs": 1, "batch_size": 32, "sort_by_size": True},
    }
    settings = OrdererSettings.parse(values, "benchmark")
    embeddings = {node: folder / name for node, name in slots.items()}
    train_orderer(settings, folder / "corpus", embeddings, folder, folder / "c.pt", folder / "out")


def main(folder: Path, share: float = 1.0) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        # In another process, so that this one's peak is that of training.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as writer:
            sentences = writer.submit(write_data, Path(name), share).result()
        train(Path(name))
    vectors = (3 * sentences + share * sum(DOCUMENTS.values())) * WIDTH * 4 / 1e9
    data = f"{sentences:,} sentences, {vectors:.1f} GB of vectors"
    report([Figure("Peak memory of training", gigabytes(), "GB", data, most=LIMIT_GB)])


if __name__ == "__main__":
    typer.run(main)
