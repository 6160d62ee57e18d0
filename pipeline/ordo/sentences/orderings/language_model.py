"""A causal language model's opinion of whole texts."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from ordo.sentences.embeddings.encoders import by_tokens, pad
from ordo.sentences.orderers.networks.tuning import batch_tokens
from ordo.training.causal import load_causal
from ordo.training.devices import indices_to_device, processes
from ordo.training.pretrained import max_tokens

_LONGEST = 2048
"""Tokens. Their logits take 400 MB."""


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self.model, self.tokeniser, self.start = load_causal(folder, "eos_token")
        self.model.to(processes().device)
        self.longest = min(max_tokens(self.tokeniser, self.model.config), _LONGEST)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> list[float]:
        """Log probabilities. A text that is too long gets NaN, since cutting favours its start."""
        encoded = self.tokeniser(list(texts), add_special_tokens=False).input_ids if texts else []
        rows = [(self.start, *tokens) for tokens in encoded]
        fitting = sorted(sorted({row for row in rows if len(row) <= self.longest}), key=len)
        found: dict[tuple[int, ...], float] = {}
        for batch in tqdm(list(by_tokens(fitting, batch_tokens())), "reranking", delay=5):
            ids, mask, _ = indices_to_device(pad(batch, self.start), self.model.device)
            logits = self.model(ids[:, :-1], use_cache=False).logits
            losses = cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
            totals = -(losses.view(len(batch), -1) * mask[:, 1:]).sum(1)
            found.update(zip(batch, totals.round(decimals=3).tolist(), strict=True))
        return [found.get(row, math.nan) for row in rows]
