"""An output layer that scores a part of the vocabulary. BART's whole one is 40% of a step."""

from collections.abc import Collection, Sequence

import torch

NEVER = -1e9
"""The logit of a token that may not be written."""


class Shortlist(torch.nn.Module):
    """Takes the place of a model's output layer, and shares its parameters."""

    def __init__(self, layer: torch.nn.Linear, tokens: Collection[int]):
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.tokens = sorted(tokens)
        self._listed = torch.zeros(len(layer.weight), dtype=torch.bool)
        self._listed[self.tokens] = True
        self._scored = torch.tensor(self.tokens)

    def admit(self, extras: Sequence[Collection[int]]) -> torch.Tensor:
        """Score each row's extra tokens too. Returns (rows, vocabulary): what each may write."""
        allowed = self._listed.repeat(len(extras), 1)
        for row, tokens in enumerate(extras):
            allowed[row, list(tokens)] = True
        allowed = allowed.to(self.weight.device)
        self._scored = allowed.any(0).nonzero()[:, 0]
        return allowed

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        bias = None if self.bias is None else self.bias[self._scored]
        some = torch.nn.functional.linear(states, self.weight[self._scored], bias)
        logits = some.new_full((*states.shape[:-1], len(self.weight)), NEVER)
        logits[..., self._scored] = some
        return logits
