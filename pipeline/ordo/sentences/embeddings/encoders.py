"""The initial embedding of each kind of node (STaCK, section 3.1)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ordo.errors import OrdoError
from ordo.sentences.embeddings.node_inputs import NodeTokeniser, Tokens
from ordo.sentences.embeddings.settings import EmbeddingSettings, Pooling
from ordo.sentences.embeddings.stored import Embedding
from ordo.training.devices import autocast
from ordo.training.pretrained import (
    load_config,
    load_model,
    load_tokeniser,
    max_tokens,
    quiet_transformers,
)

_POSITION_TABLE = re.compile("position|relative_attention_bias|rel_embeddings|wpe")
_HALF_MAX = torch.finfo(torch.float16).max

_Encoded = tuple[torch.Tensor, torch.Tensor]
"""A node's vector (width x layers,) and its tokens' states (tokens, width)."""


class NodeEncoder(torch.nn.Module):
    """A pretrained encoder, set up for one kind of node."""

    def __init__(self, folder: Path, settings: EmbeddingSettings) -> None:
        super().__init__()
        self.settings = settings
        self.model = load_encoder(folder, max(settings.layers or [0]))
        tokeniser = load_tokeniser(folder)
        self.padding = tokeniser.pad_token_id or 0
        self.tokenise = NodeTokeniser(tokeniser, settings, max_tokens(tokeniser, self.model.config))
        if settings.node == "global":
            _remove_positions(self.model)
        self.eval()

    def forward(self, inputs: Iterable[Tokens]) -> dict[Tokens, _Encoded]:
        """Encode each distinct input once, in batches that do not depend on the inputs' order."""
        encoded: dict[Tokens, _Encoded] = {}
        for batch in _batches(set(inputs), self.settings.batch_tokens):
            encoded.update(zip(batch, self._encode(batch), strict=True))
        return encoded

    @torch.inference_mode()
    def embed(self, documents: Sequence[Sequence[str]]) -> list[Embedding]:
        inputs = self.tokenise(documents)
        with autocast(self.settings.precision, self.model.device):
            encoded = self(tokens for nodes in inputs for tokens in nodes)
        return [self._gather(nodes, [encoded[tokens] for tokens in nodes]) for nodes in inputs]

    def _encode(self, batch: list[Tokens]) -> Iterator[_Encoded]:
        ids, mask = _pad(batch, self.padding, self.model.device)
        states = self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        layers = self.settings.layers or [-1]
        vectors = torch.cat([pool(states[k], mask, self.settings.pooling) for k in layers], dim=1)
        kept = states[max(layers)][:, : None if self.settings.keep_tokens else 0]
        kept = kept.detach().float().clamp(-_HALF_MAX, _HALF_MAX).half()
        return zip(vectors, (kept[row, : len(each)] for row, each in enumerate(batch)), strict=True)

    def _gather(self, inputs: list[Tokens], encoded: list[_Encoded]) -> Embedding:
        vectors, states = zip(*encoded, strict=True)
        tokens = [token for node in inputs for token in node] if self.settings.keep_tokens else []
        return Embedding(
            torch.stack(vectors).cpu().numpy(),
            torch.cat(states).cpu().numpy(),
            np.arange(len(states), dtype=np.int32).repeat([len(each) for each in states]),
            np.array([self.tokenise.word(token) for token in tokens], np.uint32),
        )


def load_encoder(folder: Path, depth: int = 0) -> Any:
    """A model's first `depth` layers, or with 0 all of them; of an encoder-decoder, the encoder."""
    config = load_config(folder)
    if depth > config.num_hidden_layers:
        raise OrdoError(f"layer {depth} is asked for, but {folder} has {config.num_hidden_layers}")
    config.num_hidden_layers = depth or config.num_hidden_layers
    model = load_model(quiet_transformers().AutoModel, folder, config)
    if config.model_type == "deberta":
        for layer in model.encoder.layer:
            _keep_in_fp32(layer.attention.self)
    return model.get_encoder() if config.is_encoder_decoder else model


def pool(states: torch.Tensor, mask: torch.Tensor, pooling: Pooling) -> torch.Tensor:
    """(texts, tokens, width) -> (texts, width). `mask` is 0 at padding."""
    if pooling == "first":
        return states[:, 0].float()
    return (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _pad(
    rows: Sequence[Sequence[int]], padding: int, device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows as one matrix, and a mask of what in it is not padding."""
    longest = max(map(len, rows))
    matrix = torch.tensor([[*row, *[padding] * (longest - len(row))] for row in rows])
    mask = torch.arange(longest) < torch.tensor([len(row) for row in rows])[:, None]
    return matrix.to(device), mask.long().to(device)


def _keep_in_fp32(attention: Any) -> None:
    """DeBERTa masks its scores with the least fp32 number, which overflows in bf16."""
    forward = attention.forward

    def exact(states: torch.Tensor, *arguments: Any, **options: Any) -> Any:
        with torch.autocast(states.device.type, enabled=False):
            return forward(states.float(), *arguments, **options)

    attention.forward = exact


def _remove_positions(model: torch.nn.Module) -> None:
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Embedding) and _POSITION_TABLE.search(name):
            torch.nn.init.zeros_(module.weight).requires_grad_(False)


def _batches(inputs: set[Tokens], budget: int) -> Iterator[list[Tokens]]:
    """Batches of like length, each of at most `budget` tokens with its padding."""
    batch: list[Tokens] = []
    for tokens in sorted(inputs, key=lambda tokens: (len(tokens), tokens)):
        if batch and (len(batch) + 1) * len(tokens) > budget:
            yield batch
            batch = []
        batch.append(tokens)
    if batch:
        yield batch
