"""A frozen layer's matrix product, by the faster of torch's two libraries for this CPU."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_CPU: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()  # Older torch lacks it.
_MKL_IS_SLOW = bool(_CPU.get("avx512_f")) and "AMD" in _CPU.get("cpu_name", "")
"""MKL, which torch takes by default, has half of oneDNN's speed on AMD's AVX-512 cores."""


def frozen_linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    onednn = _MKL_IS_SLOW and states.is_cpu and torch.backends.mkldnn.is_available()
    if onednn and not torch.is_autocast_enabled("cpu"):  # In bf16, torch takes oneDNN itself.
        return functional.linear(states.to_mkldnn(), weight, bias).to_dense()
    return functional.linear(states, weight, bias)
