"""B-TSort (Prabhumoye et al. 2020): an encoder reads each pair of sentences as one text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from pathlib import Path

import numpy as np
from torch import Tensor, nn

from ordo.sentences.embeddings.encoders import by_tokens, load_encoder, pad, pool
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
            self.encoder.encoder.layer[-1].attention.register_forward_hook(_first_token)
        self.dropout = nn.Dropout(settings.network.dropout)
        self.classifier = nn.Linear(self.encoder.config.hidden_size, 1)

    def tokenise(self, examples: Sequence[Example]) -> Sequence[Example]:
        """Each pair is read once, in the order that the example has it."""
        pairs = [list(combinations(example.sentences, 2)) for example in examples]
        if examples[0].inputs or not any(pairs):
            return examples
        limit = max_tokens(self.tokeniser, self.encoder.config)
        encoded = self.tokeniser(list(chain(*pairs)), truncation=True, max_length=limit)
        rows = {name: iter(encoded[name]) for name in _INPUTS if name in encoded}
        return [
            replace(example, inputs={name: list(islice(rows[name], len(own))) for name in rows})
            for example, own in zip(examples, pairs, strict=True)
        ]

    def forward(self, examples: Sequence[Example]) -> Logits:
        examples = self.tokenise(examples)
        names = list(examples[0].inputs)
        ids, *segments = [[row for x in examples for row in x.inputs[k]] for k in names] or [[]]
        places = np.triu(real_pairs([len(example.sentences) for example in examples]))
        upper, flat = self.classifier.weight.new_zeros(places.size), np.flatnonzero(places)
        left = iter(order := sorted(range(len(ids)), key=lambda pair: len(ids[pair])))
        for batch in by_tokens((ids[pair] for pair in order), batch_tokens()):
            pairs = list(islice(left, len(batch)))
            matrix, mask, _ = pad(batch, self.tokeniser.pad_token_id)
            more = (pad([each[pair] for pair in pairs], 0)[0] for each in segments)
            where, real, *given = indices_to_device(
                [flat[pairs], mask, matrix, *more], upper.device
            )
            states = self.encoder(**dict(zip(names, given, strict=True)), attention_mask=real)[0]
            pooled = self.dropout(pool(states, real, self.pooling))
            upper[where] = self.classifier(pooled)[:, 0].float()
        upper = upper.view(1, *places.shape)
        return Logits(upper - upper.mT)


def _first_token(_: nn.Module, __: object, heard: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """Two thirds of the last layer's work come after its attention, and no other token is read."""
    return heard[0][:, :1], *heard[1:]
