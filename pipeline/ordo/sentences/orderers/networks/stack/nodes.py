"""A batch's initial node vectors: read from Parquet, or encoded by a model that is being tuned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ordo.errors import OrdoError
from ordo.sentences.embeddings.encoders import NodeEncoder, load_encoder
from ordo.sentences.embeddings.settings import EmbeddingSettings, Node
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
        tuning = settings.tuning
        self.encoders = nn.ModuleDict()
        self.widths = dict(stored)
        self.tokenisers = {}
        for node, model in settings.encoders.used().items():
            if node in stored:
                top_layers = TopLayers(models[node], tuning)
                self.encoders[node] = top_layers
                self.widths[node] = top_layers.config.hidden_size
                continue
            embedding = EmbeddingSettings(
                corpus=settings.corpus,
                model=model,
                node=cast(Node, node),
                pooling=tuning.pooling,
                layers=[tuning.depth] if tuning.depth else None,
                batch_tokens=batch_tokens(),
            )
            encoder = NodeEncoder(models[node], embedding, tuned=True)
            tune_top_layers(encoder.model, tuning.layers)
            self.encoders[node] = encoder
            self.widths[node] = encoder.model.config.hidden_size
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
            replace(example, inputs={node: tokens[index] for node, tokens in inputs.items()})
            for index, example in enumerate(examples)
        ]

    def fit(self, examples: Sequence[Example]) -> None:
        examples = self.tokenise(examples)
        for node, standardiser in self.standardisers.items():
            standardiser.fit(self._vectors(node, examples))

    def forward(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """Return g (section 3.1): (nodes, width) for each kind of node, document after document."""
        examples = self.tokenise(examples)
        return {
            node: standardiser(self._vectors(node, examples))
            for node, standardiser in self.standardisers.items()
        }

    def _vectors(self, node: str, examples: Sequence[Example]) -> Tensor:
        if node in self.tokenisers:
            inputs = [tokens for example in examples for tokens in example.inputs[node]]
            return self.encoders[node](inputs)
        stored = [example.embeddings[node] for example in examples]
        if node in self.encoders:
            return self.encoders[node](stored)
        rows = np.concatenate([embedding.vectors for embedding in stored])
        return to_device(rows, self.standardisers[node].mean.device)


class TopLayers(nn.Module):
    """An encoder's tuned layers alone, over the token states that its frozen ones stored."""

    def __init__(self, folder: Path, tuning: TuningSettings) -> None:
        super().__init__()
        model = load_encoder(folder, tuning.depth or 0)
        self.config = model.config
        self.pooling = tuning.pooling
        kind = self.config.model_type
        if kind not in _KINDS:
            raise OrdoError(
                f"only {', '.join(_KINDS)} can be tuned over stored token states, not {kind}; "
                "set embeddings.sentence to none"
            )
        tune_top_layers(model, tuning.layers)
        self.encoder = model.encoder
        del self.encoder.layer[: -int(tuning.layers)]

    def forward(self, documents: Sequence[Embedding]) -> Tensor:
        """Return (sentences, width). Sentences are packed into rows, to save on padding."""
        lengths = np.concatenate([np.bincount(document.token_sentences) for document in documents])
        starts, owners = pack(lengths)
        unpacked_starts = lengths.cumsum() - lengths
        places = np.arange(lengths.sum()) + (starts - unpacked_starts).repeat(lengths)
        states = np.zeros((owners.size, self.config.hidden_size), np.float16)
        states[places] = np.concatenate([document.token_states for document in documents])

        device = next(self.parameters()).device
        first_tokens, device_owners = indices_to_device([starts, owners], device)
        packed = to_device(states, device).unflatten(0, owners.shape)
        rows = max(batch_tokens() // owners.shape[1], 1)
        encoded = list(map(self._encode, packed.split(rows), device_owners.split(rows)))
        return torch.cat(encoded).flatten(0, 1).index_select(0, first_tokens)

    def _encode(self, states: Tensor, owners: Tensor) -> Tensor:
        """Encode (rows, tokens, width). Each sentence's vector ends up at its first token."""
        visible = owners[:, :, None] == owners[:, None]  # A token sees only its own sentence.
        is_deberta = self.config.model_type == "deberta"
        mask = visible if is_deberta else torch.where(visible, 0.0, -torch.inf)
        states = self.encoder(states.float(), attention_mask=mask[:, None])[0]
        if self.pooling == "mean":
            states = visible.to(states.dtype) @ states / visible.sum(2, keepdim=True)
        return states.float()


def pack(lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Put texts, longest first, in the first row that has room. A row is as long as the longest.

    Returns each text's flat start, and (rows, tokens): the text at each place, or -1.
    """
    width = lengths.max()
    used = np.zeros_like(lengths)
    starts = np.zeros_like(lengths)
    owners = np.full(len(lengths) * width, -1)
    for text in np.argsort(-lengths, kind="stable"):
        row = np.argmax(used + lengths[text] <= width)
        starts[text] = row * width + used[row]
        owners[starts[text] : starts[text] + lengths[text]] = text
        used[row] += lengths[text]
    return starts, owners.reshape(-1, width)[: np.count_nonzero(used)]
