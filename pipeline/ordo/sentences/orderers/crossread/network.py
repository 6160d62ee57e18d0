"""Crossread: sentences read each other, word by word, over a frozen encoder's token states.

A pair of sentences starts from the tokens of each that echo in the other, and from what each
token finds when it attends to the other. Those tell "a dog" from "the dog", and so which sentence
brings a thing in. Sentences and pairs then update each other, and two heads score "comes before"
and "comes directly after".
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, gelu

from ordo.sentences.orderers.crossread.reading import ECHOES, Reading, read
from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.logits import Logits
from ordo.sentences.orderers.padding import by_document, present, real_pairs
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.shapes import Shape
from ordo.sentences.orderers.standardiser import Standardiser

_ROUNDS = 2
_NARROW = 32
"""The width of attention's keys, and of a path through a third sentence."""
_POOLED_SCALE = 0.3
"""A sentence's pooled layers are quick to be learned by heart, so they count for less."""


class Crossread(nn.Module):
    def __init__(self, settings: OrdererSettings, shapes: Mapping[str, Shape], models: Path):
        super().__init__()
        shape, network = shapes["sentence"], settings.network
        self.sentence_standardiser = Standardiser(shape.width)
        self.token_standardiser = Standardiser(shape.token_width)
        self.members = nn.ModuleList(
            Member(shape, network.hidden, network.dropout) for _ in range(network.members)
        )

    def fit(self, examples: Sequence[Example]) -> None:
        self.sentence_standardiser.fit(self._join(examples, "vectors"))
        self.token_standardiser.fit(self._join(examples, "token_states").float())

    def forward(self, examples: Sequence[Example]) -> Logits:
        owners = (example.embeddings["sentence"].token_sentences for example in examples)
        reading = read(
            self.sentence_standardiser(self._join(examples, "vectors")),
            self.token_standardiser(self._join(examples, "token_states").float()),
            self._join(examples, "token_words").long(),
            lengths=np.concatenate(list(map(np.bincount, owners))).tolist(),
            sizes=[len(example.sentences) for example in examples],
        )
        precedence, adjacency, states = zip(*(each(reading) for each in self.members), strict=True)
        plotted = {
            "sentence, before training": reading.sentences,
            "sentence, after training": states[0],
        }
        return Logits(torch.stack(precedence), torch.stack(adjacency), plotted)

    def _join(self, examples: Sequence[Example], field: str) -> Tensor:
        rows = np.concatenate([vars(each.embeddings["sentence"])[field] for each in examples])
        return torch.from_numpy(rows).to(self.token_standardiser.mean.device)


class Member(nn.Module):
    def __init__(self, shape: Shape, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.token = nn.Linear(shape.token_width, hidden)
        self.sentence = nn.Linear(shape.width + hidden, hidden)
        self.attention = Attention(hidden)
        self.pair = nn.Linear((ECHOES + 1) * hidden, 2 * hidden)
        self.rounds = nn.ModuleList(Round(hidden) for _ in range(_ROUNDS))
        self.lateness = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 1, bias=False))
        self.heads = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 2))

    def forward(self, reading: Reading) -> tuple[Tensor, Tensor, Tensor]:
        """Precedence and adjacency (documents, n, n), and the states (sentences, hidden)."""
        sizes, tokens = reading.sizes, self.token(self._drop_features(reading)).relu()
        padded = by_document(tokens, reading.lengths)
        own = torch.cat([_POOLED_SCALE * reading.sentences, padded.max(1).values], dim=1)
        x = by_document(self.sentence(self.dropout(own)), sizes)
        echoed = by_document((reading.echoes @ padded).view(len(own), max(sizes), -1), sizes)
        found = torch.cat([echoed, self.attention(tokens, reading)], dim=-1)
        mine, theirs = self.pair(self.dropout(found)).chunk(2, dim=-1)
        pairs, others = mine + theirs.transpose(1, 2), real_pairs(sizes, x.device)[..., None]
        shares = others / others.sum(2, keepdim=True).clamp(min=1)
        for each in self.rounds:
            x, pairs = each(x, pairs, others, shares)
        before, after = self.heads(pairs).unbind(-1)
        before = before - self.lateness(x)
        return before - before.mT, after, x[present(sizes, x.device)]

    def _drop_features(self, reading: Reading) -> Tensor:
        """All of a document's tokens lose the same features, or pooling would restore them."""
        if not self.training:
            return reading.tokens
        documents = reading.tokens.split(reading.counts)
        masks = self.dropout(reading.tokens.new_ones(len(documents), reading.tokens.shape[1]))
        return torch.cat([each * mask for each, mask in zip(documents, masks, strict=True)])


class Attention(nn.Module):
    """Each token attends to each sentence of its document in turn."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.reader = nn.Linear(hidden, _NARROW + hidden)
        self.source = nn.Linear(hidden, _NARROW + hidden)

    def forward(self, tokens: Tensor, reading: Reading) -> Tensor:
        """(tokens, hidden) -> (documents, n, n, hidden): the most that i's tokens find in j."""
        widths = [_NARROW, tokens.shape[1]]
        queries, own = by_document(self.reader(tokens), reading.counts).split(widths, dim=-1)
        queries, lengths = queries / _NARROW**0.5, [each.shape[2] for each in reading.likeness]
        columns = self.source(tokens)[reading.columns].split(lengths, dim=1)
        found = []
        for column, likeness in zip(columns, reading.likeness, strict=True):
            keys, values = column.split(widths, dim=-1)
            weights = likeness.baddbmm(queries, keys.mT).softmax(-1)
            heard = own.baddbmm(weights, values).flatten(0, 1).float()
            # The maximum over each sentence's tokens, many times faster than scatter_reduce.
            found.append(embedding_bag(reading.places, heard, reading.starts, mode="max"))
        return by_document(torch.stack(found, dim=1).relu(), reading.sizes)


class Round(nn.Module):
    """A pair hears from its sentences and the paths between them, and a sentence from its pairs."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.ends = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 4 * hidden))
        self.pair_norm = nn.LayerNorm(hidden)
        self.legs = nn.Linear(hidden, 2 * _NARROW)
        self.paths = nn.Linear(_NARROW, hidden)
        self.pair = nn.Linear(hidden, hidden)
        self.sentence = nn.Sequential(
            nn.LayerNorm(3 * hidden),
            nn.Linear(3 * hidden, hidden),
            nn.GELU(),
            nn.Linear(hidden, hidden),
        )

    def forward(
        self, x: Tensor, pairs: Tensor, others: Tensor, shares: Tensor
    ) -> tuple[Tensor, Tensor]:
        """x: (documents, n, hidden). pairs: (documents, n, n, hidden).

        `others` masks the real pairs, and `shares` averages over each sentence's.
        """
        normed = self.pair_norm(pairs)
        a, b, c, d = self.ends(x).chunk(4, dim=-1)
        ends = a[:, :, None] + b[:, None] + c[:, :, None] * d[:, None]
        first, second = self.legs(normed).chunk(2, dim=-1)
        paths = self.paths(torch.einsum("dikh,dkjh->dijh", first * shares, second * others))
        pairs = pairs + self.pair(gelu(normed + ends + paths))
        sent, received = ((each * shares).sum(2) for each in (pairs, pairs.transpose(1, 2)))
        return x + self.sentence(torch.cat([x, sent, received], dim=-1)), pairs
