"""Models that read their input and write their sentence in one sequence."""

from collections.abc import Sequence
from typing import Any

import torch

from ordo.concepts.generators.network import Context, Network, Tokens
from ordo.concepts.generators.shortlist import NEVER


class Causal(Network):
    """A language model that continues its input, and ends with a new line as in Appendix C."""

    lead = " "
    first_position = 0

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        newline = self.tokens("\n")
        known = len(newline) == 1 and tokeniser.decode(newline) == "\n"
        self.end = newline[0] if known else tokeniser.eos_token_id

    def source(self, text: str) -> list[int]:
        return self.tokeniser.encode(text)

    def _read(
        self, sources: Sequence[Tokens], written: torch.Tensor, cached: bool
    ) -> tuple[torch.Tensor, Context]:
        tokens, mask = self._pad(sources, "left")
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
        count = tokens.shape[1]
        output = self.model(
            input_ids=tokens,
            position_ids=(context.mask.cumsum(1) - 1).clamp(min=0)[:, -count:]
            + self.first_position,
            cache=context.cache,
            use_cache=cached,
            logits_to_keep=count - max(given - 1, 0),
            **self._attention(context.mask, count, given),
        )
        context.cache = output.cache
        return output.logits

    def _attention(self, mask: torch.Tensor, count: int, given: int) -> dict[str, torch.Tensor]:
        return {"attention_mask": mask}


class BertGen(Causal):
    """BERT under UniLM's mask: the input sees all of itself, and the sentence only its past."""

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        self.end = tokeniser.sep_token_id
        # RoBERTa and its kin number positions from just after their padding token.
        self.first_position = getattr(model.base_model.embeddings, "padding_idx", -1) + 1

    def text(self, tokens: Tokens) -> str:
        # WordPiece forgets where the spaces were.
        return self.tokeniser.clean_up_tokenization(super().text(tokens)).replace(" - ", "-")

    def _attention(self, mask: torch.Tensor, count: int, given: int) -> dict[str, torch.Tensor]:
        keys = torch.arange(mask.shape[1], device=mask.device)
        queries = keys[-count:]
        seen = mask[:, None, None] & ((keys <= queries[:, None]) | (keys < given))
        segments = (queries >= given).long().clamp(max=self.model.config.type_vocab_size - 1)
        return {
            "attention_mask": torch.zeros_like(seen, dtype=torch.float).masked_fill(~seen, NEVER),
            "token_type_ids": segments.expand(len(mask), -1),
        }
