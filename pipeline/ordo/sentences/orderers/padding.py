"""Between a batch's rows and a padded tensor with a place for each document."""

import torch
from torch import Tensor


def by_document(rows: Tensor, sizes: list[int]) -> Tensor:
    """(sum of sizes, ...) -> (documents, the largest size, ...), padded with zeros."""
    padded = rows.new_zeros(len(sizes), max(sizes), *rows.shape[1:])
    return padded.index_put((present(sizes, rows.device),), rows)


def present(sizes: list[int], device: torch.device) -> Tensor:
    """(documents, the largest size): what in `by_document` is not padding."""
    return (torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]).to(device)


def real_pairs(sizes: list[int], device: torch.device) -> Tensor:
    """(documents, n, n): where i and j are two different sentences, and neither is padding."""
    real = present(sizes, device)
    return real[:, :, None] & real[:, None] & ~torch.eye(max(sizes), dtype=torch.bool).to(device)
