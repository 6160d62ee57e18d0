"""T5's and BART's decoders, a token at a time, reading all of an input's beams as one tree.

Transformers keeps an input's keys and values once for each beam, and copies every beam's cache at
each step. Here the beams share the input's, and a token's stay where they were first put: a mask
tells each beam which tokens are its own. The layers are the model's.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad, rms_norm, scaled_dot_product_attention

from ordo.concepts.generators.network import NEVER
from ordo.training.devices import indices_to_device

_Projections = Sequence[torch.nn.Module]
"""An attention's layers for its queries, keys, values and output."""

_STEPS = 16
"""Room is made for this many at a time."""


class Tree(ABC):
    """A *row* is a live beam. Attention sees the rows in a grid, with a line for each input."""

    scale: float | None = None

    def __init__(self, model: Any, memory: Tensor, mask: Tensor):
        """`memory` is (inputs, tokens, width): the encoder's states. `mask` is false at padding."""
        self.model, self.decoder = model, model.get_decoder()
        self.heads, self.attentions = self._layers()
        read = [layer(memory) for _, (_, *pair, _) in self.attentions for layer in pair]
        self.read = torch.stack([self._heads(each, len(memory)) for each in read])
        """(2 * layers, inputs, heads, tokens, width of a head): keys and values, in turn."""
        self.written = self.read[:, :, :, :0]
        """The same for the *nodes*: what each step put in each cell of an input's line."""
        self.padding = torch.where(mask, 0.0, NEVER)[:, None, None].to(self.read.dtype)
        self.seen = mask[:, None, :0]
        """(inputs, cells, nodes): the nodes on the way to each cell."""
        self.depths = torch.zeros(0, dtype=torch.long, device=mask.device)
        self.depth, self.cells = 0, np.arange(len(memory))
        self.regrid: list[Tensor] = []
        """Unless the rows are the grid: the row for each cell, and the cell of each row."""

    def select(self, rows: Sequence[int]) -> None:
        """Go on from these rows, which have each input's together."""
        parents, device = self.cells[rows], self.seen.device
        old = parents // self.seen.shape[1]
        live, firsts, owners = np.unique(old, return_index=True, return_inverse=True)
        places = np.arange(len(rows)) - firsts[owners]
        inputs, width = len(live), places.max() + 1
        self.cells = self._close_gaps(live)[owners] * width + places
        filled = np.zeros(inputs * width, int)
        filled[self.cells] = np.arange(len(rows))
        origins, *regrid = indices_to_device([parents[filled], filled, self.cells], device)
        self.seen = self.seen.flatten(0, 1)[origins].unflatten(0, (inputs, width))
        self.regrid = [] if np.array_equal(filled, np.arange(len(rows))) else regrid

    def _close_gaps(self, live: NDArray[np.int64]) -> NDArray[np.int64]:
        """Move the last inputs into the lines of those that are done. Returns each one's line."""
        count, lines = len(live), live.copy()
        lines[live >= count] = gaps = np.setdiff1d(np.arange(count), live)
        if len(gaps):
            to, source = indices_to_device([gaps, live[live >= count]], self.seen.device)
            used = self.written[..., : len(self.depths), :]
            for each in (self.read, used, self.padding[None]):
                each[:, to] = each[:, source]
        self.read, self.written = self.read[:, :count], self.written[:, :count]
        self.padding = self.padding[:count]
        return lines

    def extend(self, tokens: Tensor) -> Tensor:
        """(rows,) tokens -> (rows, width): the last layer's states."""
        (inputs, width, nodes), device = self.seen.shape, tokens.device
        own = torch.eye(width, dtype=torch.bool, device=device).expand(inputs, -1, -1)
        self.seen = torch.cat([self.seen, own], 2)
        self.depths = pad(self.depths, (0, width), value=self.depth)
        if nodes + width > self.written.shape[3]:
            *outer, _, inner = self.written.shape
            larger = self.written.new_empty((*outer, nodes + _STEPS * width, inner))
            larger[..., :nodes, :] = self.written[..., :nodes, :]
            self.written = larger
        self._hidden = torch.where(self.seen[:, None], self._bias(), NEVER).to(self.read.dtype)
        self._so_far = self.written[..., : nodes + width, :].unbind()
        self._newest = self.written[..., nodes : nodes + width, :].unbind()
        self._read = self.read.unbind()
        states = self._decode(tokens)
        self.depth += 1
        return states

    @abstractmethod
    def logits(self, states: Tensor) -> Tensor:
        """(rows, vocabulary), for the next token."""

    def _attend_to_own(self, layer: int, states: Tensor) -> Tensor:
        (query, key, value, output), pair = self.attentions[layer][0], _pair(layer)
        queries, *found = self._as_grid(states, query, key, value)
        for place, new in zip(self._newest[pair], found, strict=True):
            place.copy_(new)
        return output(self._attend(queries, self._so_far[pair], self._hidden))

    def _attend_to_input(self, layer: int, states: Tensor) -> Tensor:
        query, _, _, output = self.attentions[layer][1]
        [queries] = self._as_grid(states, query)
        return output(self._attend(queries, self._read[_pair(layer)], self.padding))

    def _as_grid(self, states: Tensor, *layers: torch.nn.Module) -> list[Tensor]:
        found = [layer(states) for layer in layers]
        if self.regrid:
            found = [each.index_select(0, self.regrid[0]) for each in found]
        return [self._heads(each, len(self.seen)) for each in found]

    def _heads(self, states: Tensor, inputs: int) -> Tensor:
        return states.view(inputs, -1, self.heads, states.shape[-1] // self.heads).transpose(1, 2)

    def _attend(self, queries: Tensor, pair: Sequence[Tensor], bias: Tensor) -> Tensor:
        found = scaled_dot_product_attention(queries, *pair, bias, scale=self.scale)
        found = found.transpose(1, 2).reshape(-1, self.heads * queries.shape[-1])
        return found.index_select(0, self.regrid[1]) if self.regrid else found

    def _bias(self) -> Tensor | float:
        """What is added to a head's score of each node."""
        return 0.0

    @abstractmethod
    def _layers(self) -> tuple[int, list[tuple[_Projections, _Projections]]]:
        """The number of heads, and each layer's attention to its own tokens and to the input."""

    @abstractmethod
    def _decode(self, tokens: Tensor) -> Tensor: ...


def _pair(layer: int) -> slice:
    return slice(2 * layer, 2 * layer + 2)


class T5Tree(Tree):
    scale = 1.0

    def _layers(self) -> tuple[int, list[tuple[_Projections, _Projections]]]:
        pairs = [(x.layer[0].SelfAttention, x.layer[1].EncDecAttention) for x in self.decoder.block]
        return pairs[0][0].n_heads, [((x.q, x.k, x.v, x.o), (y.q, y.k, y.v, y.o)) for x, y in pairs]

    def _bias(self) -> Tensor:
        attention, length = self.decoder.block[0].layer[0].SelfAttention, self.depth + 1
        return attention.compute_bias(length, length)[:, :, -1:, self.depths]

    def _decode(self, tokens: Tensor) -> Tensor:
        def normed(norm: Any) -> Tensor:
            return rms_norm(states, norm.weight.shape, norm.weight, norm.variance_epsilon)

        states = self.decoder.embed_tokens(tokens)
        for layer, block in enumerate(self.decoder.block):
            own, cross, dense = block.layer
            states += self._attend_to_own(layer, normed(own.layer_norm))
            states += self._attend_to_input(layer, normed(cross.layer_norm))
            states += dense.DenseReluDense(normed(dense.layer_norm))
        return normed(self.decoder.final_layer_norm)

    def logits(self, states: Tensor) -> Tensor:
        if self.model.config.scale_decoder_outputs:
            states = states * self.model.model_dim**-0.5
        return self.model.lm_head(states)


class BartTree(Tree):
    def _layers(self) -> tuple[int, list[tuple[_Projections, _Projections]]]:
        def parts(x: Any) -> _Projections:
            return x.q_proj, x.k_proj, x.v_proj, x.out_proj

        found = [(parts(x.self_attn), parts(x.encoder_attn)) for x in self.decoder.layers]
        return self.model.config.decoder_attention_heads, found

    def _decode(self, tokens: Tensor) -> Tensor:
        positions = self.decoder.embed_positions
        states = self.decoder.embed_tokens(tokens) + positions.weight[positions.offset + self.depth]
        states = self.decoder.layernorm_embedding(states)
        for layer, x in enumerate(self.decoder.layers):
            states = x.self_attn_layer_norm(states + self._attend_to_own(layer, states))
            states = x.encoder_attn_layer_norm(states + self._attend_to_input(layer, states))
            states = x.final_layer_norm(states + x.fc2(x.activation_fn(x.fc1(states))))
        return states

    def logits(self, states: Tensor) -> Tensor:
        return self.model.lm_head(states).add_(self.model.final_logits_bias)


TREES: dict[str, type[Tree]] = {"t5": T5Tree, "bart": BartTree}
"""By `model_type`. Any other model steps through Transformers."""
