"""A batch's initial node vectors: read from Parquet, or encoded by a model that is being tuned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ordo.errors import OrdoError
from ordo.sentences.embeddings.encoders import NodeEncoder, load_encoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.embeddings.stored import Embedding
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.networks.padding import Standardiser
from ordo.sentences.orderers.networks.tuning import batch_tokens, tune_top_layers
from ordo.sentences.orderers.settings import OrdererSettings, TuningSettings
from ordo.training.devices import indices_to_device, to_device

_KINDS = ("bert", "deberta", "roberta", "xlm-roberta")
"""Encoders whose layers take nothing but states and a mask, and ignore where in a row a text is."""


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
            wanted = EmbeddingSettings(**keys, pooling=tuning.pooling, layers=layers)
            encoder = NodeEncoder(models[node], wanted, tuned=True)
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


class TopLayers(nn.Module):
    """An encoder's tuned layers alone, over the token states that its frozen ones stored."""

    def __init__(self, folder: Path, tuning: TuningSettings) -> None:
        super().__init__()
        model = load_encoder(folder, tuning.depth or 0)
        self.config, self.pooling = model.config, tuning.pooling
        if (kind := self.config.model_type) not in _KINDS:
            raise OrdoError(
                f"only {', '.join(_KINDS)} can be tuned over stored token states, not {kind}; "
                "set embeddings.sentence to none"
            )
        tune_top_layers(model, tuning.layers)
        self.encoder = model.encoder
        del self.encoder.layer[: -int(tuning.layers)]

    def forward(self, documents: Sequence[Embedding]) -> Tensor:
        """(sentences, width). Several sentences share a row, so that little of it is padding."""
        lengths = np.concatenate([np.bincount(each.token_sentences) for each in documents])
        starts, owners = pack(lengths)
        states = np.zeros((owners.size, self.config.hidden_size), np.float16)
        places = np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
        states[places] = np.concatenate([each.token_states for each in documents])

        device, rows = next(self.parameters()).device, max(batch_tokens() // owners.shape[1], 1)
        firsts, whose = indices_to_device([starts, owners], device)
        packed = to_device(states, device).unflatten(0, owners.shape)
        read = map(self._read, packed.split(rows), whose.split(rows))
        return torch.cat(list(read)).flatten(0, 1).index_select(0, firsts)

    def _read(self, states: Tensor, owners: Tensor) -> Tensor:
        """(rows, tokens, width), with each sentence's vector at its first token."""
        own = owners[:, :, None] == owners[:, None]
        mask = own if self.config.model_type == "deberta" else torch.where(own, 0.0, -torch.inf)
        states = self.encoder(states.float(), attention_mask=mask[:, None])[0]
        if self.pooling == "mean":
            states = own.to(states.dtype) @ states / own.sum(2, keepdim=True)
        return states.float()


def pack(lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Put texts, longest first, in the first row that has room. A row is as long as the longest.

    Returns each text's flat start, and (rows, tokens): the text at each place, or -1.
    """
    width = lengths.max()
    used, starts = np.zeros_like(lengths), np.zeros_like(lengths)
    owners = np.full(len(lengths) * width, -1)
    for text in np.argsort(-lengths, kind="stable"):
        row = np.argmax(used + lengths[text] <= width)
        starts[text] = row * width + used[row]
        owners[starts[text] : starts[text] + lengths[text]] = text
        used[row] += lengths[text]
    return starts, owners.reshape(-1, width)[: np.count_nonzero(used)]
