"""Crossread scores every pair, and the pair reader reads those that Crossread is least sure of.

Both opinions are handed on. How much each counts is fitted later, on the validation documents.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.networks.crossread.network import Crossread
from ordo.sentences.orderers.networks.logits import Logits
from ordo.sentences.orderers.networks.reread.reader import SWAPPED, PairReader, Relation
from ordo.sentences.orderers.networks.reread.settings import RereadSettings

PAIRS_PER_SENTENCE = 3
"""So every pair of up to seven sentences is read, and then time grows only as the length does."""


class Reread(nn.Module):
    def __init__(
        self, settings: RereadSettings, shapes: Mapping[str, Shape], models: Mapping[str, Path]
    ):
        super().__init__()
        self.crossread = Crossread(settings, shapes, models)
        self.reader = PairReader(models["sentence"], settings.tuning.layers)
        self.both_ways = settings.both_ways

    def forward(self, examples: Sequence[Example]) -> Logits:
        logits = self.crossread(examples)
        before, after = logits.precedence.mean(0), logits.adjacency.mean(0)
        places, texts = [], []
        for row, example in enumerate(examples):
            size = len(example.sentences)
            own = before[row, :size, :size], after[row, :size, :size]
            for i, j in doubtful_pairs(*own) if example.asked is None else example.asked:
                places += [(row, i, j), (row, j, i)]
                texts.append((example.sentences[i], example.sentences[j]))
        second = before.new_full((2, *before.shape), torch.nan)
        if texts:
            second[:, *zip(*places, strict=True)] = opinions(self._read(texts))
        return replace(logits, second=second.transpose(0, 1)[None], states={})

    def _read(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """(2 * pairs, relations): the log probabilities for each pair, and then for its swap."""
        if self.both_ways:
            return self.reader([way for pair in pairs for way in (pair, pair[::-1])])
        read = self.reader(pairs)
        return torch.stack([read, read[:, SWAPPED]], 1).flatten(0, 1)


def doubtful_pairs(precedence: Tensor, adjacency: Tensor) -> list[list[int]]:
    """From (n, n) logits, the [i, j] whose order is in doubt, or that may be neighbours."""
    size = len(precedence)
    odds = adjacency.exp().fill_diagonal_(0)
    follows = odds / ((1 + odds.sum(1, keepdim=True)) * (1 + odds.sum(0))).sqrt()
    doubt = (-precedence.abs()).sigmoid() + follows + follows.T
    pairs = torch.triu_indices(size, size, 1, device=doubt.device)
    # Rounded and stable, so that the choice rests on content, and not on the rest of the batch.
    ranked = doubt[*pairs].round(decimals=3).argsort(descending=True, stable=True)
    return pairs.T[ranked[: PAIRS_PER_SENTENCE * size]].tolist()


def opinions(read: Tensor) -> Tensor:
    """(texts, relations), with each pair and then its swap -> (2, texts).

    The log odds that the first comes before the second, and that it comes directly before.
    """
    swapped = read.unflatten(0, (-1, 2)).flip(1).flatten(0, 1)[:, SWAPPED]
    both = (read + swapped) / 2
    before, after = both[:, : Relation.ELSEWHERE].unflatten(1, (2, 2)).logsumexp(2).T
    return torch.stack([before - after, both[:, Relation.NEXT] - both[:, 1:].logsumexp(1)])
