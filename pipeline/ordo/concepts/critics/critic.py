"""The chance that a sentence makes sense: a linear head on a frozen encoder's mean state."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ordo.concepts.critics.settings import read_critic_card
from ordo.concepts.words.alignment import split_words
from ordo.concepts.words.grammar import has_main_clause
from ordo.training import pretrained
from ordo.training.batches import chunks
from ordo.training.devices import choose_device

_FRAGMENT_PENALTY = 3.0
"""What a sentence with no main clause loses of its log odds."""
_BATCH_SIZE = 64
_REMEMBERED_SENTENCES = 1 << 14


class SentenceEncoder:
    """A frozen encoder, which gives each sentence the mean of its tokens' states."""

    def __init__(self, model: Any, tokeniser: Any) -> None:
        self.model = model
        self.tokeniser = tokeniser
        self.longest = pretrained.max_tokens(tokeniser, model.config)

    @classmethod
    def load(cls, folder: Path, device: str | None = None) -> Self:
        model = _load_encoder(folder, pretrained.load_config(folder))
        return cls(model.to(choose_device(device)), pretrained.load_tokeniser(folder))

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[str], quiet: bool = True) -> NDArray[np.float64]:
        """Return the (sentences, width) mean states, in fp32 whatever the generator's precision."""
        rows = self.tokeniser(list(sentences), truncation=True, max_length=self.longest).input_ids
        by_length = np.argsort(list(map(len, rows)))
        means = [
            self._mean_states([rows[index] for index in batch])
            for batch in tqdm(chunks(by_length.tolist(), _BATCH_SIZE), "reading", disable=quiet)
        ]
        return torch.cat(means).cpu().numpy()[by_length.argsort()].astype(float)

    def _mean_states(self, rows: Sequence[list[int]]) -> torch.Tensor:
        device = self.model.device
        padded = pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=-1)
        padded = padded.to(device)
        mask = padded >= 0
        tokens = padded.where(mask, self.tokeniser.pad_token_id or 0)
        with torch.autocast(device.type, enabled=False):
            states = self.model(tokens, attention_mask=mask)[0]
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _load_encoder(folder: Path, config: Any) -> Any:
    transformers = pretrained.quiet_transformers()
    if type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING:  # This loads no decoder.
        return pretrained.load_model(transformers.AutoModelForTextEncoding, folder, config).eval()
    model = pretrained.load_model(transformers.AutoModel, folder, config).eval()
    return model.get_encoder() if config.is_encoder_decoder else model


class Critic:
    """The head in `folder`, over the encoder that its card names."""

    def __init__(self, folder: Path, encoder: SentenceEncoder) -> None:
        self.card = read_critic_card(folder)
        self.encoder = encoder
        self.model = encoder.model
        self._chances: dict[str, float] = {}

    def __call__(self, sentences: Sequence[str]) -> list[float]:
        """Return each sentence's chance of making sense.

        The latest are remembered, since the critic is asked again about those that win.
        """
        if len(self._chances) > _REMEMBERED_SENTENCES:
            self._chances.clear()
        new = sorted(set(sentences) - self._chances.keys())
        if new:
            log_odds = self.encoder(new) @ self.card.weights + self.card.bias
            is_fragment = [not has_main_clause(split_words(sentence)) for sentence in new]
            log_odds[is_fragment] -= _FRAGMENT_PENALTY
            chances = 1 / (1 + np.exp(-log_odds.round(3)))  # Rounding hides a batch's noise.
            self._chances.update(zip(new, chances.tolist(), strict=True))
        return [self._chances[sentence] for sentence in sentences]
