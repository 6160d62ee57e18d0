"""Embedding a shard of NIPS abstracts with MiniLM-L6 in fp32, against sentence-transformers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from benchmarks.figures import Figure, race, speed_up
from benchmarks.inputs import Inputs
from ordo.kernels.linear import frozen_linear
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings

_SHAPES = [(512, 512, 512), (2048, 384, 1536), (2048, 2048, 2048)]


def embedding(inputs: Inputs) -> Iterator[Figure]:
    from sentence_transformers import SentenceTransformer

    settings = EmbeddingSettings(corpus="nips", model="minilm", node="sentence", pooling="mean")
    documents = [each.sentences for each in inputs.documents("nips")[: settings.shard_documents]]
    sentences = [sentence for document in documents for sentence in document]
    folder = inputs.model("minilm")
    ours, peer = NodeEncoder(folder, settings), SentenceTransformer(str(folder), device="cpu")
    [first] = ours.embed(documents[:1])
    np.testing.assert_allclose(first.vectors, peer.encode(documents[0]), atol=1e-4)

    peak = matmul_peak()
    times = race(lambda: ours.embed(documents), lambda: peer.encode(sentences), rounds=2)
    yield speed_up("Embedding, against sentence-transformers", *times, least=1.15)

    peak = max(peak, matmul_peak())
    share = 100 * encoder_flops(ours, documents) / times[0] / peak
    yield Figure("Embedding, share of the matmul peak", share, "%", f"of {peak / 1e9:.0f} GFLOPS")


def encoder_flops(encoder: NodeEncoder, documents: list[list[str]]) -> int:
    """The arithmetic that the layers' products need, with no padding."""
    config = encoder.model.config
    weights = 4 * config.hidden_size**2 + 2 * config.hidden_size * config.intermediate_size
    lengths = np.array([len(tokens) for each in encoder.tokenise(documents) for tokens in each])
    return 2 * config.num_hidden_layers * lengths @ (weights + 2 * config.hidden_size * lengths)


def matmul_peak() -> float:
    """The most FLOPS of many short products, some of which escape whatever else is running."""
    rates = []
    for rows, inner, columns in _SHAPES:
        left, right = torch.randn(rows, inner), torch.randn(inner, columns)
        work = 2 * rows * inner * columns
        product = partial(torch.mm, left, right, out=torch.empty(rows, columns))
        ours = partial(frozen_linear, left, right.T.contiguous())
        rates.append(work / min(race(product, ours, rounds=10**11 // work)))
    return max(rates)
