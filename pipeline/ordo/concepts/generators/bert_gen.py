"""BERT as a generator, under UniLM's mask: the input sees all of itself, a sentence its past."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from ordo.concepts.generators.causal import Causal
from ordo.concepts.generators.network import NEVER, Context, Tokens
from ordo.errors import OrdoError


class BertGen(Causal):
    """Each token predicts the next, which BERT must first learn to do."""

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        self.end = tokeniser.sep_token_id
        # RoBERTa and its kin number positions from just after their padding token.
        self.first_position = getattr(model.base_model.embeddings, "padding_idx", -1) + 1
        self.sentence_segment = min(model.config.type_vocab_size - 1, 1)

    def text(self, tokens: Tokens) -> str:
        # WordPiece forgets where the spaces were.
        return self.tokeniser.clean_up_tokenization(super().text(tokens)).replace(" - ", "-")

    def _inputs(self, tokens: Tensor, mask: Tensor, given: int, scored: int) -> dict[str, Tensor]:
        keys = torch.arange(mask.shape[1], device=mask.device)
        queries = keys[-tokens.shape[1] :]
        seen = mask[:, None, None] & ((keys <= queries[:, None]) | (keys < given))
        inputs = super()._inputs(tokens, mask, given, scored)
        return inputs | {
            "position_ids": inputs["position_ids"] + self.first_position,
            "attention_mask": torch.where(seen, 0.0, NEVER),
            "token_type_ids": ((queries >= given) * self.sentence_segment).expand_as(tokens),
        }


class MaskedBertGen(BertGen):
    """BERT-Gen as published (Bao et al. 2020): a [MASK] in the next token's place predicts it.

    The masks follow the text. Each sees itself and what the token before it sees, and no other
    token sees it. One pass thus scores a whole sentence.
    """

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__(model, tokeniser)
        if tokeniser.mask_token_id is None:
            raise OrdoError(f"{model.name_or_path} has no mask token; set `kind: bert-gen`")

    def _run(
        self, context: Context, tokens: Tensor, real: Tensor, given: int, cached: bool
    ) -> Tensor:
        logits = super()._run(context, tokens, real, given, cached)
        if cached:
            context.cache.crop(-logits.shape[1])
        return logits

    def _inputs(self, tokens: Tensor, mask: Tensor, given: int, scored: int) -> dict[str, Tensor]:
        text, more = super()._inputs(tokens, mask, given, scored), (0, scored)
        positions, bias = text["position_ids"], pad(text["attention_mask"], more, value=NEVER)
        bias = torch.cat([bias, bias[:, :, -scored:]], 2)
        bias[..., -scored:, -scored:].diagonal(dim1=2, dim2=3).zero_()
        return {
            "input_ids": pad(tokens, more, value=self.tokeniser.mask_token_id),
            "position_ids": torch.cat([positions, positions[:, -scored:] + 1], 1),
            "attention_mask": bias,
            "token_type_ids": pad(text["token_type_ids"], more, value=self.sentence_segment),
        }
