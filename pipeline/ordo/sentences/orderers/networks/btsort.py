"""B-TSort (Prabhumoye et al. 2020): an encoder reads each pair of sentences as one text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from pathlib import Path

import numpy as np
from torch import Tensor, nn

from ordo.sentences.embeddings.encoders import indices_by_tokens, load_encoder, pad, pool
from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.networks.logits import Logits
from ordo.sentences.orderers.networks.padding import real_pairs
from ordo.sentences.orderers.networks.tuning import batch_tokens, tune_top_layers
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.training.devices import indices_to_device
from ordo.training.pretrained import load_tokeniser, max_tokens

_INPUTS = ("input_ids", "token_type_ids")
_BERTS = ("bert", "roberta", "xlm-roberta")


class BTSort(nn.Module):
    def __init__(
        self, settings: OrdererSettings, shapes: Mapping[str, Shape], models: Mapping[str, Path]
    ):
        super().__init__()
        folder = models["sentence"]
        self.pooling = settings.tuning.pooling
        self.tokeniser = load_tokeniser(folder)
        self.encoder = load_encoder(folder, settings.tuning.depth or 0)
        tune_top_layers(self.encoder, settings.tuning.layers)
        if self.pooling == "first" and self.encoder.config.model_type in _BERTS:
            self.encoder.encoder.layer[-1].attention.register_forward_hook(_keep_first_token)
        self.dropout = nn.Dropout(settings.network.dropout)
        self.classifier = nn.Linear(self.encoder.config.hidden_size, 1)

    def tokenise(self, examples: Sequence[Example]) -> Sequence[Example]:
        """Tokenise each pair once, with its sentences in the order that the example has them."""
        pairs = [list(combinations(example.sentences, 2)) for example in examples]
        if examples[0].inputs or not any(pairs):
            return examples
        limit = max_tokens(self.tokeniser, self.encoder.config)
        encoded = self.tokeniser(list(chain(*pairs)), truncation=True, max_length=limit)
        rows = {name: iter(encoded[name]) for name in _INPUTS if name in encoded}
        return [
            replace(example, inputs={name: list(islice(rows[name], count)) for name in rows})
            for example, count in zip(examples, map(len, pairs), strict=True)
        ]

    def forward(self, examples: Sequence[Example]) -> Logits:
        """Classify each pair i < j, for (1, documents, n, n) logits. Those of j, i are negated."""
        examples = self.tokenise(examples)
        inputs = {
            name: [row for example in examples for row in example.inputs[name]]
            for name in examples[0].inputs
        }
        ids = inputs.pop("input_ids", [])
        is_read = np.triu(real_pairs([len(example.sentences) for example in examples]))
        flat_places = np.flatnonzero(is_read)
        upper = self.classifier.weight.new_zeros(is_read.size)
        for pairs in indices_by_tokens(ids, batch_tokens()):
            matrix, mask, _ = pad([ids[pair] for pair in pairs], self.tokeniser.pad_token_id)
            arrays = {"input_ids": matrix, "attention_mask": mask}
            for name, rows in inputs.items():
                arrays[name] = pad([rows[pair] for pair in pairs], 0)[0]
            places, *moved = indices_to_device([flat_places[pairs], *arrays.values()], upper.device)
            tensors = dict(zip(arrays, moved, strict=True))
            states = self.encoder(**tensors)[0]
            pooled = self.dropout(pool(states, tensors["attention_mask"], self.pooling))
            upper[places] = self.classifier(pooled)[:, 0].float()
        upper = upper.view(1, *is_read.shape)
        return Logits(upper - upper.mT)


def _keep_first_token(_: nn.Module, __: object, outputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """Drop all tokens but the first after the last layer's attention.

    Only that token is pooled, and two thirds of the layer's work are still to come.
    """
    return outputs[0][:, :1], *outputs[1:]
