"""ALBERT (Lan et al. 2020) reads two sentences as one text, and says how they stand.

It was pretrained to tell two segments from the same two swapped, so a few thousand pairs tune it.
"""

from collections.abc import Sequence
from copy import deepcopy
from enum import IntEnum
from pathlib import Path
from typing import Any, Literal

from torch import Tensor, nn

from ordo.errors import OrdoError
from ordo.kernels.linear import use_onednn_linear
from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.embeddings.encoders import indices_by_tokens, load_encoder, pad
from ordo.sentences.orderers.networks.tuning import batch_tokens
from ordo.training.devices import indices_to_device
from ordo.training.pretrained import load_tokeniser, max_tokens

_LONGEST = 160
"""Tokens in a pair. The longer sentence loses its end."""
_RANK = 16


class Relation(IntEnum):
    """Where the second sentence stands, seen from the first."""

    NEXT = 0
    LATER = 1
    PREVIOUS = 2
    EARLIER = 3
    ELSEWHERE = 4


SWAPPED = [Relation.PREVIOUS, Relation.EARLIER, Relation.NEXT, Relation.LATER, Relation.ELSEWHERE]
"""What each relation becomes when the two sentences change places."""


class PairReader(nn.Module):
    def __init__(self, folder: Path, layers: int | Literal["all"]) -> None:
        super().__init__()
        self.tokeniser = load_tokeniser(folder)
        self.encoder = load_encoder(folder)
        config = self.encoder.config
        if config.model_type != "albert" or config.num_hidden_groups != 1:
            raise OrdoError(f"reread needs an ALBERT as encoders.sentence, and {folder} is none")
        self.longest = min(max_tokens(self.tokeniser, config), _LONGEST)
        use_onednn_linear(self.encoder)
        _adapt_top(self.encoder, config.num_hidden_layers if layers == "all" else layers)
        self.classifier = nn.Linear(config.hidden_size, len(Relation))
        # From zero, so that its first errors don't disturb what ALBERT knows.
        nn.init.zeros_(self.classifier.weight)

    def forward(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """Return (pairs, relations): the log probability of each `Relation`."""
        logits = self.classifier.weight.new_zeros(len(pairs), len(Relation))
        if not pairs:
            return logits
        texts = [(normalise(first), normalise(second)) for first, second in pairs]
        encoded = self.tokeniser(
            texts, truncation=True, max_length=self.longest, return_token_type_ids=True
        )
        for batch in indices_by_tokens(encoded.input_ids, batch_tokens() // 2):
            rows = [encoded.input_ids[pair] for pair in batch]
            ids, mask, _ = pad(rows, self.tokeniser.pad_token_id)
            segments, _, _ = pad([encoded.token_type_ids[pair] for pair in batch], 0)
            inputs = indices_to_device([ids, mask, segments], logits.device)
            logits[batch] = self.classifier(self.encoder(*inputs).pooler_output).float()
        return logits.log_softmax(1)


def _adapt_top(model: Any, layers: int) -> None:
    """Freeze ALBERT, and give its top `layers` a LoRA adapter.

    ALBERT runs one layer many times, so the top layers get a copy of it, with the adapter.
    """
    import peft

    depth = model.config.num_hidden_layers
    [shared] = model.encoder.albert_layer_groups
    if layers > depth:
        raise OrdoError(f"tuning.layers is {layers}, but the encoder has {depth}")
    model.requires_grad_(False)
    if model.config.hidden_act == "gelu_new":  # The same function, in one kernel and not eight.
        for layer in shared.albert_layers:
            layer.activation = nn.GELU(approximate="tanh")
    top = deepcopy(shared)
    if layers:
        linear = [name for name, module in top.named_modules() if isinstance(module, nn.Linear)]
        adapter = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=linear)
        peft.inject_adapter_in_model(adapter, top)
    model.config.num_hidden_groups = depth
    model.encoder.albert_layer_groups = nn.ModuleList([shared] * (depth - layers) + [top] * layers)
