"""What every network returns, and the loss on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, pad

from ordo.sentences.orderers.padding import by_document, real_pairs

ADJACENCY_WEIGHT = 3.0
"""Chosen on validation data. A document has fewer neighbours than pairs."""


@dataclass(frozen=True)
class Logits:
    precedence: Tensor
    """(members, documents, n, n): the log odds that i comes before j. Antisymmetric."""
    adjacency: Tensor | None = None
    """Likewise: the log odds of j coming directly after i, against i coming last."""
    states: dict[str, Tensor] = field(default_factory=dict)
    """(sentences, width): the vectors that the report plots by position."""


def pair_loss(logits: Logits, positions: Sequence[Sequence[int]]) -> Tensor:
    """The binary cross-entropy of each pair, summed over pairs and averaged over members."""
    sizes, device = [len(each) for each in positions], logits.precedence.device
    places = by_document(torch.tensor([place for each in positions for place in each]), sizes)
    pairs = real_pairs(sizes, device)
    gaps = (places[:, None] - places[:, :, None]).to(device) * pairs
    loss = -(logsigmoid(logits.precedence.float()) * (gaps > 0)).sum()
    if logits.adjacency is not None:
        neighbours = _adjacency_loss(logits.adjacency.float(), pairs, gaps == 1)
        loss = loss + ADJACENCY_WEIGHT * neighbours
    return loss / len(logits.precedence)


def _adjacency_loss(logits: Tensor, pairs: Tensor, follows: Tensor) -> Tensor:
    """Each sentence picks its successor and its predecessor, or, with a logit of 0, none."""
    options = logits.masked_fill(~pairs, -torch.inf)
    successors = pad(options, (0, 1)).logsumexp(-1).sum()
    predecessors = pad(options, (0, 0, 0, 1)).logsumexp(-2).sum()
    return (successors + predecessors) / 2 - (logits * follows).sum()
