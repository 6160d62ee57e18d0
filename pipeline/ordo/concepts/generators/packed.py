"""Linear layers for writing on an x86 CPU, with their weights rounded to fp16 and packed.

A step of a search multiplies a few rows by every weight, so reading the weights is most of it.
The states stay in fp32. Rounding them too, as int8 kernels need, would turn the last bit's noise
of a batch into different sentences.
"""

import math
import platform
from collections.abc import Callable, Iterable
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


class Packer:
    """Rounds models' weights at once, and packs them when a second concept set comes.

    Packing takes longer than it saves on one set. The models can no longer be trained or saved.
    """

    def __init__(self, models: Iterable[torch.nn.Module]) -> None:
        self._models, self._sets = torch.nn.ModuleList(models), 0
        _replace_layers(self._models, _rounded)

    def expect(self, sets: int) -> None:
        """Get ready to write for so many more sets."""
        if self._sets <= 1 < self._sets + sets:
            _replace_layers(self._models, _packed)
        self._sets += sets


def _rounded(layer: torch.nn.Module) -> torch.nn.Module:
    if type(layer) is torch.nn.Linear:
        # A new tensor, since an embedding may share the old one.
        layer.weight = torch.nn.Parameter(layer.weight.detach().half().float(), False)
    return _Gelu() if type(layer).__name__ == "NewGELUActivation" else layer


def _packed(layer: torch.nn.Module) -> torch.nn.Module:
    return PackedLinear(layer) if type(layer) is torch.nn.Linear else layer


def _replace_layers(
    model: torch.nn.Module, replacement: Callable[[torch.nn.Module], torch.nn.Module]
) -> None:
    def replace(name: str) -> None:
        model.set_submodule(name, replacement(model.get_submodule(name)))

    leaves = [name for name, layer in model.named_modules() if not list(layer.children())]
    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        list(threads.map(replace, leaves))
