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

    def _inputs(
        self, tokens: Tensor, mask: Tensor, source_length: int, predicted: int
    ) -> dict[str, Tensor]:
        keys = torch.arange(mask.shape[1], device=mask.device)
        queries = keys[-tokens.shape[1] :]
        visible = mask[:, None, None] & ((keys <= queries[:, None]) | (keys < source_length))
        segments = torch.where(queries < source_length, 0, self.sentence_segment)
        inputs = super()._inputs(tokens, mask, source_length, predicted)
        return inputs | {
            "position_ids": inputs["position_ids"] + self.first_position,
            "attention_mask": torch.where(visible, 0.0, NEVER),
            "token_type_ids": segments.expand_as(tokens),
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
        self, context: Context, tokens: Tensor, mask: Tensor, source_length: int, cached: bool
    ) -> Tensor:
        logits = super()._run(context, tokens, mask, source_length, cached)
        if cached:
            context.cache.crop(-logits.shape[1])  # No later token may see the masks.
        return logits

    def _inputs(
        self, tokens: Tensor, mask: Tensor, source_length: int, predicted: int
    ) -> dict[str, Tensor]:
        """Append a [MASK] to the text for each token that is to be predicted."""
        text = super()._inputs(tokens, mask, source_length, predicted)
        on_the_right = (0, predicted)
        positions = text["position_ids"]
        bias = pad(text["attention_mask"], on_the_right, value=NEVER)
        bias = torch.cat([bias, bias[:, :, -predicted:]], 2)
        bias[..., -predicted:, -predicted:].diagonal(dim1=2, dim2=3).zero_()
        return {
            "input_ids": pad(tokens, on_the_right, value=self.tokeniser.mask_token_id),
            "position_ids": torch.cat([positions, positions[:, -predicted:] + 1], 1),
            "attention_mask": bias,
            "token_type_ids": pad(
                text["token_type_ids"], on_the_right, value=self.sentence_segment
            ),
        }
