"""DeBERTa's layers in fused kernels. Transformers spells them out, in three times the launches."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import layer_norm, scaled_dot_product_attention


def fuse(model: Any) -> None:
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
    """Disentangled attention (He et al. 2021, equation 4), with the positions' terms as a bias."""
    heads = layer.transpose_for_scores
    queries, keys, values = heads(layer.in_proj(states)).chunk(3, dim=-1)
    queries = queries + heads(layer.q_bias[None, None]).to(keys.dtype)
    values = values + heads(layer.v_bias[None, None]).to(keys.dtype)
    scale, middle = (3 * keys.shape[-1]) ** -0.5, layer.max_relative_positions
    span = min(keys.shape[2], middle)
    table = layer.pos_dropout(rel_embeddings[None, middle - span : middle + span])
    shape = (*keys.shape[:3], keys.shape[2])
    forth, back = (
        (span + x).clamp(0, 2 * span - 1).expand(shape) for x in (relative_pos, -relative_pos)
    )
    content = (queries @ heads(layer.pos_proj(table)).mT).gather(-1, forth)
    position = (keys @ heads(layer.pos_q_proj(table)).mT).gather(-1, back).mT
    bias = torch.where(mask.bool(), (content + position) * scale, -1e4)
    dropout = layer.dropout.p * layer.training
    with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        heard = scaled_dot_product_attention(queries, keys, values, bias, dropout, scale=scale)
    return heard.transpose(1, 2).flatten(2), None
