"""The random baseline: an order drawn from the seed and the sentences, whatever their order."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import nn

from ordo.permutations.canonical import canonical_order
from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.networks.logits import Logits
from ordo.sentences.orderers.networks.padding import by_document
from ordo.sentences.orderers.settings import OrdererSettings

_FAINT = 0.01
"""A logit that decides the order and still reads as a coin flip."""


class Chance(nn.Module):
    def __init__(
        self, settings: OrdererSettings, shapes: Mapping[str, Shape], models: Mapping[str, Path]
    ):
        super().__init__()
        self.salt = f"random {settings.training.seed}"

    def forward(self, examples: Sequence[Example]) -> Logits:
        orders = [canonical_order(example.sentences, self.salt) for example in examples]
        ranks = torch.cat([torch.tensor(order).argsort() for order in orders])
        places = by_document(ranks, [len(order) for order in orders])
        return Logits(_FAINT * (places[:, None] - places[:, :, None]).sign()[None])
