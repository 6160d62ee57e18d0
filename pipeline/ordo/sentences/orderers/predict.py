"""Run a network over documents."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ordo.sentences.orderers.examples import Example
from ordo.sentences.orderers.pairs import PairScores
from ordo.training.devices import cpu_only


@torch.no_grad()
def score_examples(network: nn.Module, examples: Iterable[Example]) -> list[PairScores]:
    scores = []
    for batch in _batches(examples):
        logits = network(batch)
        means = [None if x is None else _average(x) for x in (logits.adjacency, logits.belonging)]
        precedence = _average(logits.precedence)
        for row, example in enumerate(batch):
            own = np.s_[row, : len(example.sentences), : len(example.sentences)]
            rest = (None if each is None else each[own[: each.ndim]] for each in means)
            scores.append(PairScores(precedence[own], *rest))
    return scores


def _average(members: Tensor) -> NDArray[np.float32]:
    # Rounded, so that a tie stays a tie whatever rounding errors the rest of a batch brings.
    return members.float().mean(0).round(decimals=4).cpu().numpy()


def _batches(examples: Iterable[Example]) -> Iterator[Sequence[Example]]:
    """Of so many pairs with their padding. A longer document goes alone."""
    batch: list[Example] = []
    longest, pairs = 5, 512 if cpu_only() else 8192
    for example in examples:
        if batch and (len(batch) + 1) * max(longest, len(example.sentences)) ** 2 > pairs:
            yield batch
            batch, longest = [], 5
        batch.append(example)
        longest = max(longest, len(example.sentences))
    if batch:
        yield batch
