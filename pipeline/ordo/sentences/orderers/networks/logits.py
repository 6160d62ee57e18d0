"""What every network returns, and the loss on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, pad

from ordo.sentences.orderers.networks.padding import present, real_pairs
from ordo.training.devices import to_device

ADJACENCY_WEIGHT = 3.0
"""Chosen on validation data. A document has fewer neighbours than pairs."""

STRAY = -9
"""The position of a sentence from another document."""


@dataclass(frozen=True)
class Logits:
    precedence: Tensor
    """(members, documents, n, n): the log odds that i comes before j. Antisymmetric."""
    adjacency: Tensor | None = None
    """Likewise: the log odds of j coming directly after i, against i coming last."""
    states: dict[str, Tensor] = field(default_factory=dict)
    """(sentences, width): the vectors that the report plots by position."""
    belonging: Tensor | None = None
    """(members, documents, n): the log odds that a sentence is not from another document."""
    second: Tensor | None = None
    """(1, documents, 2, n, n): as `PairScores.second`."""


def pair_loss(
    logits: Logits, positions: Sequence[Sequence[int]], weights: Sequence[float] = (1.0,)
) -> Tensor:
    """The binary cross-entropy of each pair, summed over pairs and averaged over members.

    A stray sentence is as likely before as after any other, and is no sentence's neighbour.
    """
    sizes = [len(each) for each in positions]
    real, pairs = present(sizes), real_pairs(sizes)
    places = np.zeros(real.shape, int)
    places[real] = np.concatenate(positions)
    gaps, stray = (places[:, None] - places[:, :, None]) * pairs, places == STRAY
    before = np.where(stray[:, None] | stray[:, :, None], pairs / 2, gaps > 0)
    own, weight = np.where(stray, -1, real)[:, None], np.array(weights)[:, None, None]
    targets = np.stack(np.broadcast_arrays(before, gaps == 1, pairs, own, weight), dtype=np.float32)
    first, follows, options, signs, scale = to_device(targets, logits.precedence.device)

    loss = -(logsigmoid(logits.precedence.float()) * (first * scale)).sum()
    if logits.adjacency is not None:
        neighbours = _adjacency_loss(logits.adjacency.float(), options > 0, follows)
        loss = loss + ADJACENCY_WEIGHT * (neighbours * scale[:, 0]).sum()
    if logits.belonging is not None:
        terms = logsigmoid(signs[:, 0] * logits.belonging.float()) * (signs.abs() * scale)[:, 0]
        loss = loss - ADJACENCY_WEIGHT * terms.sum()
    return loss / len(logits.precedence)


def _adjacency_loss(logits: Tensor, pairs: Tensor, follows: Tensor) -> Tensor:
    """Each sentence picks its successor and its predecessor, or, with a logit of 0, none."""
    options = logits.masked_fill(~pairs, -torch.inf)
    successors = pad(options, (0, 1)).logsumexp(-1)
    predecessors = pad(options, (0, 0, 0, 1)).logsumexp(-2)
    return (successors + predecessors) / 2 - (logits * follows).sum(-1)
