"""DeBERTa's layers in fused kernels, which a GPU launches a third as often as Transformers' own.

They make no difference on a CPU. docs/benchmarks.md has the gain on a GPU.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import layer_norm, scaled_dot_product_attention


def fuse(model: Any) -> None:
    """Replace the model's layer norms and attention with the fused ones, in place."""
    for module in model.modules():
        if hasattr(module, "variance_epsilon"):
            module.forward = partial(_normalise, module)
        elif (
            hasattr(module, "pos_proj")
            and hasattr(module, "pos_q_proj")
            and not module.talking_head
        ):
            module.forward = partial(_attend, module)


def _normalise(layer: Any, states: Tensor) -> Tensor:
    return layer_norm(states, layer.weight.shape, layer.weight, layer.bias, layer.variance_epsilon)


def _attend(
    layer: Any,
    states: Tensor,
    mask: Tensor,
    *_: Any,
    relative_pos: Tensor,
    rel_embeddings: Tensor,
    **__: Any,
) -> tuple[Tensor, None]:
    """Compute disentangled attention (He et al. 2021, equation 4), with positions as a bias."""
    heads = layer.transpose_for_scores
    queries, keys, values = heads(layer.in_proj(states)).chunk(3, dim=-1)
    queries = queries + heads(layer.q_bias[None, None]).to(keys.dtype)
    values = values + heads(layer.v_bias[None, None]).to(keys.dtype)
    scale = (3 * keys.shape[-1]) ** -0.5
    middle = layer.max_relative_positions
    span = min(keys.shape[2], middle)
    table = layer.pos_dropout(rel_embeddings[None, middle - span : middle + span])
    shape = (*keys.shape[:3], keys.shape[2])
    forward = (span + relative_pos).clamp(0, 2 * span - 1).expand(shape)
    backward = (span - relative_pos).clamp(0, 2 * span - 1).expand(shape)
    content_to_position = (queries @ heads(layer.pos_proj(table)).mT).gather(-1, forward)
    position_to_content = (keys @ heads(layer.pos_q_proj(table)).mT).gather(-1, backward).mT
    bias = torch.where(mask.bool(), (content_to_position + position_to_content) * scale, -1e4)
    dropout = layer.dropout.p if layer.training else 0.0
    with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        attended = scaled_dot_product_attention(queries, keys, values, bias, dropout, scale=scale)
    return attended.transpose(1, 2).flatten(2), None
