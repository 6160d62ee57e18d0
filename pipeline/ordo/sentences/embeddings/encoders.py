"""The initial embedding of each kind of node (STaCK, section 3.1)."""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ordo.errors import OrdoError
from ordo.kernels.deberta import fuse
from ordo.kernels.roberta import LONGEST, Roberta
from ordo.sentences.embeddings.node_inputs import NodeTokeniser, Tokens
from ordo.sentences.embeddings.settings import EmbeddingSettings, Pooling
from ordo.sentences.embeddings.stored import Embedding
from ordo.training.devices import autocast, indices_to_device, to_device
from ordo.training.pretrained import (
    load_config,
    load_model,
    load_tokeniser,
    max_tokens,
    quiet_transformers,
)
from ordo.training.settings import Precision

_POSITION_TABLE = re.compile("position|relative_attention_bias|rel_embeddings|wpe")
_HALF_MAX = torch.finfo(torch.float16).max

Item = TypeVar("Item", bound=Sized)


class NodeEncoder(torch.nn.Module):
    """A pretrained encoder, set up for one kind of node."""

    def __init__(self, folder: Path, settings: EmbeddingSettings, tuned: bool = False) -> None:
        super().__init__()
        self.settings, depth = settings, max(settings.layers or [0])
        self.model: Any
        if not tuned and settings.node == "sentence" and (found := Roberta.load(folder, depth)):
            self.model, tokeniser = found
            self.padding, longest = self.model.config.pad_token_id, LONGEST
        else:
            self.model, wrapped = load_encoder(folder, depth), load_tokeniser(folder)
            self.padding, tokeniser = wrapped.pad_token_id or 0, wrapped.backend_tokenizer
            longest = max_tokens(wrapped, self.model.config)
        self.tokenise = NodeTokeniser(tokeniser, settings, longest)
        if settings.node == "global":
            _remove_positions(self.model)
        self.eval()

    def forward(self, inputs: Sequence[Tokens]) -> torch.Tensor:
        """(inputs, width x layers)"""
        rows, vectors, _ = self._encode(inputs)
        return vectors[to_device(np.array([rows[each] for each in inputs]), vectors.device)]

    @torch.inference_mode()
    def embed(
        self, documents: Sequence[Sequence[str]], precision: Precision = "fp32"
    ) -> list[Embedding]:
        """In bf16, a vector depends on the rest of its batch enough to change an order."""
        inputs = self.tokenise(documents)
        with autocast(precision, self.model.device):
            rows, encoded, kept = self._encode([tokens for nodes in inputs for tokens in nodes])
        vectors = encoded.cpu().numpy()
        if not self.settings.keep_tokens:
            return [Embedding(vectors[[rows[each] for each in nodes]]) for nodes in inputs]
        states = np.split(torch.cat(kept).cpu().numpy(), np.cumsum(list(map(len, rows))))
        return [
            Embedding(
                vectors[[rows[each] for each in nodes]],
                np.concatenate([states[rows[each]] for each in nodes]),
                np.arange(len(nodes), dtype=np.int32).repeat(list(map(len, nodes))),
                np.fromiter(map(self.tokenise.word, chain(*nodes)), np.uint32),
            )
            for nodes in inputs
        ]

    def _encode(
        self, inputs: Iterable[Tokens]
    ) -> tuple[dict[Tokens, int], torch.Tensor, list[torch.Tensor]]:
        """Encode each distinct input once, in batches that do not depend on the inputs' order.

        Returns each one's row, the vectors, and each batch's kept tokens, in that order.
        """
        distinct, layers = sorted(sorted(set(inputs)), key=len), self.settings.layers or [-1]
        vectors, kept = [], []
        for batch in by_tokens(distinct, self.settings.batch_tokens):
            ids, mask, real = indices_to_device(pad(batch, self.padding), self.model.device)
            states = self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
            pooled = [pool(states[layer], mask, self.settings.pooling) for layer in layers]
            vectors.append(torch.cat(pooled, dim=1))
            if self.settings.keep_tokens:
                tokens = states[max(layers)].flatten(0, 1)[real]
                kept.append(tokens.float().clamp(-_HALF_MAX, _HALF_MAX).half())
        rows = {tokens: row for row, tokens in enumerate(distinct)}
        return rows, torch.cat(vectors), kept


def load_encoder(folder: Path, depth: int = 0) -> Any:
    """A model's first `depth` layers, or with 0 all of them; of an encoder-decoder, the encoder."""
    config = load_config(folder)
    if depth > config.num_hidden_layers:
        raise OrdoError(f"layer {depth} is asked for, but {folder} has {config.num_hidden_layers}")
    config.num_hidden_layers = depth or config.num_hidden_layers
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[: config.num_hidden_layers]
    model = load_model(quiet_transformers().AutoModel, folder, config)
    if config.model_type == "deberta":
        fuse(model)
    return model.get_encoder() if config.is_encoder_decoder else model


def pool(states: torch.Tensor, mask: torch.Tensor, pooling: Pooling) -> torch.Tensor:
    """(texts, tokens, width) -> (texts, width). `mask` is 0 at padding."""
    if pooling == "first":
        return states[:, 0].float()
    return (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def pad(rows: Sequence[Sequence[int]], padding: int) -> list[NDArray[Any]]:
    """The rows as one matrix, a mask of what in it is not padding, and those places, flat."""
    lengths = np.array(list(map(len, rows)))
    mask = np.arange(lengths.max()) < lengths[:, None]
    matrix = np.full(mask.shape, padding)
    matrix[mask] = np.fromiter(chain(*rows), int)
    return [matrix, mask, np.flatnonzero(mask)]


def by_tokens(inputs: Iterable[Item], budget: int) -> Iterator[list[Item]]:
    """From inputs sorted by length, batches of at most `budget` tokens with their padding."""
    batch: list[Item] = []
    for tokens in inputs:
        if batch and (len(batch) + 1) * len(tokens) > budget:
            yield batch
            batch = []
        batch.append(tokens)
    if batch:
        yield batch


def _remove_positions(model: torch.nn.Module) -> None:
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Embedding) and _POSITION_TABLE.search(name):
            torch.nn.init.zeros_(module.weight).requires_grad_(False)
