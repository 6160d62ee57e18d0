"""The log probability of texts under a causal language model, with no prompt."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from ordo.errors import OrdoError
from ordo.kernels.linear import use_onednn_linear
from ordo.training import pretrained
from ordo.training.batches import chunks
from ordo.training.devices import choose_device

_Row = tuple[int, ...]

_LONGEST = 2048
"""The most tokens in a text. Their logits take 400 MB."""
_EFFICIENT_NODES = 100
"""A tree of so many tokens keeps a CPU's matrix products efficient."""
_SHARED_NODES = 5
"""Beyond that size, a text joins a tree only if it shares so many tokens with it."""


class LanguageModel:
    """Scores texts. Each is read after the tokeniser's special token that `start` names."""

    def __init__(self, folder: Path, start: str = "eos_token", device: str | None = None) -> None:
        config = pretrained.load_config(folder)
        self.tokeniser = pretrained.load_tokeniser(folder)
        self.start = getattr(self.tokeniser, f"{start}_id")
        # Transformers would load BERT too, which sees the token that it is asked to predict.
        if config.is_encoder_decoder or hasattr(config, "type_vocab_size") or self.start is None:
            raise OrdoError(f"{folder} cannot judge; name a language model such as GPT-2")
        kind = pretrained.quiet_transformers().AutoModelForCausalLM
        self.model = pretrained.load_model(kind, folder, config).eval().to(choose_device(device))
        use_onednn_linear(self.model)
        self.longest = min(pretrained.max_tokens(self.tokeniser, config), _LONGEST)
        # A GPU idles on small batches, and a CPU wastes its time on a large tree's attention.
        on_cpu = self.model.device.type == "cpu"
        self.batch_tokens = 1024 if on_cpu else 16_384
        most_nodes = 512 if on_cpu else 2048
        # Local attention differs only beyond its window, which is too far to try at each load.
        windows = [
            value
            for key, value in config.get_text_config().to_dict().items()
            if re.search("window|attention_chunk", key) and type(value) is int and value
        ]
        self.tree_nodes = min(most_nodes, self.longest, *windows) if self._reads_trees() else 0

    def __call__(self, texts: Sequence[str]) -> list[float]:
        """Score each text, rounded to hide the noise that its batch brings.

        A text that is too long gets NaN, since cutting it would favour its start.
        """
        rows = self.encode(texts)
        short = [row for row in rows if len(row) < self.longest]
        totals = dict(zip(short, map(_total, self.token_scores(short)), strict=True))
        return [round(totals.get(row, math.nan), 3) for row in rows]

    def of_beginnings(self, texts: Sequence[str]) -> list[float]:
        """Score as much of each text as the model can read."""
        rows = [row[: self.longest - 1] for row in self.encode(texts)]
        return list(map(_total, self.token_scores(rows)))

    def encode(self, texts: Sequence[str]) -> list[_Row]:
        encoded = self.tokeniser(list(texts), add_special_tokens=False).input_ids if texts else []
        return list(map(tuple, encoded))

    @torch.inference_mode()
    def token_scores(self, texts: Sequence[_Row]) -> list[NDArray[np.float32]]:
        """Give each token's log probability. A text must have fewer than `longest` tokens."""
        rows = {(self.start, *tokens) for tokens in texts if tokens}
        short = {row for row in rows if len(row) <= self.tree_nodes}
        jobs = [(self._as_tree, batch) for batch in self._trees(sorted(short))]
        for length, same_length in groupby(sorted(sorted(rows - short), key=len), len):
            size = max(self.batch_tokens // length, 1)
            jobs += [(self._as_rows, batch) for batch in chunks(list(same_length), size)]
        scores: dict[_Row, torch.Tensor] = {(self.start,): torch.zeros(0)}
        for score, batch in jobs:
            scores.update(zip(batch, score(batch), strict=True))
        return [scores[self.start, *tokens].numpy() for tokens in texts]

    def _trees(self, rows: Sequence[_Row]) -> Iterator[list[_Row]]:
        """Group sorted rows into batches that each make a prefix tree of a good size."""
        batch: list[_Row] = []
        nodes: set[_Row] = set()
        on_cpu = self.model.device.type == "cpu"
        for row in rows:
            prefixes = {row[:length] for length in range(1, len(row))}
            shares_little = len(prefixes & nodes) < _SHARED_NODES
            better_apart = on_cpu and len(nodes) > _EFFICIENT_NODES and shares_little
            if better_apart or len(nodes) + len(prefixes - nodes) > self.tree_nodes:
                yield batch
                batch = []
                nodes = set()
            batch.append(row)
            nodes |= prefixes
        if batch:
            yield batch

    def _as_rows(self, rows: Sequence[_Row]) -> Sequence[torch.Tensor]:
        """Score rows of one length, as an ordinary batch."""
        ids = torch.tensor(rows, device=self.model.device)
        logits = self.model(ids[:, :-1], use_cache=False).logits.float()
        return logits.log_softmax(-1).gather(2, ids[:, 1:, None])[..., 0].cpu().unbind()

    def _as_tree(self, rows: Sequence[_Row]) -> Sequence[torch.Tensor]:
        """Score rows as one prefix tree, so that a beginning which they share is read once."""
        node_of: dict[_Row, int] = {}
        paths = [
            [node_of.setdefault(row[:length], len(node_of)) for length in range(1, len(row))]
            for row in rows
        ]
        # A node attends only to itself and its ancestors.
        mask = torch.full((len(node_of), len(node_of)), -1e9)
        for path in map(torch.tensor, paths):
            mask[path[:, None], path] = torch.full((len(path), len(path)), -1e9).triu(1)
        device = self.model.device
        logits = self.model(
            input_ids=torch.tensor([[prefix[-1] for prefix in node_of]], device=device),
            position_ids=torch.tensor([[len(prefix) - 1 for prefix in node_of]], device=device),
            attention_mask=mask[None, None].to(device),
            use_cache=False,
        ).logits[0]
        nodes = [node for path in paths for node in path]
        next_tokens = [token for row in rows for token in row[1:]]
        scores = logits[nodes, next_tokens] - logits.float().logsumexp(-1)[nodes]
        return scores.cpu().split(list(map(len, paths)))

    @torch.inference_mode()
    def _reads_trees(self) -> bool:
        """Test whether a tree gives the same scores as plain rows.

        It does not with convolutions, recurrence or ALiBi, which go by a token's place in the
        input, and not by the mask.
        """
        a, b, c, d = range(len(self.tokeniser) // 2, len(self.tokeniser))[:4]
        rows = [(self.start, *tokens) for tokens in ((a, b, c, d), (a, d, b, c), (c, a, d, b))]
        try:
            tree, plain = (torch.stack(read(rows)) for read in (self._as_tree, self._as_rows))
            return torch.allclose(tree, plain, 0, 1e-3)
        except Exception:  # Each architecture refuses such a mask in its own way.
            return False


def _total(scores: NDArray[np.float32]) -> float:
    return float(scores.sum())
