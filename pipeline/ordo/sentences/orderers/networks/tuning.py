"""Which of a pretrained encoder's layers are trained, and on how many tokens at a time."""

from typing import Any, Literal

from torch import nn

from ordo.errors import OrdoError
from ordo.training.devices import cpu_only


def batch_tokens() -> int:
    """Choose the tokens in a batch: a GPU idles on few, and a CPU is slowed by more padding."""
    return 1024 if cpu_only() else 16_384


def tune_top_layers(model: Any, layers: int | Literal["all"]) -> None:
    """Freeze all of the encoder but its top `layers`."""
    for name, parameter in model.named_parameters():
        # A masked language model ships without its pooler, which nothing here uses.
        if layers != "all" or name.startswith("pooler"):
            parameter.requires_grad_(False)
    if layers in ("all", 0):
        return
    depth = model.config.num_hidden_layers
    stacks = [module for module in model.modules() if isinstance(module, nn.ModuleList)]
    if not stacks or len(stacks[0]) != depth:
        kind = model.config.model_type
        raise OrdoError(f"the layers of {kind} share weights; set tuning.layers to 0 or all")
    if layers > depth:
        raise OrdoError(f"tuning.layers is {layers}, but the encoder has {depth}")
    stacks[0][-layers:].requires_grad_(True)
