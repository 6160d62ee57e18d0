"""A frozen layer's matrix product, by the faster of torch's two libraries for this CPU."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_CPU: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()  # Older torch lacks it.
_MKL_IS_SLOW = bool(_CPU.get("avx512_f")) and "AMD" in _CPU.get("cpu_name", "")
"""MKL, which torch takes by default, has half of oneDNN's speed on AMD's AVX-512 cores."""
_MOST_ROWS, _STEP = 256, 16
"""oneDNN keeps a kernel for each shape. With few shapes, a long job's memory stays flat."""


def frozen_linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    onednn = _MKL_IS_SLOW and states.is_cpu and torch.backends.mkldnn.is_available()
    if not onednn or torch.is_autocast_enabled("cpu"):  # In bf16, torch takes oneDNN itself.
        return functional.linear(states, weight, bias)
    found = states.new_empty(*states.shape[:-1], len(weight))
    pieces = (each.flatten(0, -2).split(_MOST_ROWS) for each in (states, found))
    for rows, place in zip(*pieces, strict=True):
        padded = functional.pad(rows, (0, 0, 0, -len(rows) % _STEP)).to_mkldnn()
        place.copy_(functional.linear(padded, weight, bias).to_dense()[: len(rows)])
    return found


class _Linear(nn.Linear):
    def forward(self, states: Tensor) -> Tensor:
        product = functional.linear if torch.is_grad_enabled() else frozen_linear
        return product(states, self.weight, self.bias)


def use_onednn_linear(model: nn.Module) -> None:
    """Have a model's linear layers take `frozen_linear` whenever they are not learning."""
    for layer in model.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = _Linear
