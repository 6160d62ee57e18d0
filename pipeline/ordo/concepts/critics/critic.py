"""The chance that a sentence makes sense: a linear head on a frozen encoder's mean state."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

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

_FRAGMENT = 3.0
"""What a sentence with no main clause loses of its log odds."""
_BATCH, _REMEMBERED = 64, 1 << 14


class SentenceEncoder:
    """`loaded` is the folder's encoder, if it is in memory already."""

    def __init__(self, folder: Path, device: str | None = None, loaded: Any = None) -> None:
        config, self.tokeniser = pretrained.load_config(folder), pretrained.load_tokeniser(folder)
        self.model = loaded or _load_encoder(folder, config).to(choose_device(device))
        self.longest = pretrained.max_tokens(self.tokeniser, config)
        self.padding = self.tokeniser.pad_token_id or 0

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[str], quiet: bool = True) -> NDArray[np.float64]:
        """(sentences, width), in fp32 whatever the generator's precision."""
        rows = self.tokeniser(list(sentences), truncation=True, max_length=self.longest).input_ids
        order, device, means = np.argsort(list(map(len, rows))), self.model.device, []
        for batch in tqdm(chunks(order.tolist(), _BATCH), "reading", disable=quiet):
            ids = pad_sequence([torch.tensor(rows[k]) for k in batch], True, -1).to(device)
            mask = ids >= 0
            with torch.autocast(device.type, enabled=False):
                states = self.model(ids.where(mask, self.padding), attention_mask=mask)[0]
            means.append((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return torch.cat(means).cpu().numpy()[order.argsort()].astype(float)


def _load_encoder(folder: Path, config: Any) -> Any:
    transformers = pretrained.quiet_transformers()
    alone = type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING  # With no decoder.
    kind = transformers.AutoModelForTextEncoding if alone else transformers.AutoModel
    model = pretrained.load_model(kind, folder, config).eval()
    return model.get_encoder() if config.is_encoder_decoder and not alone else model


class Critic:
    def __init__(
        self,
        folder: Path,
        models: Mapping[str, Path],
        device: str | None = None,
        encoder: Any = None,
    ) -> None:
        self.card = read_critic_card(folder)
        self.encoder = SentenceEncoder(models[self.card.model], device, encoder)
        self.model, self._known = self.encoder.model, dict[str, float]()

    def __call__(self, sentences: Sequence[str]) -> list[float]:
        """Each one's chance. It remembers the latest, as it is asked again about those that win."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        if new := sorted(set(sentences) - self._known.keys()):
            log_odds = self.encoder(new) @ self.card.weights + self.card.bias
            log_odds -= [_FRAGMENT * (not has_main_clause(split_words(each))) for each in new]
            # Rounded, to hide a batch's noise.
            self._known.update(
                zip(new, (1 / (1 + np.exp(-log_odds.round(3)))).tolist(), strict=True)
            )
        return [self._known[each] for each in sentences]
