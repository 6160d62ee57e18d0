"""Crossread: sentences read each other, word by word, over a frozen encoder's token states.

A pair of sentences starts from the tokens of each that match in the other, and from each token's
attention to the other. Those tell "a dog" from "the dog", and so which sentence introduces a
thing. Sentences and pairs then update each other, and two heads score "comes before"
and "comes directly after".
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, gelu

from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.networks.crossread.matches import MATCH_FEATURES, Block, TokenMatches
from ordo.sentences.orderers.networks.logits import Logits
from ordo.sentences.orderers.networks.padding import Standardiser
from ordo.sentences.orderers.settings import NetworkSettings, OrdererSettings
from ordo.training.devices import to_device

_ROUNDS = 2
_NARROW = 32
"""The width of attention's keys, and of a path through a third sentence."""
_POOLED_SCALE = 0.3
"""A sentence's pooled layers are easy to overfit, so they count for less."""


class Crossread(nn.Module):
    def __init__(
        self, settings: OrdererSettings, shapes: Mapping[str, Shape], models: Mapping[str, Path]
    ):
        super().__init__()
        shape = shapes["sentence"]
        self.sentence_standardiser = Standardiser(shape.width)
        self.token_standardiser = Standardiser(shape.token_width)
        self.members = nn.ModuleList(
            Member(shape, settings.network) for _ in range(settings.network.members)
        )

    def fit(self, examples: Sequence[Example]) -> None:
        self.sentence_standardiser.fit(self._join(examples, "vectors"))
        self.token_standardiser.fit(self._join(examples, "token_states"))

    def forward(self, examples: Sequence[Example]) -> Logits:
        embeddings = [example.embeddings["sentence"] for example in examples]
        lengths = [np.bincount(embedding.token_sentences) for embedding in embeddings]
        batch = TokenMatches(
            self.sentence_standardiser(self._join(examples, "vectors")),
            self.token_standardiser(self._join(examples, "token_states")),
            np.concatenate([embedding.token_words for embedding in embeddings]),
            lengths=np.concatenate(lengths).tolist(),
            sizes=[len(example.sentences) for example in examples],
        )
        outputs = [member(batch) for member in self.members]
        precedence, adjacency, states, belonging = zip(*outputs, strict=True)
        return Logits(
            torch.stack(precedence),
            torch.stack(adjacency),
            {"sentence, before training": batch.sentences, "sentence, after training": states[0]},
            None if belonging[0] is None else torch.stack(belonging),
        )

    def _join(self, examples: Sequence[Example], field: str) -> Tensor:
        """Put one field of all the examples' embeddings on the device, as one matrix."""
        arrays = [getattr(example.embeddings["sentence"], field) for example in examples]
        return to_device(np.concatenate(arrays), self.token_standardiser.mean.device).float()


class Member(nn.Module):
    """One network of the ensemble."""

    def __init__(self, shape: Shape, settings: NetworkSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.dropout = nn.Dropout(settings.dropout)
        self.token = nn.Linear(shape.token_width, hidden)
        self.sentence = nn.Linear(shape.width + hidden, hidden)
        self.attention = Attention(hidden)
        self.pair = nn.Linear((MATCH_FEATURES + 1) * hidden, 2 * hidden)
        self.rounds = nn.ModuleList(Round(hidden) for _ in range(_ROUNDS))
        self.lateness = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 1, bias=False))
        self.heads = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 2))
        self.belonging = None
        if settings.splice:
            self.belonging = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, 1))

    def forward(self, batch: TokenMatches) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
        """Return this member's precedence, adjacency, states and belonging, as in `Logits`."""
        sentences, pairs = self._initial_states(batch)
        for update in self.rounds:
            sentences, pairs = update(sentences, pairs, batch)
        logits = torch.cat([self.heads(pairs[:, rows]) for rows in batch.spans], 1)
        before, adjacency = logits.unbind(-1)
        before = before - self.lateness(sentences)
        belonging = None if self.belonging is None else self.belonging(sentences)[..., 0]
        states = batch.sentences_by_document.unpad(sentences)
        return before - before.mT, adjacency, states, belonging

    def _initial_states(self, batch: TokenMatches) -> tuple[Tensor, Tensor]:
        """Make the sentences' (documents, n, hidden) and the pairs' (documents, n, n, hidden)."""
        by_document = batch.sentences_by_document.pad
        tokens = self.token(self._drop_features(batch)).relu()
        padded = batch.tokens_by_sentence.pad(tokens)
        pooled = torch.cat([_POOLED_SCALE * batch.sentences, padded.max(1).values], dim=1)
        sentences = by_document(self.sentence(self.dropout(pooled)))
        pairs = sentences.new_zeros(*batch.is_pair.shape[:3], sentences.shape[2])
        for block in batch.blocks:
            matched = (block.features @ padded).view(len(pooled), len(block.columns), -1)
            attended = self.attention(tokens, batch, block)
            evidence = by_document(torch.cat([matched, attended], -1))
            # What i's tokens find in j informs both the pair (i, j) and the pair (j, i).
            forward, backward = self.pair(self.dropout(evidence)).chunk(2, dim=-1)
            pairs[:, :, block.span] += forward
            pairs[:, block.span] += backward.transpose(1, 2)
        return sentences, pairs

    def _drop_features(self, batch: TokenMatches) -> Tensor:
        """Drop the same features from all of a document's tokens, or pooling would restore them."""
        if not self.training:
            return batch.tokens
        padding = batch.tokens_by_document
        masks = self.dropout(batch.tokens.new_ones(len(padding.sizes), batch.tokens.shape[1]))
        return batch.tokens * masks[padding.places // max(padding.sizes)]


class Attention(nn.Module):
    """Each token attends to each sentence of its document in turn."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.reader = nn.Linear(hidden, _NARROW + hidden)
        self.source = nn.Linear(hidden, _NARROW + hidden)

    def forward(self, tokens: Tensor, batch: TokenMatches, block: Block) -> Tensor:
        """Map (tokens, hidden) to (sentences, columns, hidden).

        Entry i, j is the maximum, over the tokens of i, of their attention to sentence j.
        """
        widths = [_NARROW, tokens.shape[1]]
        padding = batch.tokens_by_document
        queries, residuals = padding.pad(self.reader(tokens)).split(widths, dim=-1)
        queries = queries / _NARROW**0.5
        lengths = [rows.shape[1] for rows in block.columns]
        # A look-up by `embedding`, whose gradient a GPU sums quickly however often a row repeats.
        rows = torch.cat(block.columns, dim=1).clamp(min=0)
        columns = embedding(rows, self.source(tokens)).split(lengths, dim=1)
        maxima = []
        for column, similarity in zip(columns, block.similarity, strict=True):
            keys, values = column.split(widths, dim=-1)
            weights = similarity.baddbmm(queries, keys.mT).softmax(-1)
            attended = residuals.baddbmm(weights, values).flatten(0, 1).float()
            # This takes the maximum over each sentence many times faster than `scatter_reduce`.
            maxima.append(embedding_bag(padding.places, attended, batch.starts, mode="max"))
        return torch.stack(maxima, dim=1).relu()


class Round(nn.Module):
    """One round of message passing.

    Each pair is updated from its two sentences, and from the paths between them through a third.
    Each sentence is then updated from its pairs.
    """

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
        self, sentences: Tensor, pairs: Tensor, batch: TokenMatches
    ) -> tuple[Tensor, Tensor]:
        """Update the sentences' (documents, n, hidden) and the pairs' (documents, n, n, hidden).

        Pairs are worked on a span of rows at a time, which bounds memory.
        """
        weights = batch.pair_weights
        spans = batch.spans
        legs = torch.cat([self.legs(self.pair_norm(pairs[:, rows])) for rows in spans], dim=1)
        first_leg, second_leg = legs.chunk(2, dim=-1)
        paths = torch.einsum("dikh,dkjh->dijh", first_leg * weights, second_leg * batch.is_pair)
        source, target, source_factor, target_factor = self.ends(sentences).chunk(4, dim=-1)
        updated = torch.empty_like(pairs)
        for rows in spans:
            product = source_factor[:, rows, None] * target_factor[:, None]
            ends = source[:, rows, None] + target[:, None] + product
            message = self.pair_norm(pairs[:, rows]) + ends + self.paths(paths[:, rows])
            updated[:, rows] = pairs[:, rows] + self.pair(gelu(message))
        outgoing, incoming = (
            torch.cat([(edges[:, rows] * weights[:, rows]).sum(2) for rows in spans], dim=1)
            for edges in (updated, updated.transpose(1, 2))
        )
        message = torch.cat([sentences, outgoing, incoming], dim=-1)
        return sentences + self.sentence(message), updated
