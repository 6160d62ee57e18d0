"""Equation 1, p(y | x), and what each kind of model must supply for it.

x is a *source*: the tokens of the concepts as they are shown. y is a *target*: a sentence's tokens.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch import Tensor

from ordo.artifacts.cards import write_card
from ordo.training.devices import to_device
from ordo.training.pretrained import max_tokens

Tokens = Sequence[int]
Padded = NDArray[np.int64]
"""(rows, tokens), with -1 for padding."""

SHORTLIST = "shortlist.json"
ADAPTER = "adapter.safetensors"
NEVER = -1e9
"""The logit of a token that may not be written."""


class BatchVocabulary(NamedTuple):
    """The tokens that a batch may write, under a shortlist."""

    by_row: NDArray[np.bool_]
    """(rows, vocabulary): true for what each row may write."""
    in_any_row: NDArray[np.int64]


class PaddedBatch(NamedTuple):
    """All that the host must work out for a pass, so that a thread can do so a step ahead."""

    sources: Padded
    targets: Padded
    vocabulary: BatchVocabulary | None


class ShortlistHead(torch.nn.Module):
    """An output layer that scores a part of the vocabulary. BART's whole one is 40% of a step."""

    def __init__(self, layer: torch.nn.Linear, tokens: Collection[int]):
        super().__init__()
        self.weight = layer.weight
        self.bias = layer.bias
        self.tokens = sorted(tokens)
        self._is_listed = np.zeros(len(layer.weight), bool)
        self._is_listed[self.tokens] = True
        self._scored = torch.tensor(self.tokens)

    def vocabulary(self, extra_tokens: Sequence[Collection[int]]) -> BatchVocabulary:
        """Return the shortlist together with each row's extra tokens."""
        by_row = np.tile(self._is_listed, (len(extra_tokens), 1))
        for row, tokens in enumerate(extra_tokens):
            by_row[row, list(tokens)] = True
        return BatchVocabulary(by_row, np.flatnonzero(by_row.any(0)))

    def use(self, vocabulary: BatchVocabulary) -> Tensor:
        """Score this vocabulary from now on. Return its `by_row` on the device."""
        by_row = to_device(vocabulary.by_row, self.weight.device)
        self._scored = to_device(vocabulary.in_any_row, self.weight.device)
        return by_row

    def forward(self, states: Tensor) -> Tensor:
        bias = None if self.bias is None else self.bias[self._scored]
        scored_logits = torch.nn.functional.linear(states, self.weight[self._scored], bias)
        logits = scored_logits.new_full((*states.shape[:-1], len(self.weight)), NEVER)
        logits[..., self._scored] = scored_logits
        return logits


@dataclass
class Context:
    """What a network has read so far, with a row for each sentence that it is writing."""

    mask: Tensor
    """(rows, tokens): false at padding."""
    padded: bool = True
    """Whether the mask may hide anything. The host knows this without asking the device."""
    memory: Tensor | None = None
    """(rows, tokens, width): an encoder's states."""
    allowed: Tensor | None = None
    """(rows, vocabulary): true for what each row may write, under a shortlist."""
    cache: Any = None
    """Transformers' cache of keys and values."""
    inputs: list[int] = field(default_factory=list)
    """The index of the source that each row writes for."""

    def select(self, rows: Sequence[int]) -> None:
        """Keep these rows, in this order. A row may come more than once."""
        index = to_device(np.array(rows), self.mask.device)
        inputs = [self.inputs[row] for row in rows]
        same_inputs = inputs == self.inputs
        self.inputs = inputs
        if self.allowed is not None and not same_inputs:
            self.allowed = self.allowed[index]
        if self.memory is not None and same_inputs:
            # What was read of the sources is most of the cache, and is already in these rows.
            self.cache.self_attention_cache.reorder_cache(index)
            return
        self.mask = self.mask[index]
        self.memory = None if self.memory is None else self.memory[index]
        self.cache.reorder_cache(index)


class Network(torch.nn.Module, ABC):
    """A model and its tokeniser, which score a sentence whole or a token at a time."""

    auto_class = "AutoModelForCausalLM"
    """The class of Transformers that loads the model."""
    end: int
    """The token that ends a sentence."""
    lead = ""
    """The text that comes before a sentence's first word."""
    padding_side = "right"
    """The side on which sources are padded."""

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__()
        self.model = model
        self.tokeniser = tokeniser
        self.longest = max_tokens(tokeniser, model.config) // 2
        """The most tokens in a source, and in a target."""

    @abstractmethod
    def sources(self, texts: Sequence[str]) -> list[list[int]]:
        """Tokenise the model's inputs."""

    @abstractmethod
    def _read(self, sources: Padded, written: Tensor, cached: bool) -> tuple[Tensor, Context]:
        """Read the sources and (rows, n) tokens of their targets. If `cached`, n is 0.

        Return (rows, n + 1, vocabulary) logits: for each of those tokens, and for the next.
        """

    @abstractmethod
    def _extend(self, context: Context, tokens: Tensor) -> Tensor:
        """Read (rows, 1) more tokens, and return (rows, 1, vocabulary) logits for the next."""

    def tokens(self, text: str) -> list[int]:
        return self.tokeniser.encode(text, add_special_tokens=False)

    def targets(self, sentences: Sequence[str]) -> list[list[int]]:
        rows = self._encode([self.lead + sentence for sentence in sentences], special=False)
        return [[*row, self.end] for row in rows]

    def text(self, tokens: Tokens) -> str:
        without_end = [token for token in tokens if token != self.end]
        return " ".join(self.tokeniser.decode(without_end, skip_special_tokens=True).split())

    def batch(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> PaddedBatch:
        vocabulary = self._vocabulary(sources, targets)
        return PaddedBatch(_padded(sources, self.padding_side), _padded(targets), vocabulary)

    def score(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> Tensor:
        """Return the (rows,) log p(y | x) of equation 1, for each source x and its target y."""
        return self(self.batch(sources, targets))

    def forward(self, batch: PaddedBatch) -> Tensor:
        """Return the (rows,) log p(y | x) of equation 1: the sum of log p(y_i | y_<i, x) over i."""
        allowed = self._use_vocabulary(batch.vocabulary)
        targets, mask = self._to_device(batch.targets)
        logits, _ = self._read(batch.sources, targets[:, :-1], cached=False)
        terms = _log_softmax(logits, allowed).gather(2, targets[..., None])[..., 0]
        return terms.masked_fill(~mask, 0).sum(1)

    def start(
        self, sources: Sequence[Tokens], extra_tokens: Sequence[Collection[int]]
    ) -> tuple[Tensor, Context]:
        """Return equation 1's first term, log p(y_1 | x), as (rows, vocabulary), and a context.

        Each row may write its `extra_tokens`, even if a shortlist lacks them.
        """
        allowed = self._use_vocabulary(self._vocabulary(sources, extra_tokens))
        nothing = torch.zeros((len(sources), 0), dtype=torch.long, device=self.model.device)
        logits, context = self._read(_padded(sources, self.padding_side), nothing, cached=True)
        context.allowed = allowed
        context.inputs = list(range(len(sources)))
        return _log_softmax(logits, allowed)[:, -1], context

    def step(self, context: Context, rows: Sequence[int], tokens: Tensor) -> Tensor:
        """Go on from each of `rows` with one of the (rows,) `tokens`.

        Return equation 1's next term, log p(y_i | y_<i, x), as (rows, vocabulary).
        """
        context.select(rows)
        return _log_softmax(self._extend(context, tokens[:, None]), context.allowed)[:, -1]

    def restrict(self, tokens: Collection[int]) -> None:
        """Score only a shortlist of tokens from now on, besides each row's own."""
        self.model.set_output_embeddings(ShortlistHead(self.model.get_output_embeddings(), tokens))

    @property
    def shortlist(self) -> ShortlistHead | None:
        layer = self.model.get_output_embeddings()
        return layer if isinstance(layer, ShortlistHead) else None

    def save(self, folder: Path) -> None:
        """Write the adapter, in half precision and with no path or code, or else the model."""
        if hasattr(self.model, "peft_config"):
            from peft import get_peft_model_state_dict

            weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
            halves = {name: weight.half().cpu() for name, weight in weights.items()}
            save_file(halves, folder / ADAPTER)
        else:
            self.model.save_pretrained(folder)
            self.tokeniser.save_pretrained(folder)
        if self.shortlist:
            write_card(folder / SHORTLIST, tokens=self.shortlist.tokens)

    def _encode(self, texts: Sequence[str], special: bool = True) -> list[list[int]]:
        """Tokenise all the texts in one call, since a call costs more than a text."""
        if not texts:
            return []
        options = {"return_attention_mask": False, "return_token_type_ids": False}
        return self.tokeniser(texts, add_special_tokens=special, **options).input_ids

    def _vocabulary(
        self, sources: Sequence[Tokens], extra_tokens: Sequence[Collection[int]]
    ) -> BatchVocabulary | None:
        if not self.shortlist:
            return None
        rows = zip(sources, extra_tokens, strict=True)
        return self.shortlist.vocabulary([{*source, *extra} for source, extra in rows])

    def _use_vocabulary(self, vocabulary: BatchVocabulary | None) -> Tensor | None:
        return self.shortlist.use(vocabulary) if self.shortlist and vocabulary else None

    def _to_device(self, rows: Padded) -> tuple[Tensor, Tensor]:
        """Return the tokens on the device, and a mask that is false at padding."""
        padded = to_device(rows, self.model.device)
        mask = padded >= 0
        return padded.where(mask, self.end), mask


def _padded(rows: Sequence[Tokens], side: str = "right") -> Padded:
    width = max(map(len, rows))
    padded = np.full((len(rows), width), -1, np.int64)
    for index, row in enumerate(rows):
        start = 0 if side == "right" else width - len(row)
        padded[index, start : start + len(row)] = row
    return padded


def _log_softmax(logits: Tensor, allowed: Tensor | None) -> Tensor:
    if allowed is not None:
        logits = logits.masked_fill(~allowed[:, None], NEVER)
    return logits.float().log_softmax(-1)
