"""Encoder-decoders, such as BART and T5."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ordo.concepts.generators.network import Context, Network, Tokens
from ordo.training.devices import to_device


class Seq2Seq(Network):
    auto_class = "AutoModelForSeq2SeqLM"

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        self.end = tokeniser.eos_token_id
        # BART's decoder was pretrained to write <s> first, and T5 has no such token.
        self.opening = [model.config.decoder_start_token_id]
        self.opening += [token for token in tokeniser.encode("") if token != self.end]

    def sources(self, texts: Sequence[str]) -> list[list[int]]:
        # With a space before it, the first concept has the same tokens as inside a sentence.
        return self._encode([f" {text}" for text in texts])

    def _read(
        self, sources: Sequence[Tokens], written: torch.Tensor, cached: bool
    ) -> tuple[torch.Tensor, Context]:
        tokens, mask = self._pad(sources)
        context = Context(mask, self.model.get_encoder()(input_ids=tokens, attention_mask=mask)[0])
        opening = to_device(np.array(self.opening), written.device).expand(len(written), -1)
        logits = self._extend(context, torch.cat([opening, written], 1), cached)
        return logits[:, len(self.opening) - 1 :], context

    def _extend(self, context: Context, tokens: torch.Tensor, cached: bool = True) -> torch.Tensor:
        output = self.model(
            encoder_outputs=(context.memory,),
            attention_mask=context.mask,
            decoder_input_ids=tokens,
            cache=context.cache,
            use_cache=cached,
        )
        context.cache = output.cache
        return output.logits
