"""A batch's tokens, and how each matches the other sentences of its document. Nothing is learned.

n is the most sentences in a document, and T the most tokens. Column j is every document's
sentence j, padded to the longest of them.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ordo.sentences.orderers.padding import by_document, present

ECHOES = 2
"""Whether a token's word is in a sentence, and how like that sentence's nearest token it is."""

_SHARPNESS = 8.0
_NEVER = -1e4


@dataclass(frozen=True)
class Reading:
    sizes: list[int]
    """Sentences in each document."""
    lengths: list[int]
    """Tokens in each sentence."""
    counts: list[int]
    """Tokens in each document."""
    sentences: Tensor
    """(sentences, width)"""
    tokens: Tensor
    """(tokens, token width)"""
    starts: Tensor
    """(sentences,): each one's first row of `tokens`."""
    places: Tensor
    """(tokens,): each one's flat place in (documents, T)."""
    columns: Tensor
    """(documents, the columns' lengths in all): rows of `tokens`, column after column."""
    likeness: list[Tensor]
    """For each column, (documents, T, its length): logits of attention, before any learning."""
    echoes: Tensor
    """(sentences, n x ECHOES, the longest length)"""


def read(
    sentences: Tensor, tokens: Tensor, words: Tensor, lengths: list[int], sizes: list[int]
) -> Reading:
    """`words` is (tokens,): equal where the text is, and 0 for special tokens."""
    device, n = tokens.device, max(sizes)
    spans = by_document(torch.tensor(lengths), sizes)
    counts = spans.sum(1).tolist()
    starts = spans.flatten().cumsum(0).view_as(spans) - spans
    slots = torch.arange(n).repeat(len(sizes)).repeat_interleave(spans.flatten()).to(device)
    directions = normalize(tokens, dim=1)
    own_directions, own_words = by_document(directions, counts), by_document(words, counts)

    columns, likeness, echoes = [], [], []
    for start, span in zip(starts.T, spans.T, strict=True):
        real = present(span.tolist(), device)
        rows = (start[:, None] + torch.arange(real.shape[1])).to(device) * real
        cosines = (own_directions @ directions[rows].mT).float()
        same = (own_words[..., None] == words[rows][:, None]) & real[:, None]
        columns.append(rows)
        likeness.append((_SHARPNESS * cosines).masked_fill(~real[:, None], _NEVER))
        nearest = likeness[-1].amax(2).relu() / _SHARPNESS
        echoes.append(torch.stack([same.any(2).float(), nearest**2], dim=2))

    is_token = present(counts, device)
    counted = (slots[:, None] != torch.arange(n, device=device)) & (words != 0)[:, None]
    found = torch.stack(echoes, dim=2)[is_token] * counted[..., None]
    return Reading(
        sizes,
        lengths,
        counts,
        sentences,
        tokens,
        starts[spans > 0].to(device),
        is_token.flatten().nonzero()[:, 0],
        torch.cat(columns, dim=1),
        likeness,
        by_document(found.flatten(1), lengths).mT,
    )
