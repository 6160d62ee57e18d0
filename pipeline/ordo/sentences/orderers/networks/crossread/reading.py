"""A batch's tokens, and how each matches the other sentences of its document. Nothing is learned.

n is the most sentences in a document, and T the most tokens. Column j is every document's
sentence j, padded to the longest of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from ordo.sentences.orderers.networks.padding import Padding, present, real_pairs
from ordo.training.devices import indices_to_device

ECHOES = 2
"""Whether a token's word is in a sentence, and how like that sentence's nearest token it is."""

BLOCK_PAIRS = 8192
"""With no gradient to keep, about this many pairs are worked on at once, which bounds memory."""

_SHARPNESS = 8.0
_NEVER = -1e4


@dataclass(frozen=True)
class Block:
    """How every token matches some neighbouring columns."""

    span: slice
    columns: list[Tensor]
    """For each, (documents, its length): rows of `tokens`."""
    likeness: list[Tensor]
    """For each, (documents, T, its length): logits of attention, before any learning."""
    echoes: Tensor
    """(sentences, columns x ECHOES, the longest length)"""


class Reading:
    def __init__(
        self,
        sentences: Tensor,
        tokens: Tensor,
        words: NDArray[np.uint32],
        lengths: list[int],
        sizes: list[int],
    ) -> None:
        """`words` is (tokens,): equal where the text is, and 0 for special tokens.

        `lengths` counts each sentence's tokens, and `sizes` each document's sentences.
        """
        self.sentences, self.tokens = sentences, tokens
        real = present(sizes)
        spans = np.zeros(real.shape, int)
        spans[real] = lengths
        starts, counts = spans.cumsum().reshape(real.shape) - spans, spans.sum(1).tolist()
        columns = [
            np.where(present(span), start[:, None] + np.arange(span.max()), -1)
            for start, span in zip(starts.T, spans.T, strict=True)
        ]
        places = [np.flatnonzero(present(each)) for each in (sizes, lengths, counts)]
        slots = real.nonzero()[1].repeat(lengths)
        arrays = [*places, starts[real], slots, words, real_pairs(sizes), *columns]
        moved = indices_to_device(arrays, tokens.device)
        self.sentences_by_document = Padding(sizes, moved[0])
        self.tokens_by_sentence = Padding(lengths, moved[1])
        self.tokens_by_document = Padding(counts, moved[2])
        self.starts, self._slots, self._words, others, *self._columns = moved[3:]
        self.others = others[..., None].float()
        """(documents, n, n, 1): 1 where i and j are two different sentences."""
        self.shares = self.others / self.others.sum(2, keepdim=True).clamp(min=1)
        """The same, as weights that average over each sentence's pairs."""
        self._directions = normalize(tokens, dim=1)
        width = max(sizes) if torch.is_grad_enabled() else max(BLOCK_PAIRS // real.size, 1)
        self.spans = [slice(start, start + width) for start in range(0, max(sizes), width)]

    @property
    def blocks(self) -> Iterable[Block]:
        """One block is kept for all the members. Several are made afresh, one at a time."""
        return [self._whole] if len(self.spans) == 1 else map(self._block, self.spans)

    @cached_property
    def _whole(self) -> Block:
        return self._block(self.spans[0])

    def _block(self, span: slice) -> Block:
        directions, words = map(self.tokens_by_document.pad, (self._directions, self._words))
        columns, likeness, echoes = self._columns[span], [], []
        for rows in columns:
            real = rows[:, None] >= 0
            cosines = (directions @ self._directions[rows].mT).float()
            same = (words[..., None] == self._words[rows][:, None]) & real
            likeness.append((_SHARPNESS * cosines).masked_fill(~real, _NEVER))
            nearest = likeness[-1].amax(2).relu() / _SHARPNESS
            echoes.append(torch.stack([same.any(2).float(), nearest**2], dim=2))
        numbers = span.start + torch.arange(len(columns), device=words.device)
        counted = (self._slots[:, None] != numbers) & (self._words != 0)[:, None]
        found = self.tokens_by_document.unpad(torch.stack(echoes, dim=2)) * counted[..., None]
        return Block(span, columns, likeness, self.tokens_by_sentence.pad(found.flatten(1)).mT)
