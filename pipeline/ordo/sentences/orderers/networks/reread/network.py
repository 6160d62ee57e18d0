"""Crossread scores every pair, and the pair reader reads those that Crossread is least sure of.

Both sets of scores are handed on. Their weights are fitted later, on the validation documents.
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
        precedence = logits.precedence.mean(0)
        adjacency = logits.adjacency.mean(0)
        places = []
        texts = []
        for row, example in enumerate(examples):
            size = len(example.sentences)
            pairs = example.asked
            if pairs is None:
                pairs = doubtful_pairs(precedence[row, :size, :size], adjacency[row, :size, :size])
            for i, j in pairs:
                places += [(row, i, j), (row, j, i)]
                texts.append((example.sentences[i], example.sentences[j]))
        second = precedence.new_full((2, *precedence.shape), torch.nan)
        if texts:
            rows, firsts, seconds = zip(*places, strict=True)
            second[:, rows, firsts, seconds] = reader_log_odds(self._read(texts))
        return replace(logits, second=second.transpose(0, 1)[None], states={})

    def _read(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """Return (2 x pairs, relations): log probabilities for each pair, and then for its swap."""
        if self.both_ways:
            return self.reader([way for pair in pairs for way in (pair, pair[::-1])])
        relations = self.reader(pairs)
        return torch.stack([relations, relations[:, SWAPPED]], 1).flatten(0, 1)


def doubtful_pairs(precedence: Tensor, adjacency: Tensor) -> list[list[int]]:
    """From (n, n) logits, choose the [i, j] whose order is in doubt, or that may be neighbours."""
    size = len(precedence)
    odds = adjacency.exp().fill_diagonal_(0)
    follows = odds / ((1 + odds.sum(1, keepdim=True)) * (1 + odds.sum(0))).sqrt()
    doubt = (-precedence.abs()).sigmoid() + follows + follows.T
    pairs = torch.triu_indices(size, size, 1, device=doubt.device)
    # Rounded and stable, so that the choice rests on content, and not on the rest of the batch.
    ranked = doubt[*pairs].round(decimals=3).argsort(descending=True, stable=True)
    return pairs.T[ranked[: PAIRS_PER_SENTENCE * size]].tolist()


def reader_log_odds(relations: Tensor) -> Tensor:
    """Turn the reader's log probabilities into the log odds of precedence and of adjacency.

    `relations` is (texts, relations), with each pair followed by its swap. The two readings are
    averaged, and the result is (2, texts).
    """
    swapped = relations.unflatten(0, (-1, 2)).flip(1).flatten(0, 1)[:, SWAPPED]
    mean = (relations + swapped) / 2
    before = mean[:, [Relation.NEXT, Relation.LATER]].logsumexp(1)
    after = mean[:, [Relation.PREVIOUS, Relation.EARLIER]].logsumexp(1)
    not_next = mean[:, Relation.LATER :].logsumexp(1)
    return torch.stack([before - after, mean[:, Relation.NEXT] - not_next])
