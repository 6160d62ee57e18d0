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
from torch.nn.functional import embedding, embedding_bag, gelu

from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.networks.crossread.reading import ECHOES, Block, Reading
from ordo.sentences.orderers.networks.logits import Logits
from ordo.sentences.orderers.networks.padding import Standardiser
from ordo.sentences.orderers.settings import NetworkSettings, OrdererSettings
from ordo.training.devices import to_device

_ROUNDS = 2
_NARROW = 32
"""The width of attention's keys, and of a path through a third sentence."""
_POOLED_SCALE = 0.3
"""A sentence's pooled layers are quick to be learned by heart, so they count for less."""


class Crossread(nn.Module):
    def __init__(
        self, settings: OrdererSettings, shapes: Mapping[str, Shape], models: Mapping[str, Path]
    ):
        super().__init__()
        shape, network = shapes["sentence"], settings.network
        self.sentence_standardiser = Standardiser(shape.width)
        self.token_standardiser = Standardiser(shape.token_width)
        self.members = nn.ModuleList(Member(shape, network) for _ in range(network.members))

    def fit(self, examples: Sequence[Example]) -> None:
        self.sentence_standardiser.fit(self._join(examples, "vectors"))
        self.token_standardiser.fit(self._join(examples, "token_states"))

    def forward(self, examples: Sequence[Example]) -> Logits:
        embeddings = [example.embeddings["sentence"] for example in examples]
        reading = Reading(
            self.sentence_standardiser(self._join(examples, "vectors")),
            self.token_standardiser(self._join(examples, "token_states")),
            np.concatenate([each.token_words for each in embeddings]),
            lengths=np.concatenate([np.bincount(x.token_sentences) for x in embeddings]).tolist(),
            sizes=[len(example.sentences) for example in examples],
        )
        before, after, states, own = zip(*(each(reading) for each in self.members), strict=True)
        plotted = {
            "sentence, before training": reading.sentences,
            "sentence, after training": states[0],
        }
        belonging = None if own[0] is None else torch.stack(own)
        return Logits(torch.stack(before), torch.stack(after), plotted, belonging)

    def _join(self, examples: Sequence[Example], field: str) -> Tensor:
        rows = np.concatenate([vars(each.embeddings["sentence"])[field] for each in examples])
        return to_device(rows, self.token_standardiser.mean.device).float()


class Member(nn.Module):
    def __init__(self, shape: Shape, settings: NetworkSettings) -> None:
        super().__init__()
        hidden, self.dropout = settings.hidden, nn.Dropout(settings.dropout)
        self.token = nn.Linear(shape.token_width, hidden)
        self.sentence = nn.Linear(shape.width + hidden, hidden)
        self.attention = Attention(hidden)
        self.pair = nn.Linear((ECHOES + 1) * hidden, 2 * hidden)
        self.rounds = nn.ModuleList(Round(hidden) for _ in range(_ROUNDS))
        self.lateness = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 1, bias=False))
        self.heads = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 2))
        self.belonging = None
        if settings.splice:
            self.belonging = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 1))

    def forward(self, reading: Reading) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
        """Precedence, adjacency, the states and belonging, shaped as in `Logits`."""
        x, pairs = self._start(reading)
        for each in self.rounds:
            x, pairs = each(x, pairs, reading)
        before, after = torch.cat([self.heads(pairs[:, k]) for k in reading.spans], 1).unbind(-1)
        before = before - self.lateness(x)
        belonging = None if self.belonging is None else self.belonging(x)[..., 0]
        return before - before.mT, after, reading.sentences_by_document.unpad(x), belonging

    def _start(self, reading: Reading) -> tuple[Tensor, Tensor]:
        """Sentences (documents, n, hidden) and pairs (documents, n, n, hidden)."""
        by_document = reading.sentences_by_document.pad
        tokens = self.token(self._drop_features(reading)).relu()
        padded = reading.tokens_by_sentence.pad(tokens)
        own = torch.cat([_POOLED_SCALE * reading.sentences, padded.max(1).values], dim=1)
        x = by_document(self.sentence(self.dropout(own)))
        pairs = x.new_zeros(*reading.others.shape[:3], x.shape[2])
        for block in reading.blocks:
            echoed = (block.echoes @ padded).view(len(own), len(block.columns), -1)
            found = by_document(torch.cat([echoed, self.attention(tokens, reading, block)], -1))
            mine, theirs = self.pair(self.dropout(found)).chunk(2, dim=-1)
            pairs[:, :, block.span] += mine
            pairs[:, block.span] += theirs.transpose(1, 2)
        return x, pairs

    def _drop_features(self, reading: Reading) -> Tensor:
        """All of a document's tokens lose the same features, or pooling would restore them."""
        if not self.training:
            return reading.tokens
        padding = reading.tokens_by_document
        masks = self.dropout(reading.tokens.new_ones(len(padding.sizes), reading.tokens.shape[1]))
        return reading.tokens * masks[padding.places // max(padding.sizes)]


class Attention(nn.Module):
    """Each token attends to each sentence of its document in turn."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.reader = nn.Linear(hidden, _NARROW + hidden)
        self.source = nn.Linear(hidden, _NARROW + hidden)

    def forward(self, tokens: Tensor, reading: Reading, block: Block) -> Tensor:
        """(tokens, hidden) -> (sentences, columns, hidden): the most that i's tokens find in j."""
        widths, padding = [_NARROW, tokens.shape[1]], reading.tokens_by_document
        queries, own = padding.pad(self.reader(tokens)).split(widths, dim=-1)
        queries, lengths = queries / _NARROW**0.5, [rows.shape[1] for rows in block.columns]
        # A look-up by `embedding`, whose gradient a GPU sums quickly however often a row repeats.
        rows = torch.cat(block.columns, dim=1).clamp(min=0)
        columns = embedding(rows, self.source(tokens)).split(lengths, dim=1)
        found = []
        for column, likeness in zip(columns, block.likeness, strict=True):
            keys, values = column.split(widths, dim=-1)
            weights = likeness.baddbmm(queries, keys.mT).softmax(-1)
            heard = own.baddbmm(weights, values).flatten(0, 1).float()
            # The maximum over each sentence's tokens, many times faster than scatter_reduce.
            found.append(embedding_bag(padding.places, heard, reading.starts, mode="max"))
        return torch.stack(found, dim=1).relu()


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

    def forward(self, x: Tensor, pairs: Tensor, reading: Reading) -> tuple[Tensor, Tensor]:
        """x: (documents, n, hidden). pairs: (documents, n, n, hidden), a span of rows at a time."""
        shares, spans = reading.shares, reading.spans
        legs = torch.cat([self.legs(self.pair_norm(pairs[:, rows])) for rows in spans], dim=1)
        first, second = legs.chunk(2, dim=-1)
        paths = torch.einsum("dikh,dkjh->dijh", first * shares, second * reading.others)
        a, b, c, d = self.ends(x).chunk(4, dim=-1)
        heard = torch.empty_like(pairs)
        for rows in spans:
            ends = a[:, rows, None] + b[:, None] + c[:, rows, None] * d[:, None]
            news = self.pair_norm(pairs[:, rows]) + ends + self.paths(paths[:, rows])
            heard[:, rows] = pairs[:, rows] + self.pair(gelu(news))
        sent, received = (
            torch.cat([(each[:, rows] * shares[:, rows]).sum(2) for rows in spans], dim=1)
            for each in (heard, heard.transpose(1, 2))
        )
        return x + self.sentence(torch.cat([x, sent, received], dim=-1)), heard
