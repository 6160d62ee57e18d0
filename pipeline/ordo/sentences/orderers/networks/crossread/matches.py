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

MATCH_FEATURES = 2
"""Whether a token's word is in a sentence, and how like that sentence's nearest token it is."""

BLOCK_PAIRS = 8192
"""With no gradient to keep, about this many pairs are worked on at once, which bounds memory."""

_SHARPNESS = 8.0
"""Turns two tokens' cosine into a logit of attention."""
_MASKED = -1e4


@dataclass(frozen=True)
class Block:
    """How every token matches the sentences of some neighbouring columns."""

    span: slice
    columns: list[Tensor]
    """For each column, (documents, its length): its tokens, as rows of `TokenMatches.tokens`."""
    similarity: list[Tensor]
    """For each column, (documents, T, its length): logits of attention, before any learning."""
    features: Tensor
    """(sentences, columns x MATCH_FEATURES, the longest sentence's length)"""


class TokenMatches:
    """A batch's vectors, the indices that pad them, and the matches between their tokens."""

    def __init__(
        self,
        sentences: Tensor,
        tokens: Tensor,
        words: NDArray[np.uint32],
        lengths: list[int],
        sizes: list[int],
    ) -> None:
        """Take (sentences, width) and (tokens, width) vectors, document after document.

        `words` is (tokens,): equal where the text is, and 0 for special tokens. `lengths` counts
        each sentence's tokens, and `sizes` each document's sentences.
        """
        self.sentences = sentences
        self.tokens = tokens
        is_sentence = present(sizes)
        padded_lengths = np.zeros(is_sentence.shape, int)
        padded_lengths[is_sentence] = lengths
        starts = padded_lengths.cumsum().reshape(is_sentence.shape) - padded_lengths
        document_lengths = padded_lengths.sum(1).tolist()
        columns = [
            np.where(present(length), start[:, None] + np.arange(length.max()), -1)
            for start, length in zip(starts.T, padded_lengths.T, strict=True)
        ]
        places = [np.flatnonzero(present(counts)) for counts in (sizes, lengths, document_lengths)]
        token_columns = is_sentence.nonzero()[1].repeat(lengths)
        arrays = [*places, starts[is_sentence], token_columns, words, real_pairs(sizes), *columns]
        moved = indices_to_device(arrays, tokens.device)
        self.sentences_by_document = Padding(sizes, moved[0])
        self.tokens_by_sentence = Padding(lengths, moved[1])
        self.tokens_by_document = Padding(document_lengths, moved[2])
        self.starts, self._token_columns, self._words, is_pair, *self._columns = moved[3:]
        self.is_pair = is_pair[..., None].float()
        """(documents, n, n, 1): 1 where i and j are two different sentences."""
        self.pair_weights = self.is_pair / self.is_pair.sum(2, keepdim=True).clamp(min=1)
        """The same, as weights that average over each sentence's pairs."""
        self._unit_tokens = normalize(tokens, dim=1)
        width = max(sizes) if torch.is_grad_enabled() else max(BLOCK_PAIRS // is_sentence.size, 1)
        self.spans = [slice(start, start + width) for start in range(0, max(sizes), width)]
        """The columns of each block."""

    @property
    def blocks(self) -> Iterable[Block]:
        """The matches. One block is kept for all the members, but several are made afresh."""
        return [self._only_block] if len(self.spans) == 1 else map(self._block, self.spans)

    @cached_property
    def _only_block(self) -> Block:
        return self._block(self.spans[0])

    def _block(self, span: slice) -> Block:
        unit_tokens = self.tokens_by_document.pad(self._unit_tokens)
        words = self.tokens_by_document.pad(self._words)
        columns = self._columns[span]
        similarity = []
        features = []
        for rows in columns:
            is_token = rows[:, None] >= 0
            cosines = (unit_tokens @ self._unit_tokens[rows].mT).float()
            same_word = (words[..., None] == self._words[rows][:, None]) & is_token
            similarity.append((_SHARPNESS * cosines).masked_fill(~is_token, _MASKED))
            nearest = similarity[-1].amax(2).relu() / _SHARPNESS
            features.append(torch.stack([same_word.any(2).float(), nearest**2], dim=2))
        # A special token matches nothing, and no token matches its own sentence.
        column_numbers = span.start + torch.arange(len(columns), device=words.device)
        counted = (self._token_columns[:, None] != column_numbers) & (self._words != 0)[:, None]
        by_token = self.tokens_by_document.unpad(torch.stack(features, dim=2)) * counted[..., None]
        return Block(span, columns, similarity, self.tokens_by_sentence.pad(by_token.flatten(1)).mT)
