"""Models that read their input and write their sentence in one sequence."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ordo.concepts.generators.network import Context, Network, Padded


class Causal(Network):
    """A language model that continues its input, and ends with a new line as in Appendix C."""

    lead = " "
    padding_side = "left"

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        newline = self.tokens("\n")
        has_newline = len(newline) == 1 and tokeniser.decode(newline) == "\n"
        self.end = newline[0] if has_newline else tokeniser.eos_token_id

    def sources(self, texts: Sequence[str]) -> list[list[int]]:
        return self._encode(texts)

    def _read(self, sources: Padded, written: Tensor, cached: bool) -> tuple[Tensor, Context]:
        source_tokens, source_mask = self._to_device(sources)
        tokens = torch.cat([source_tokens, written], 1)
        mask = torch.cat([source_mask, torch.ones_like(written, dtype=torch.bool)], 1)
        context = Context(mask[:, :0])
        return self._run(context, tokens, mask, source_tokens.shape[1], cached), context

    def _extend(self, context: Context, tokens: Tensor) -> Tensor:
        mask = torch.ones_like(tokens, dtype=torch.bool)
        return self._run(context, tokens, mask, source_length=0, cached=True)

    def _run(
        self, context: Context, tokens: Tensor, mask: Tensor, source_length: int, cached: bool
    ) -> Tensor:
        """Read more tokens, of which the first `source_length` are the source's.

        Return the logits at the source's last token, if it is among them, and at all after it.
        """
        context.mask = torch.cat([context.mask, mask], 1)
        predicted = tokens.shape[1] - max(source_length - 1, 0)
        inputs = self._inputs(tokens, context.mask, source_length, predicted)
        output = self.model(
            **inputs, cache=context.cache, use_cache=cached, logits_to_keep=predicted
        )
        context.cache = output.cache
        return output.logits

    def _inputs(
        self, tokens: Tensor, mask: Tensor, source_length: int, predicted: int
    ) -> dict[str, Tensor]:
        """Return the model's arguments. `mask` covers the cached tokens as well as the new ones."""
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        return {"input_ids": tokens, "position_ids": positions, "attention_mask": mask}
