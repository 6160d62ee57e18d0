"""A frozen RoBERTa or XLM-R, without Transformers, whose import is half of a short command's time.

It takes only a folder in the published models' own form. Transformers loads every other.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Self

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import layer_norm, scaled_dot_product_attention

from ordo.errors import loading
from ordo.kernels.linear import frozen_linear

_FILES = {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
_CHANGES = {"added_tokens.json", "special_tokens_map.json", "adapter_config.json"}
_FORM = {"hidden_act": "gelu", "max_position_embeddings": 514, "pad_token_id": 1}
_KINDS = (["RobertaForMaskedLM"], ["XLMRobertaForMaskedLM"])
LONGEST = 512

_TABLES = [f"embeddings.{name}_embeddings" for name in ("word", "position", "token_type")]
_ATTENTION = [f"attention.self.{name}" for name in ("query", "key", "value")]
_LAYER_PARTS = [
    *_ATTENTION,
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
]


class Roberta(nn.Module):
    def __init__(self, folder: Path, config: SimpleNamespace) -> None:
        super().__init__()
        self.config = config
        self.layers = [f"encoder.layer.{number}" for number in range(config.num_hidden_layers)]
        parts = ["embeddings.LayerNorm"]
        parts += [f"{layer}.{part}" for layer in self.layers for part in _LAYER_PARTS]
        names = [f"{table}.weight" for table in _TABLES]
        names += [f"{part}.{kind}" for part in parts for kind in ("weight", "bias")]
        weights = load_file(folder / "model.safetensors")
        for name in names:
            # A buffer's name cannot have a dot.
            self.register_buffer(
                name.replace(".", "/"), weights[f"roberta.{name}"].float(), persistent=False
            )

    @classmethod
    def load(cls, folder: Path, depth: int) -> tuple[Self, Tokenizer] | None:
        """Load the first `depth` layers, or with 0 all. Return None for another kind of folder."""
        if {file.name for file in folder.glob("*")} & (_FILES | _CHANGES) != _FILES:
            return None
        with loading(folder):
            config = json.loads((folder / "config.json").read_bytes())
            tokeniser_config = json.loads((folder / "tokenizer_config.json").read_bytes())
            if (
                tokeniser_config != {"model_max_length": LONGEST}
                or config.get("architectures") not in _KINDS
                or not _FORM.items() <= config.items()
                or any(map(config.get, ("is_decoder", "tokenizer_class", "quantization_config")))
                or depth > config["num_hidden_layers"]
            ):
                return None
            config["num_hidden_layers"] = depth or config["num_hidden_layers"]
            tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
            return cls(folder, SimpleNamespace(**config)), tokeniser

    @property
    def device(self) -> torch.device:
        return next(self.buffers()).device

    def forward(self, ids: Tensor, attention_mask: Tensor, **_: object) -> SimpleNamespace:
        """Map (texts, tokens) to each layer's (texts, tokens, width), as Transformers does."""
        return SimpleNamespace(hidden_states=list(self._states(ids, attention_mask)))

    def _states(self, ids: Tensor, mask: Tensor) -> Iterator[Tensor]:
        words, positions, token_types = map(self._weight, _TABLES)
        # The first two positions are reserved for padding.
        embedded = words[ids] + token_types[0] + positions[2:][: ids.shape[1]]
        states = self._norm("embeddings", embedded)
        yield states
        visible = mask[:, None, None].bool()
        heads = self.config.num_attention_heads
        for layer in self.layers:
            queries, keys, values = (
                self._linear(f"{layer}.{name}", states).unflatten(2, (heads, -1)).transpose(1, 2)
                for name in _ATTENTION
            )
            attended = scaled_dot_product_attention(queries, keys, values, visible)
            attended = attended.transpose(1, 2).flatten(2)
            states = self._add_and_norm(f"{layer}.attention.output", attended, states)
            inner = torch.ops.aten.gelu_(self._linear(f"{layer}.intermediate.dense", states))
            states = self._add_and_norm(f"{layer}.output", inner, states)
            yield states

    def _add_and_norm(self, name: str, update: Tensor, residual: Tensor) -> Tensor:
        return self._norm(name, self._linear(f"{name}.dense", update) + residual)

    def _linear(self, name: str, states: Tensor) -> Tensor:
        return frozen_linear(states, self._weight(name), self._weight(name, "bias"))

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight = self._weight(f"{name}.LayerNorm")
        bias = self._weight(f"{name}.LayerNorm", "bias")
        return layer_norm(states, weight.shape, weight, bias, self.config.layer_norm_eps)

    def _weight(self, name: str, part: str = "weight") -> Tensor:
        return getattr(self, f"{name}.{part}".replace(".", "/"))
