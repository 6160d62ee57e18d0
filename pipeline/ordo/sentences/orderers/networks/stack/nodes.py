"""A batch's initial node vectors: read from Parquet, or encoded by a model that is being tuned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor, nn

from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.networks.stack.top_layers import TopLayers
from ordo.sentences.orderers.networks.standardiser import Standardiser
from ordo.sentences.orderers.networks.tuning import batch_tokens, tune_top_layers
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.training.devices import to_device


class Nodes(nn.Module):
    def __init__(
        self, settings: OrdererSettings, stored: Mapping[str, int], models: Mapping[str, Path]
    ) -> None:
        """`stored` is the width of each kind of node that is read from Parquet."""
        super().__init__()
        self.encoders, self.widths, tuning = nn.ModuleDict(), dict(stored), settings.tuning
        self.tokenisers = {}
        for node, model in settings.encoders.used().items():
            if node in stored:
                self.encoders[node] = top = TopLayers(models[node], tuning)
                self.widths[node] = top.config.hidden_size
                continue
            keys: dict[str, Any] = {"corpus": settings.corpus, "model": model, "node": node}
            layers = [tuning.depth] if tuning.depth else None
            keys["batch_tokens"] = batch_tokens()
            encoder = NodeEncoder(
                models[node], EmbeddingSettings(**keys, pooling=tuning.pooling, layers=layers)
            )
            tune_top_layers(encoder.model, tuning.layers)
            self.encoders[node], self.widths[node] = encoder, encoder.model.config.hidden_size
            self.tokenisers[node] = encoder.tokenise
        self.standardisers = nn.ModuleDict(
            {node: Standardiser(width) for node, width in self.widths.items()}
        )

    def tokenise(self, examples: Sequence[Example]) -> Sequence[Example]:
        if not self.tokenisers or examples[0].inputs:
            return examples
        documents = [example.sentences for example in examples]
        inputs = {node: tokenise(documents) for node, tokenise in self.tokenisers.items()}
        return [
            replace(example, inputs={node: each[index] for node, each in inputs.items()})
            for index, example in enumerate(examples)
        ]

    def fit(self, examples: Sequence[Example]) -> None:
        examples = self.tokenise(examples)
        for node, standardiser in self.standardisers.items():
            standardiser.fit(self._read(node, examples))

    def forward(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """g: (nodes, width) for each kind, document after document."""
        examples = self.tokenise(examples)
        return {node: each(self._read(node, examples)) for node, each in self.standardisers.items()}

    def _read(self, node: str, examples: Sequence[Example]) -> Tensor:
        if node in self.tokenisers:
            return self.encoders[node]([x for example in examples for x in example.inputs[node]])
        stored = [example.embeddings[node] for example in examples]
        if node in self.encoders:
            return self.encoders[node](stored)
        rows = np.concatenate([each.vectors for each in stored])
        return to_device(rows, self.standardisers[node].mean.device)
