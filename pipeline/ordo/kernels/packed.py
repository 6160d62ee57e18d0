"""Linear layers for writing on an x86 CPU, with their weights rounded to fp16 and packed.

A step of a search multiplies a few rows by every weight, so reading the weights is most of it.
The states stay in fp32. Rounding them too, as int8 kernels need, would turn the last bit's noise
of a batch into different sentences.
"""

import math
import platform
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch import Tensor, nn

from ordo.kernels.linear import frozen_linear

_FEW_ROWS = 16
_SMALL_BLOCK = 1 << 18
"""With few rows, this many weights are rounded at a time, so that they stay in the CPU's cache."""
_LARGE_BLOCK = 1 << 21
"""With more rows, the arithmetic takes most of the time, and large blocks are quicker at it."""
_TILE = 8
"""The outputs in one of `_tiled_linear`'s products."""


def can_pack(device: torch.device) -> bool:
    """Packing needs FBGEMM's x86 kernels. torch may name its engine `x86` on ARM too."""
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and on_x86 and torch.backends.quantized.engine in ("x86", "fbgemm")


class _Rounder:
    """Rounds a block of weights in memory that it reuses, since new memory is slow to get."""

    def __init__(self) -> None:
        self._halves = torch.empty(_LARGE_BLOCK, dtype=torch.half)
        self._floats = torch.empty(_LARGE_BLOCK)

    def __call__(self, block: Tensor) -> Tensor:
        """Return the block with fp16's precision, in fp32. The next call overwrites it."""
        halves = self._halves[: block.numel()].view_as(block).copy_(block)
        return self._floats[: block.numel()].view_as(block).copy_(halves)


class HalfLinear(nn.Module):
    """A frozen linear layer with fp16 weights. Packing changes its speed, and not its results.

    Until it is packed, it rounds the weights as it reads them, a block at a time. That costs no
    memory and no time at loading, since they stay in the file that the model is mapped from.
    """

    def __init__(self, layer: nn.Linear, rounded: _Rounder):
        super().__init__()
        self._rounded = rounded
        self.weight: Any = layer.weight.detach()
        self._bias = None if layer.bias is None else layer.bias.detach()
        self._packed = None

    @property
    def is_packed(self) -> bool:
        return self._packed is not None

    def pack(self) -> None:
        self._packed = torch.ops.quantized.linear_prepack_fp16(self.weight, self._bias)
        self.weight = None

    def forward(self, states: Tensor) -> Tensor:
        if self.is_packed:
            return torch.ops.quantized.linear_dynamic_fp16(states.float(), self._packed)
        few_rows = states.shape[:-1].numel() <= _FEW_ROWS
        linear = _tiled_linear if few_rows else frozen_linear
        block_size = _SMALL_BLOCK if few_rows else _LARGE_BLOCK
        tiles_in_block = max(block_size // (_TILE * states.shape[-1]), 1)
        blocks = self.weight.split(_TILE * tiles_in_block)
        product = torch.cat([linear(states, self._rounded(block)) for block in blocks], -1)
        return product if self._bias is None else product + self._bias


def _tiled_linear(states: Tensor, weight: Tensor) -> Tensor:
    """Multiply a few rows by a weight, as many tiny products.

    NumPy's BLAS does those in place. torch's first copies the weight, which takes as long again.
    """
    outputs, inputs = weight.shape
    rows = states.detach().float().numpy().reshape(-1, inputs)
    tiles = weight.numpy().reshape(-1, math.gcd(outputs, _TILE), inputs)
    product = (tiles @ rows.T).reshape(outputs, len(rows)).T
    return torch.from_numpy(product.reshape(*states.shape[:-1], outputs).copy())


class _SigmoidGelu(nn.Module):
    """The tanh form of GELU, by way of a sigmoid, which takes a CPU a third of the time."""

    def forward(self, states: Tensor) -> Tensor:
        slope = math.sqrt(8 / math.pi)
        gate = states.square().mul_(0.044715 * slope).add_(slope).mul_(states).sigmoid_()
        return gate.mul_(states)


class Packer:
    """Gives models fp16 weights at once, and packs those when a second concept set comes.

    Packing takes longer than it saves on one set. The models can no longer be trained or saved,
    and only one thread at a time may run them.
    """

    def __init__(self, models: Iterable[nn.Module]) -> None:
        self._sets_seen = 0
        self._unpacked: list[HalfLinear] = []
        rounded = _Rounder()
        together = nn.ModuleList(models)  # It lists once a layer that two models share.
        for name, layer in list(together.named_modules()):
            if isinstance(layer, nn.Linear):
                self._unpacked.append(HalfLinear(layer, rounded))
                together.set_submodule(name, self._unpacked[-1])
            elif type(layer).__name__ == "NewGELUActivation":
                together.set_submodule(name, _SigmoidGelu())

    def expect(self, sets: int) -> None:
        """Get ready to write for so many more sets."""
        self._sets_seen += sets
        if self._sets_seen > 1 and self._unpacked:
            layers = self._unpacked
            self._unpacked = []
            with ThreadPoolExecutor(torch.get_num_threads()) as threads:
                list(threads.map(HalfLinear.pack, layers))
