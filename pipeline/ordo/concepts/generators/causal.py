"""Models that read their input and write their sentence in one sequence."""

from collections.abc import Sequence
from typing import Any

import torch

from ordo.concepts.generators.network import Context, Network, Padded


class Causal(Network):
    """A language model that continues its input, and ends with a new line as in Appendix C."""

    lead, padding_side = " ", "left"

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        newline = self.tokens("\n")
        known = len(newline) == 1 and tokeniser.decode(newline) == "\n"
        self.end = newline[0] if known else tokeniser.eos_token_id

    def sources(self, texts: Sequence[str]) -> list[list[int]]:
        return self._encode(texts)

    def _read(
        self, sources: Padded, written: torch.Tensor, cached: bool
    ) -> tuple[torch.Tensor, Context]:
        tokens, mask = self._send(sources)
        context = Context(mask[:, :0])
        real = torch.cat([mask, torch.ones_like(written, dtype=torch.bool)], 1)
        both = torch.cat([tokens, written], 1)
        return self._run(context, both, real, tokens.shape[1], cached), context

    def _extend(self, context: Context, tokens: torch.Tensor) -> torch.Tensor:
        return self._run(context, tokens, torch.ones_like(tokens, dtype=torch.bool), 0, True)

    def _run(
        self, context: Context, tokens: torch.Tensor, real: torch.Tensor, given: int, cached: bool
    ) -> torch.Tensor:
        """Read more tokens, of which the first `given` are the input's."""
        context.mask = torch.cat([context.mask, real], 1)
        scored = tokens.shape[1] - max(given - 1, 0)
        inputs = self._inputs(tokens, context.mask, given, scored)
        output = self.model(**inputs, cache=context.cache, use_cache=cached, logits_to_keep=scored)
        context.cache = output.cache
        return output.logits

    def _inputs(
        self, tokens: torch.Tensor, mask: torch.Tensor, given: int, scored: int
    ) -> dict[str, torch.Tensor]:
        """`mask` covers all that has been read. The last `scored` outputs predict tokens."""
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        return {"input_ids": tokens, "position_ids": positions, "attention_mask": mask}
