"""B-TSort (Prabhumoye et al. 2020): an encoder reads each pair of sentences as one text."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import torch
from torch import Tensor, nn

from ordo.sentences.embeddings.encoders import load_encoder, pool
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.logits import Logits
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.shapes import Shape
from ordo.sentences.orderers.tuning import tune_top_layers
from ordo.training.batches import chunks
from ordo.training.pretrained import load_tokeniser, max_tokens

_PAIRS_AT_ONCE = 16


class BTSort(nn.Module):
    def __init__(self, settings: OrdererSettings, shapes: Mapping[str, Shape], models: Path):
        super().__init__()
        folder = models / settings.encoders.sentence
        self.pooling = settings.tuning.pooling
        self.tokeniser = load_tokeniser(folder)
        self.encoder = load_encoder(folder, settings.tuning.depth or 0)
        tune_top_layers(self.encoder, settings.tuning.layers)
        self.dropout = nn.Dropout(settings.network.dropout)
        self.classifier = nn.Linear(self.encoder.config.hidden_size, 1)

    def forward(self, examples: Sequence[Example]) -> Logits:
        """Each pair is read once, in the order that the example has it."""
        pairs = [
            (document, i, j)
            for document, example in enumerate(examples)
            for i, j in combinations(range(len(example.sentences)), 2)
        ]
        texts = [(examples[each].sentences[i], examples[each].sentences[j]) for each, i, j in pairs]
        longest = max(len(example.sentences) for example in examples)
        upper = self.classifier.weight.new_zeros(len(examples), longest, longest)
        by_length = sorted(range(len(pairs)), key=lambda pair: len("".join(texts[pair])))
        for batch in chunks(by_length, _PAIRS_AT_ONCE):
            places = torch.tensor([pairs[pair] for pair in batch], device=upper.device)
            upper[places.unbind(1)] = self._classify([texts[pair] for pair in batch]).float()
        return Logits((upper - upper.mT)[None])

    def _classify(self, pairs: list[tuple[str, str]]) -> Tensor:
        limit = max_tokens(self.tokeniser, self.encoder.config)
        inputs = self.tokeniser(
            pairs, padding=True, truncation=True, max_length=limit, return_tensors="pt"
        ).to(self.encoder.device)
        pooled = pool(self.encoder(**inputs).last_hidden_state, inputs.attention_mask, self.pooling)
        return self.classifier(self.dropout(pooled))[:, 0]
