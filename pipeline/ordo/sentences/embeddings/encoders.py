"""The initial embedding of each kind of node (STaCK, section 3.1)."""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice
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
        self.settings = settings
        depth = max(settings.layers or [0])
        frozen_sentences = not tuned and settings.node == "sentence"
        quick = Roberta.load(folder, depth) if frozen_sentences else None
        self.model: Any
        if quick:
            self.model, tokeniser = quick
            self.padding = self.model.config.pad_token_id
            longest = LONGEST
        else:
            self.model = load_encoder(folder, depth)
            wrapper = load_tokeniser(folder)
            tokeniser = wrapper.backend_tokenizer
            self.padding = wrapper.pad_token_id or 0
            longest = max_tokens(wrapper, self.model.config)
        self.tokenise = NodeTokeniser(tokeniser, settings, longest)
        if settings.node == "global":
            _remove_positions(self.model)
        self.eval()

    def forward(self, inputs: Sequence[Tokens]) -> torch.Tensor:
        """Return the initial node embeddings g (STaCK, section 3.1): (inputs, width x layers)."""
        row_of, vectors, _ = self._encode(inputs)
        rows = np.array([row_of[tokens] for tokens in inputs])
        return vectors[to_device(rows, vectors.device)]

    @torch.inference_mode()
    def embed(
        self, documents: Sequence[Sequence[str]], precision: Precision = "fp32"
    ) -> list[Embedding]:
        """Embed each document's nodes.

        Use fp32 for a document that is to be scored. In bf16, a vector depends on the rest of its
        batch enough to change an order.
        """
        inputs = self.tokenise(documents)
        with autocast(precision, self.model.device):
            row_of, encoded, token_batches = self._encode(chain.from_iterable(inputs))
        vectors = encoded.cpu().numpy()
        rows = [[row_of[tokens] for tokens in nodes] for nodes in inputs]
        if not self.settings.keep_tokens:
            return [Embedding(vectors[document_rows]) for document_rows in rows]
        ends = np.cumsum([len(tokens) for tokens in row_of])
        token_states = np.split(torch.cat(token_batches).cpu().numpy(), ends)
        return [
            Embedding(
                vectors=vectors[document_rows],
                token_states=np.concatenate([token_states[row] for row in document_rows]),
                token_sentences=np.arange(len(nodes), dtype=np.int32).repeat(list(map(len, nodes))),
                token_words=np.fromiter(map(self.tokenise.word, chain(*nodes)), np.uint32),
            )
            for nodes, document_rows in zip(inputs, rows, strict=True)
        ]

    def _encode(
        self, inputs: Iterable[Tokens]
    ) -> tuple[dict[Tokens, int], torch.Tensor, list[torch.Tensor]]:
        """Encode each distinct input once, in batches that do not depend on the inputs' order.

        Return each input's row, the (rows, width) vectors, and with `keep_tokens`, the
        (tokens, width) states of each batch.
        """
        distinct = sorted(sorted(set(inputs)), key=len)
        layers = self.settings.layers or [-1]
        vectors = []
        token_batches = []
        for batch in by_tokens(distinct, self.settings.batch_tokens):
            ids, mask, unpadded = indices_to_device(pad(batch, self.padding), self.model.device)
            states = self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
            pooled = [pool(states[layer], mask, self.settings.pooling) for layer in layers]
            vectors.append(torch.cat(pooled, dim=1))
            if self.settings.keep_tokens:
                token_states = states[max(layers)].flatten(0, 1)[unpadded]
                token_batches.append(token_states.float().clamp(-_HALF_MAX, _HALF_MAX).half())
        row_of = {tokens: row for row, tokens in enumerate(distinct)}
        return row_of, torch.cat(vectors), token_batches


def load_encoder(folder: Path, depth: int = 0) -> Any:
    """Load a model's first `depth` layers, or with 0 all. Of an encoder-decoder, the encoder."""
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
    """Pool (texts, tokens, width) states into (texts, width). `mask` is 0 at padding."""
    if pooling == "first":
        return states[:, 0].float()
    return (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def pad(rows: Sequence[Sequence[int]], padding: int) -> list[NDArray[Any]]:
    """Return the rows as a padded matrix, the mask of its real tokens, and their flat indices."""
    lengths = np.array(list(map(len, rows)))
    mask = np.arange(lengths.max()) < lengths[:, None]
    matrix = np.full(mask.shape, padding)
    matrix[mask] = np.fromiter(chain(*rows), int)
    return [matrix, mask, np.flatnonzero(mask)]


def by_tokens(inputs: Iterable[Item], budget: int) -> Iterator[list[Item]]:
    """Group inputs that are sorted by length into batches of at most `budget` padded tokens."""
    batch: list[Item] = []
    for tokens in inputs:
        if batch and (len(batch) + 1) * len(tokens) > budget:
            yield batch
            batch = []
        batch.append(tokens)
    if batch:
        yield batch


def indices_by_tokens(inputs: Sequence[Sized], budget: int) -> Iterator[list[int]]:
    """Group the indices of inputs, shortest first, into batches as `by_tokens` does."""
    indices = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
    remaining = iter(indices)
    for batch in by_tokens((inputs[index] for index in indices), budget):
        yield list(islice(remaining, len(batch)))


def _remove_positions(model: torch.nn.Module) -> None:
    """Zero the position embeddings, so that the global node cannot see the sentences' order."""
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Embedding) and _POSITION_TABLE.search(name):
            torch.nn.init.zeros_(module.weight).requires_grad_(False)
