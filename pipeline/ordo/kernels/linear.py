"""A frozen layer's matrix product, by the faster of torch's two libraries for this CPU."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_CPU: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()  # Older torch lacks it.
_USES_AVX512 = torch.backends.cpu.get_cpu_capability() == "AVX512"  # It heeds ATEN_CPU_CAPABILITY.
_MKL_IS_SLOW = _USES_AVX512 and "AMD" in _CPU.get("cpu_name", "")
"""MKL, which torch takes by default, has half of oneDNN's speed on AMD's AVX-512 cores."""
# oneDNN keeps a kernel for each shape. So rows are cut into pieces and padded to a few sizes, and a
# long job's memory stays flat.
_MOST_ROWS = 256
_STEP = 16


def frozen_linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    onednn = _MKL_IS_SLOW and states.is_cpu and torch.backends.mkldnn.is_available()
    if not onednn or torch.is_autocast_enabled("cpu"):  # In bf16, torch takes oneDNN itself.
        return functional.linear(states, weight, bias)
    result = states.new_empty(*states.shape[:-1], len(weight))
    pieces = states.flatten(0, -2).split(_MOST_ROWS)
    targets = result.flatten(0, -2).split(_MOST_ROWS)
    for rows, target in zip(pieces, targets, strict=True):
        padded = functional.pad(rows, (0, 0, 0, -len(rows) % _STEP)).to_mkldnn()
        target.copy_(functional.linear(padded, weight, bias).to_dense()[: len(rows)])
    return result


class _Linear(nn.Linear):
    def forward(self, states: Tensor) -> Tensor:
        product = functional.linear if torch.is_grad_enabled() else frozen_linear
        return product(states, self.weight, self.bias)


def use_onednn_linear(model: nn.Module) -> None:
    """Make a model's linear layers use `frozen_linear` whenever no gradient is needed."""
    for layer in model.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = _Linear
