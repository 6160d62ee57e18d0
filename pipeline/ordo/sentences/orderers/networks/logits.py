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
    """(members, documents, n, n): the log odds of j directly after i, against i coming last."""
    states: dict[str, Tensor] = field(default_factory=dict)
    """(sentences, width): the vectors that the report plots by position."""
    belonging: Tensor | None = None
    """(members, documents, n): the log odds that a sentence is not from another document."""
    second: Tensor | None = None
    """(1, documents, 2, n, n): as `PairScores.second`."""


def pair_loss(
    logits: Logits, positions: Sequence[Sequence[int]], weights: Sequence[float] = (1.0,)
) -> Tensor:
    """Return the cross-entropy of STaCK's section 3.3, summed over pairs.

    The logits are (members, documents, n, n), and the members' losses are averaged. Adjacency and
    belonging add their own terms, if the network scores them. A stray sentence is as likely before
    as after any other, and is no sentence's neighbour.
    """
    sizes = [len(document) for document in positions]
    is_sentence = present(sizes)
    is_pair = real_pairs(sizes)
    places = np.zeros(is_sentence.shape, int)
    places[is_sentence] = np.concatenate(positions)
    is_stray = places == STRAY
    gaps = (places[:, None] - places[:, :, None]) * is_pair
    # These are broadcast to one shape, so that they reach the device in one transfer.
    targets = np.broadcast_arrays(
        np.where(is_stray[:, None] | is_stray[:, :, None], is_pair / 2, gaps > 0),
        gaps == 1,
        is_pair,
        np.where(is_stray, -1, is_sentence)[:, None],
        np.array(weights)[:, None, None],
    )
    precedes, follows, pairs, signs, scale = to_device(
        np.stack(targets, dtype=np.float32), logits.precedence.device
    )

    loss = -(logsigmoid(logits.precedence.float()) * (precedes * scale)).sum()
    if logits.adjacency is not None:
        neighbours = _adjacency_loss(logits.adjacency.float(), pairs > 0, follows)
        loss = loss + ADJACENCY_WEIGHT * (neighbours * scale[:, 0]).sum()
    if logits.belonging is not None:
        terms = logsigmoid(signs[:, 0] * logits.belonging.float()) * (signs.abs() * scale)[:, 0]
        loss = loss - ADJACENCY_WEIGHT * terms.sum()
    return loss / len(logits.precedence)


def _adjacency_loss(logits: Tensor, pairs: Tensor, follows: Tensor) -> Tensor:
    """Return each sentence's loss at picking its successor and its predecessor among the others.

    Picking none, as the first and last sentences must, has a logit of 0.
    """
    options = logits.masked_fill(~pairs, -torch.inf)
    successors = pad(options, (0, 1)).logsumexp(-1)
    predecessors = pad(options, (0, 0, 0, 1)).logsumexp(-2)
    return (successors + predecessors) / 2 - (logits * follows).sum(-1)
