"""A batch's initial node vectors: read from Parquet, or encoded by a model that is being tuned."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.standardiser import Standardiser
from ordo.sentences.orderers.tuning import tune_top_layers


class Nodes(nn.Module):
    def __init__(self, settings: OrdererSettings, stored: Mapping[str, int], models: Path) -> None:
        """`stored` is the width of each kind of node that is read from Parquet."""
        super().__init__()
        self.encoders, self.widths = nn.ModuleDict(), dict(stored)
        for node, model in settings.encoders.used().items():
            tuning = settings.tuning
            keys: dict[str, Any] = {"corpus": settings.corpus, "model": model, "node": node}
            layers = [tuning.depth] if tuning.depth else None
            encoder = NodeEncoder(
                models / model, EmbeddingSettings(**keys, pooling=tuning.pooling, layers=layers)
            )
            tune_top_layers(encoder.model, tuning.layers)
            self.encoders[node], self.widths[node] = encoder, encoder.model.config.hidden_size
        self.standardisers = nn.ModuleDict(
            {node: Standardiser(width) for node, width in self.widths.items()}
        )

    def fit(self, examples: Sequence[Example]) -> None:
        for node, standardiser in self.standardisers.items():
            standardiser.fit(self._read(node, examples))

    def forward(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """g: (nodes, width) for each kind, document after document."""
        return {node: each(self._read(node, examples)) for node, each in self.standardisers.items()}

    def _read(self, node: str, examples: Sequence[Example]) -> Tensor:
        if node not in self.encoders:
            rows = np.concatenate([example.embeddings[node].vectors for example in examples])
            return torch.from_numpy(rows).to(self.standardisers[node].mean.device)
        documents = self.encoders[node].tokenise([example.sentences for example in examples])
        inputs = [tokens for document in documents for tokens in document]
        encoded = self.encoders[node](inputs)
        return torch.stack([encoded[tokens][0] for tokens in inputs])
