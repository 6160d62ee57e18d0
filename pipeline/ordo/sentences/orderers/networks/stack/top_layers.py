"""An encoder's tuned layers alone, over the token states that its frozen ones left in Parquet."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ordo.errors import OrdoError
from ordo.sentences.embeddings.encoders import load_encoder
from ordo.sentences.embeddings.stored import Embedding
from ordo.sentences.orderers.networks.tuning import batch_tokens, tune_top_layers
from ordo.sentences.orderers.settings import TuningSettings
from ordo.training.devices import indices_to_device, to_device

_KINDS = ("bert", "deberta", "roberta", "xlm-roberta")
"""Encoders whose layers take nothing but states and a mask, and ignore where in a row a text is."""


class TopLayers(nn.Module):
    def __init__(self, folder: Path, tuning: TuningSettings) -> None:
        super().__init__()
        model = load_encoder(folder, tuning.depth or 0)
        self.config, self.pooling = model.config, tuning.pooling
        if (kind := self.config.model_type) not in _KINDS:
            raise OrdoError(
                f"only {', '.join(_KINDS)} can be tuned over stored token states, not {kind}; "
                "set embeddings.sentence to none"
            )
        tune_top_layers(model, tuning.layers)
        self.encoder = model.encoder
        del self.encoder.layer[: -int(tuning.layers)]

    def forward(self, documents: Sequence[Embedding]) -> Tensor:
        """(sentences, width). Several sentences share a row, so that little of it is padding."""
        lengths = np.concatenate([np.bincount(each.token_sentences) for each in documents])
        starts, owners = pack(lengths)
        states = np.zeros((owners.size, self.config.hidden_size), np.float16)
        places = np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
        states[places] = np.concatenate([each.token_states for each in documents])

        device, rows = next(self.parameters()).device, max(batch_tokens() // owners.shape[1], 1)
        firsts, whose = indices_to_device([starts, owners], device)
        packed = to_device(states, device).unflatten(0, owners.shape)
        read = map(self._read, packed.split(rows), whose.split(rows))
        return torch.cat(list(read)).flatten(0, 1).index_select(0, firsts)

    def _read(self, states: Tensor, owners: Tensor) -> Tensor:
        """(rows, tokens, width), with each sentence's vector at its first token."""
        own = owners[:, :, None] == owners[:, None]
        mask = own if self.config.model_type == "deberta" else torch.where(own, 0.0, -torch.inf)
        states = self.encoder(states.float(), attention_mask=mask[:, None])[0]
        if self.pooling == "mean":
            states = own.to(states.dtype) @ states / own.sum(2, keepdim=True)
        return states.float()


def pack(lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Put texts, longest first, in the first row that has room. A row is as long as the longest.

    Returns each text's flat start, and (rows, tokens): the text at each place, or -1.
    """
    width = lengths.max()
    used, starts = np.zeros_like(lengths), np.zeros_like(lengths)
    owners = np.full(len(lengths) * width, -1)
    for text in np.argsort(-lengths, kind="stable"):
        row = np.argmax(used + lengths[text] <= width)
        starts[text] = row * width + used[row]
        owners[starts[text] : starts[text] + lengths[text]] = text
        used[row] += lengths[text]
    return starts, owners.reshape(-1, width)[: np.count_nonzero(used)]
