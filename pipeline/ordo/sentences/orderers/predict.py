"""Run a network over documents."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.pairs import PairScores

_PAIRS_AT_ONCE = 512
"""With padding. A longer document goes alone."""


@torch.no_grad()
def score_examples(network: nn.Module, examples: Iterable[Example]) -> list[PairScores]:
    scores = []
    for batch in _batches(examples):
        logits = network(batch)
        precedence = _average(logits.precedence)
        adjacency = None if logits.adjacency is None else _average(logits.adjacency)
        for row, example in enumerate(batch):
            own = np.s_[row, : len(example.sentences), : len(example.sentences)]
            scores.append(
                PairScores(precedence[own], None if adjacency is None else adjacency[own])
            )
    return scores


def _average(members: Tensor) -> NDArray[np.float32]:
    # Rounded, so that a tie stays a tie whatever rounding errors the rest of a batch brings.
    return members.float().mean(0).round(decimals=4).cpu().numpy()


def _batches(examples: Iterable[Example]) -> Iterator[Sequence[Example]]:
    batch: list[Example] = []
    for example in examples:
        longest = max(len(each.sentences) for each in [*batch, example])
        if batch and (len(batch) + 1) * max(longest, 5) ** 2 > _PAIRS_AT_ONCE:
            yield batch
            batch = []
        batch.append(example)
    if batch:
        yield batch
