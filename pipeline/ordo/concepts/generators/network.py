"""Equation 1, p(y | x), and what each kind of model must supply for it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file

from ordo.artifacts.cards import write_card
from ordo.training.devices import to_device
from ordo.training.pretrained import max_tokens

Tokens = Sequence[int]
Padded = NDArray[np.int64]
"""(rows, tokens), with -1 for padding."""

SHORTLIST, ADAPTER = "shortlist.json", "adapter.safetensors"
NEVER = -1e9
"""The logit of a token that may not be written."""


class Admitted(NamedTuple):
    allowed: NDArray[np.bool_]
    """(rows, vocabulary): what each may write."""
    scored: NDArray[np.int64]
    """What any may."""


class Batch(NamedTuple):
    """All that the host must work out for a pass, so that a thread can do so a step ahead."""

    sources: Padded
    targets: Padded
    admitted: Admitted | None


class Shortlist(torch.nn.Module):
    """An output layer that scores a part of the vocabulary. BART's whole one is 40% of a step."""

    def __init__(self, layer: torch.nn.Linear, tokens: Collection[int]):
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.tokens = sorted(tokens)
        self._listed = np.zeros(len(layer.weight), bool)
        self._listed[self.tokens] = True
        self._scored = torch.tensor(self.tokens)

    def admitting(self, extras: Sequence[Collection[int]]) -> Admitted:
        """The list, with each row's extra tokens."""
        allowed = np.tile(self._listed, (len(extras), 1))
        for row, tokens in enumerate(extras):
            allowed[row, list(tokens)] = True
        return Admitted(allowed, np.flatnonzero(allowed.any(0)))

    def admit(self, admitted: Admitted) -> torch.Tensor:
        """Score these from now on. Returns `allowed`, on the device."""
        allowed, self._scored = (to_device(each, self.weight.device) for each in admitted)
        return allowed

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        bias = None if self.bias is None else self.bias[self._scored]
        some = torch.nn.functional.linear(states, self.weight[self._scored], bias)
        logits = some.new_full((*states.shape[:-1], len(self.weight)), NEVER)
        logits[..., self._scored] = some
        return logits


@dataclass
class Context:
    """What a network has read so far, a row for each sentence that it is writing."""

    mask: torch.Tensor
    """(rows, tokens): false at padding."""
    memory: torch.Tensor | None = None
    """(rows, tokens, width): an encoder's states."""
    allowed: torch.Tensor | None = None
    cache: Any = None
    inputs: list[int] = field(default_factory=list)
    """Which input each row writes for."""

    def select(self, rows: Sequence[int]) -> None:
        before, self.inputs = self.inputs, [self.inputs[row] for row in rows]
        if self.allowed is not None and before != self.inputs:
            self.allowed = self.allowed[to_device(np.array(rows), self.mask.device)]
        self._reorder(rows, before == self.inputs)

    def _reorder(self, rows: Sequence[int], same_inputs: bool) -> None:
        index = to_device(np.array(rows), self.mask.device)
        if self.memory is not None and same_inputs:
            # What was read of the inputs is most of the cache, and is already in these rows.
            self.cache.self_attention_cache.reorder_cache(index)
            return
        self.mask = self.mask[index]
        self.memory = None if self.memory is None else self.memory[index]
        self.cache.reorder_cache(index)


class Network(torch.nn.Module, ABC):
    auto_class = "AutoModelForCausalLM"
    end: int
    """The token that ends a sentence."""
    lead = ""
    """What comes before a sentence's first word."""
    padding_side = "right"
    """Of an input."""

    def __init__(self, model: Any, tokeniser: Any):
        super().__init__()
        self.model, self.tokeniser = model, tokeniser
        self.longest = max_tokens(tokeniser, model.config) // 2
        """Tokens in an input, and in a sentence."""

    @abstractmethod
    def sources(self, texts: Sequence[str]) -> list[list[int]]: ...

    @abstractmethod
    def _read(
        self, sources: Padded, written: torch.Tensor, cached: bool
    ) -> tuple[torch.Tensor, Context]:
        """(rows, n) tokens -> (rows, n + 1, vocabulary) logits: for each, and for the next.

        If `cached`, n is 0.
        """

    @abstractmethod
    def _extend(self, context: Context, tokens: torch.Tensor) -> torch.Tensor:
        """(rows, 1) tokens -> (rows, 1, vocabulary) logits for the next."""

    def tokens(self, text: str) -> list[int]:
        return self.tokeniser.encode(text, add_special_tokens=False)

    def targets(self, sentences: Sequence[str]) -> list[list[int]]:
        rows = self._encode([self.lead + each for each in sentences], special=False)
        return [[*row, self.end] for row in rows]

    def text(self, tokens: Tokens) -> str:
        kept = [token for token in tokens if token != self.end]
        return " ".join(self.tokeniser.decode(kept, skip_special_tokens=True).split())

    def batch(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> Batch:
        admitted = self._admitting(sources, targets)
        return Batch(_padded(sources, self.padding_side), _padded(targets), admitted)

    def score(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> torch.Tensor:
        return self(self.batch(sources, targets))

    def forward(self, batch: Batch) -> torch.Tensor:
        """(rows,): log p(y | x), the sum over i of log p(y_i | y_<i, x)."""
        allowed = self._admit(batch.admitted)
        written, real = self._send(batch.targets)
        logits, _ = self._read(batch.sources, written[:, :-1], cached=False)
        terms = _log_softmax(logits, allowed).gather(2, written[..., None])[..., 0]
        return terms.masked_fill(~real, 0).sum(1)

    def start(
        self, sources: Sequence[Tokens], extras: Sequence[Collection[int]]
    ) -> tuple[torch.Tensor, Context]:
        """(rows, vocabulary) log-probabilities of the first token. `extras` join a shortlist."""
        allowed = self._admit(self._admitting(sources, extras))
        nothing = torch.zeros((len(sources), 0), dtype=torch.long, device=self.model.device)
        logits, context = self._read(_padded(sources, self.padding_side), nothing, cached=True)
        context.allowed, context.inputs = allowed, list(range(len(sources)))
        return _log_softmax(logits, allowed)[:, -1], context

    def step(self, context: Context, rows: Sequence[int], tokens: torch.Tensor) -> torch.Tensor:
        """Go on from each of `rows` with its token. Returns the next log-probabilities.

        The rows have each input's together.
        """
        context.select(rows)
        return _log_softmax(self._extend(context, tokens[:, None]), context.allowed)[:, -1]

    def restrict(self, tokens: Collection[int]) -> None:
        self.model.set_output_embeddings(Shortlist(self.model.get_output_embeddings(), tokens))

    @property
    def shortlist(self) -> Shortlist | None:
        layer = self.model.get_output_embeddings()
        return layer if isinstance(layer, Shortlist) else None

    def save(self, folder: Path) -> None:
        """Write the adapter, in half precision and with no path or code, or else the model."""
        if hasattr(self.model, "peft_config"):
            from peft import get_peft_model_state_dict

            weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
            save_file({key: each.half().cpu() for key, each in weights.items()}, folder / ADAPTER)
        else:
            self.model.save_pretrained(folder)
            self.tokeniser.save_pretrained(folder)
        if self.shortlist:
            write_card(folder / SHORTLIST, tokens=self.shortlist.tokens)

    def _encode(self, texts: Sequence[str], special: bool = True) -> list[list[int]]:
        """In one call. A call for each text costs more than its tokenising."""
        options = {"return_attention_mask": False, "return_token_type_ids": False}
        return (
            self.tokeniser(texts, add_special_tokens=special, **options).input_ids if texts else []
        )

    def _admitting(
        self, sources: Sequence[Tokens], extras: Sequence[Collection[int]]
    ) -> Admitted | None:
        if not (shortlist := self.shortlist):
            return None
        return shortlist.admitting([{*x, *y} for x, y in zip(sources, extras, strict=True)])

    def _admit(self, admitted: Admitted | None) -> torch.Tensor | None:
        return self.shortlist.admit(admitted) if self.shortlist and admitted else None

    def _send(self, rows: Padded) -> tuple[torch.Tensor, torch.Tensor]:
        """The tokens on the device, and which are no padding."""
        padded = to_device(rows, self.model.device)
        real = padded >= 0
        return padded.where(real, self.end), real


def _padded(rows: Sequence[Tokens], side: str = "right") -> Padded:
    width = max(map(len, rows))
    gaps = ([-1] * (width - len(row)) for row in rows)
    return np.array(
        [[*x, *y] if side == "right" else [*y, *x] for x, y in zip(rows, gaps, strict=True)]
    )


def _log_softmax(logits: torch.Tensor, allowed: torch.Tensor | None) -> torch.Tensor:
    if allowed is not None:
        logits = logits.masked_fill(~allowed[:, None], NEVER)
    return logits.float().log_softmax(-1)
