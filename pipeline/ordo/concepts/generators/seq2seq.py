"""Encoder-decoders, such as BART and T5."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ordo.concepts.generators.network import NEVER, Context, Network, Padded
from ordo.training.devices import to_device

_TAKE_ADDITIVE_MASKS = ("bart", "t5")
"""The model types that are given their masks as terms to add to the attention scores.

Given a boolean mask, Transformers waits for the device to see whether it hides anything.
"""


class Seq2Seq(Network):
    auto_class = "AutoModelForSeq2SeqLM"

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        self.end = tokeniser.eos_token_id
        # BART's decoder was pretrained to write <s> first, and T5 has no such token.
        self.opening = [model.config.decoder_start_token_id]
        self.opening += [token for token in tokeniser.encode("") if token != self.end]
        self._additive_masks = model.config.model_type in _TAKE_ADDITIVE_MASKS

    def sources(self, texts: Sequence[str]) -> list[list[int]]:
        # With a space before it, the first concept has the same tokens as inside a sentence.
        return self._encode([f" {text}" for text in texts])

    def _read(self, sources: Padded, written: Tensor, cached: bool) -> tuple[Tensor, Context]:
        tokens, mask = self._to_device(sources)
        context = Context(mask, padded=bool((sources < 0).any()))
        encoder = self.model.get_encoder()
        context.memory = encoder(input_ids=tokens, attention_mask=self._source_mask(context))[0]
        opening = to_device(np.array(self.opening), written.device).expand(len(written), -1)
        logits = self._extend(context, torch.cat([opening, written], 1), cached)
        return logits[:, len(self.opening) - 1 :], context

    def _extend(self, context: Context, tokens: Tensor, cached: bool = True) -> Tensor:
        output = self.model(
            encoder_outputs=(context.memory,),
            attention_mask=self._source_mask(context),
            decoder_input_ids=tokens,
            decoder_attention_mask=self._causal_mask(context, tokens),
            cache=context.cache,
            use_cache=cached,
        )
        context.cache = output.cache
        return output.logits

    def _source_mask(self, context: Context) -> Tensor | None:
        if not self._additive_masks:
            return context.mask
        return torch.where(context.mask, 0.0, NEVER)[:, None, None] if context.padded else None

    def _causal_mask(self, context: Context, tokens: Tensor) -> Tensor | None:
        """Hide from each new token those after it."""
        if not self._additive_masks:
            return None
        past = 0 if context.cache is None else context.cache.get_seq_length()
        new = tokens.shape[1]
        return torch.full((1, 1, new, past + new), NEVER, device=tokens.device).triu_(past + 1)
