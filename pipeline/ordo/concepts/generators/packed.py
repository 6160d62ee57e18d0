"""Linear layers for writing on an x86 CPU, with their weights rounded to fp16 and packed.

A step of a search multiplies a few rows by every weight, so reading the weights is most of it.
The states stay in fp32. Rounding them too, as int8 kernels need, would turn the last bit's noise
of a batch into different sentences.
"""

import math
import platform
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor


class PackedLinear(torch.nn.Module):
    weight = None  # T5 looks here for a type to cast to.

    def __init__(self, layer: torch.nn.Linear):
        super().__init__()
        bias = None if layer.bias is None else layer.bias.detach()
        self.packed = torch.ops.quantized.linear_prepack_fp16(layer.weight.detach(), bias)

    def forward(self, states: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(states.float(), self.packed)


class _Gelu(torch.nn.Module):
    """The tanh form of GELU, by way of a sigmoid, which takes a CPU a third of the time."""

    def forward(self, states: Tensor) -> Tensor:
        slope = math.sqrt(8 / math.pi)
        return (
            states.square().mul_(0.044715 * slope).add_(slope).mul_(states).sigmoid_().mul_(states)
        )


def can_pack(device: torch.device) -> bool:
    """Packing needs FBGEMM's x86 kernels. torch may name its engine `x86` on ARM too."""
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and on_x86 and torch.backends.quantized.engine in ("x86", "fbgemm")


def pack(model: torch.nn.Module) -> None:
    """Change `model` in place. It can no longer be trained, moved or saved."""

    def replace(name: str) -> None:
        layer = model.get_submodule(name)
        if type(layer) is torch.nn.Linear:
            model.set_submodule(name, PackedLinear(layer))
        elif type(layer).__name__ == "NewGELUActivation":
            model.set_submodule(name, _Gelu())

    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        list(threads.map(replace, [name for name, _ in model.named_modules()]))
