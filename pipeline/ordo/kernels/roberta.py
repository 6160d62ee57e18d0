"""A frozen RoBERTa or XLM-R, without Transformers, whose import is half of a short command's time.

It takes only a folder in the published models' own form. Transformers loads every other.
"""

import json
from collections.abc import Iterator
from itertools import product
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
_OUTPUTS = map(".".join, product(("attention.output", "output"), ("dense", "LayerNorm")))
_LAYER, _AFFINE = [*_ATTENTION, "intermediate.dense", *_OUTPUTS], ("weight", "bias")


class Roberta(nn.Module):
    def __init__(self, folder: Path, config: SimpleNamespace) -> None:
        super().__init__()
        self.config, stored = config, load_file(folder / "model.safetensors")
        self.layers = [f"encoder.layer.{number}" for number in range(config.num_hidden_layers)]
        parts = ["embeddings.LayerNorm", *map(".".join, product(self.layers, _LAYER))]
        for name in map(".".join, [*product(_TABLES, ["weight"]), *product(parts, _AFFINE)]):
            self.register_buffer(name.replace(".", "/"), stored[f"roberta.{name}"].float(), False)

    @classmethod
    def load(cls, folder: Path, depth: int) -> tuple[Self, Tokenizer] | None:
        """The first `depth` layers, or with 0 all of them. None for a folder of another form."""
        if {file.name for file in folder.glob("*")} & (_FILES | _CHANGES) != _FILES:
            return None
        with loading(folder):
            config = json.loads((folder / "config.json").read_bytes())
            spelling = json.loads((folder / "tokenizer_config.json").read_bytes())
            if (
                spelling != {"model_max_length": LONGEST}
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
        """As Transformers' models: (texts, tokens) -> each layer's (texts, tokens, width)."""
        return SimpleNamespace(hidden_states=list(self._states(ids, attention_mask)))

    def _states(self, ids: Tensor, mask: Tensor) -> Iterator[Tensor]:
        words, positions, kinds = map(self._weight, _TABLES)
        # The first two positions are padding's.
        yield (x := self._norm("embeddings", words[ids] + kinds[0] + positions[2:][: ids.shape[1]]))
        seen, heads = mask[:, None, None].bool(), self.config.num_attention_heads
        for layer in self.layers:
            queries, keys, values = (
                self._linear(f"{layer}.{name}", x).unflatten(2, (heads, -1)).transpose(1, 2)
                for name in _ATTENTION
            )
            heard = scaled_dot_product_attention(queries, keys, values, seen)
            x = self._add(f"{layer}.attention.output", heard.transpose(1, 2).flatten(2), x)
            inner = torch.ops.aten.gelu_(self._linear(f"{layer}.intermediate.dense", x))
            yield (x := self._add(f"{layer}.output", inner, x))

    def _add(self, name: str, news: Tensor, x: Tensor) -> Tensor:
        return self._norm(name, self._linear(f"{name}.dense", news) + x)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return frozen_linear(x, self._weight(name), self._weight(name, "bias"))

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self._weight(f"{name}.LayerNorm", part) for part in _AFFINE)
        return layer_norm(x, weight.shape, weight, bias, self.config.layer_norm_eps)

    def _weight(self, name: str, part: str = "weight") -> Tensor:
        return getattr(self, f"{name}.{part}".replace(".", "/"))
