"""Standardised inputs, whose figures are stored with the weights."""

import torch
from torch import Tensor, nn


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
