"""Encoder-decoders, such as BART and T5."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ordo.concepts.generators.network import NEVER, Context, Network, Padded
from ordo.concepts.generators.trees import TREES
from ordo.training.devices import to_device


class _TreeContext(Context):
    """Its cache is a `Tree`."""

    def _reorder(self, rows: Sequence[int], same_inputs: bool) -> None:
        self.cache.select(rows)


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
        self, sources: Padded, written: torch.Tensor, cached: bool
    ) -> tuple[torch.Tensor, Context]:
        tokens, mask = self._send(sources)
        opening = to_device(np.array(self.opening), written.device).expand(len(written), -1)
        written, encoder = torch.cat([opening, written], 1), self.model.get_encoder()
        if not (tree := TREES.get(self.model.config.model_type)):
            context = Context(mask, encoder(input_ids=tokens, attention_mask=mask)[0])
            return self._extend(context, written, cached)[:, len(self.opening) - 1 :], context
        # Transformers waits for the device to see if a mask hides anything, unless it comes whole.
        bias = torch.where(mask, 0.0, NEVER)[:, None, None] if (sources < 0).any() else None
        memory = encoder(input_ids=tokens, attention_mask=bias)[0]
        if cached:
            cache = tree(self.model, memory, mask)
            *_, states = map(cache.extend, written.unbind(1))
            return cache.logits(states)[:, None], _TreeContext(mask, cache=cache)
        logits = self.model(
            encoder_outputs=(memory,),
            attention_mask=bias,
            decoder_input_ids=written,
            decoder_attention_mask=memory.new_full((1, 1, *written.shape[1:] * 2), NEVER).triu_(1),
            use_cache=False,
        ).logits
        return logits[:, len(self.opening) - 1 :], Context(mask)

    def _extend(self, context: Context, tokens: torch.Tensor, cached: bool = True) -> torch.Tensor:
        if isinstance(context, _TreeContext):
            return context.cache.logits(context.cache.extend(tokens[:, 0]))[:, None]
        output = self.model(
            encoder_outputs=(context.memory,),
            attention_mask=context.mask,
            decoder_input_ids=tokens,
            cache=context.cache,
            use_cache=cached,
        )
        context.cache = output.cache
        return output.logits
