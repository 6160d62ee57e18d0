"""Embedding a shard of NIPS abstracts with MiniLM-L6 in fp32, against sentence-transformers."""

from collections.abc import Iterator

import numpy as np
import torch

from benchmarks.figures import Figure, race, speed_up
from benchmarks.inputs import Inputs
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings

_SIDE = 2048


def embedding(inputs: Inputs) -> Iterator[Figure]:
    from sentence_transformers import SentenceTransformer

    settings = EmbeddingSettings(corpus="nips", model="minilm", node="sentence", pooling="mean")
    documents = [each.sentences for each in inputs.documents("nips")[: settings.shard_documents]]
    sentences = [sentence for document in documents for sentence in document]
    folder = inputs.model("minilm")
    ours, peer = NodeEncoder(folder, settings), SentenceTransformer(str(folder), device="cpu")
    [first] = ours.embed(documents[:1])
    np.testing.assert_allclose(first.vectors, peer.encode(documents[0]), atol=1e-4)

    times = race(lambda: ours.embed(documents), lambda: peer.encode(sentences), rounds=2)
    yield speed_up("Embedding, against sentence-transformers", *times, least=1.15)

    config = ours.model.config
    weights = 4 * config.hidden_size**2 + 2 * config.hidden_size * config.intermediate_size
    lengths = np.array([len(tokens) for each in ours.tokenise(documents) for tokens in each])
    products = config.num_hidden_layers * lengths @ (weights + 2 * config.hidden_size * lengths)
    square = torch.randn(_SIDE, _SIDE)
    peak = 2 * _SIDE**3 / race(lambda: square @ square, rounds=10)[0]
    share = 100 * 2 * products / times[0] / peak
    yield Figure("Embedding, share of the matmul peak", share, "%", f"of {peak / 1e9:.0f} GFLOPS")
