"""A batch's rows as a network takes them: standardised, and padded with a place for each group.

The host works out every index, so that the device is never asked where its padding is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ordo.training.devices import to_device


@dataclass(frozen=True)
class Padding:
    sizes: Sequence[int]
    places: Tensor
    """(sum of sizes,): each row's flat place in (groups, the largest size)."""

    def pad(self, rows: Tensor) -> Tensor:
        """Pad (sum of sizes, ...) rows with zeros to (groups, the largest size, ...)."""
        shape = len(self.sizes), max(self.sizes)
        padded = rows.new_zeros(shape[0] * shape[1], *rows.shape[1:])
        return padded.index_put_((self.places,), rows).unflatten(0, shape)

    def unpad(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.places)


def by_document(rows: Tensor, sizes: Sequence[int]) -> Tensor:
    """Pad (sentences, ...) rows to (documents, n, ...)."""
    return Padding(sizes, to_device(np.flatnonzero(present(sizes)), rows.device)).pad(rows)


def present(sizes: Sequence[int]) -> NDArray[np.bool_]:
    """Return a mask of (groups, the largest size), which is true for what is not padding."""
    return np.arange(max(sizes)) < np.array(sizes)[:, None]


def real_pairs(sizes: Sequence[int]) -> NDArray[np.bool_]:
    """Return a mask of (documents, n, n), which is true where i and j are two real sentences."""
    real = present(sizes)
    return real[:, :, None] & real[:, None] & ~np.eye(max(sizes), dtype=bool)


class Standardiser(nn.Module):
    """Gives each dimension mean 0 and variance 1, once fitted. Until then it changes nothing."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, rows: Tensor) -> None:
        self.mean.copy_(rows.mean(0))
        self.scale.copy_(1 / (rows.std(0, correction=0) + 1e-4))

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) * self.scale
