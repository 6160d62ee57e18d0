"""A causal language model's opinion of texts, as their log-probability with no prompt."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ordo.errors import OrdoError
from ordo.kernels.linear import use_onednn_linear
from ordo.training import pretrained
from ordo.training.batches import chunks
from ordo.training.devices import choose_device

_Row = tuple[int, ...]

_LONGEST = 2048
"""Tokens. Their logits take 400 MB."""
_GROWN, _SHARED = 100, 5
"""The nodes that keep a CPU's products efficient, and the tokens that are worth sharing."""


class LanguageModel:
    """Each text follows the token that `start` names."""

    def __init__(self, folder: Path, start: str = "eos_token", device: str | None = None) -> None:
        config, self.tokeniser = pretrained.load_config(folder), pretrained.load_tokeniser(folder)
        self.start = getattr(self.tokeniser, f"{start}_id")
        # Transformers would load BERT too, which sees the token that it is asked to predict.
        if config.is_encoder_decoder or hasattr(config, "type_vocab_size") or self.start is None:
            raise OrdoError(f"{folder} cannot judge; name a language model such as GPT-2")
        kind = pretrained.quiet_transformers().AutoModelForCausalLM
        self.model = pretrained.load_model(kind, folder, config).eval().to(choose_device(device))
        use_onednn_linear(self.model)
        self.longest = min(pretrained.max_tokens(self.tokeniser, config), _LONGEST)
        # A GPU idles on small batches, and a CPU wastes its time on a large tree's attention.
        self.batch_tokens, nodes = (
            (1024, 512) if self.model.device.type == "cpu" else (16_384, 2048)
        )
        # Local attention differs only beyond its window, which is too far to try at each load.
        keys = config.get_text_config().to_dict().items()
        windows = [n for key, n in keys if re.search("window|attention_chunk", key) and n]
        limits = [nodes, self.longest, *(n for n in windows if type(n) is int)]
        self.tree_nodes = min(limits) if self._reads_trees() else 0

    def __call__(self, texts: Sequence[str]) -> list[float]:
        """Rounded, to hide a batch's noise. Too long a text gets NaN: cutting favours its start."""
        rows = self.encode(texts)
        short = [row for row in rows if len(row) < self.longest]
        found = dict(zip(short, map(_total, self.token_scores(short, quiet=False)), strict=True))
        return [round(found.get(row, math.nan), 3) for row in rows]

    def of_beginnings(self, texts: Sequence[str]) -> list[float]:
        """The log-probability of as much of each text as the model can read."""
        rows = [row[: self.longest - 1] for row in self.encode(texts)]
        return list(map(_total, self.token_scores(rows)))

    def encode(self, texts: Sequence[str]) -> list[_Row]:
        encoded = self.tokeniser(list(texts), add_special_tokens=False).input_ids if texts else []
        return list(map(tuple, encoded))

    @torch.inference_mode()
    def token_scores(self, texts: Sequence[_Row], quiet: bool = True) -> list[NDArray[np.float32]]:
        """For each encoded text, of fewer than `longest` tokens, each token's log-probability."""
        rows = {(self.start, *tokens) for tokens in texts if tokens}
        short = {row for row in rows if len(row) <= self.tree_nodes}
        work = [(self._as_tree, batch) for batch in self._trees(sorted(short))]
        for length, alike in groupby(sorted(sorted(rows - short), key=len), len):
            size = max(self.batch_tokens // length, 1)
            work += [(self._plainly, batch) for batch in chunks(list(alike), size)]
        found: dict[_Row, torch.Tensor] = {(self.start,): torch.zeros(0)}
        for read, batch in tqdm(work, "reranking", delay=5, disable=quiet):
            found.update(zip(batch, read(batch), strict=True))
        return [found[self.start, *tokens].numpy() for tokens in texts]

    def _trees(self, rows: Sequence[_Row]) -> Iterator[list[_Row]]:
        batch: list[_Row] = []
        nodes: set[_Row] = set()
        on_cpu = self.model.device.type == "cpu"
        for row in rows:
            own = {row[:n] for n in range(1, len(row))}
            # Where little is shared, a CPU does better to start another tree.
            apart = on_cpu and len(nodes) > _GROWN and len(own & nodes) < _SHARED
            if apart or len(nodes) + len(own - nodes) > self.tree_nodes:
                yield batch
                batch, nodes = [], set()
            batch.append(row)
            nodes |= own
        yield from filter(None, [batch])

    def _plainly(self, rows: Sequence[_Row]) -> Sequence[torch.Tensor]:
        """The rows have one length."""
        ids = torch.tensor(rows, device=self.model.device)
        logits = self.model(ids[:, :-1], use_cache=False).logits.float()
        return logits.log_softmax(-1).gather(2, ids[:, 1:, None])[..., 0].cpu().unbind()

    def _as_tree(self, rows: Sequence[_Row]) -> Sequence[torch.Tensor]:
        """Candidates begin alike, so they are read as a tree that has each beginning once."""
        nodes: dict[_Row, int] = {}
        paths = [[nodes.setdefault(x[:n], len(nodes)) for n in range(1, len(x))] for x in rows]
        hidden, device = torch.full((len(nodes), len(nodes)), -1e9), self.model.device
        for path in map(torch.tensor, paths):
            hidden[path[:, None], path] = torch.full((len(path), len(path)), -1e9).triu(1)
        logits = self.model(
            input_ids=torch.tensor([[node[-1] for node in nodes]], device=device),
            position_ids=torch.tensor([[len(node) - 1 for node in nodes]], device=device),
            attention_mask=hidden[None, None].to(device),
            use_cache=False,
        ).logits[0]
        before, tokens = [n for path in paths for n in path], [n for row in rows for n in row[1:]]
        terms = (logits[before, tokens] - logits.float().logsumexp(-1)[before]).cpu()
        return terms.split(list(map(len, paths)))

    @torch.inference_mode()
    def _reads_trees(self) -> bool:
        """Convolutions, recurrence and ALiBi go by a token's place in the input, not the mask."""
        a, b, c, d = range(len(self.tokeniser) // 2, len(self.tokeniser))[:4]
        rows = [(self.start, *each) for each in ((a, b, c, d), (a, d, b, c), (c, a, d, b))]
        try:
            tree, plain = (torch.stack(read(rows)) for read in (self._as_tree, self._plainly))
            return torch.allclose(tree, plain, 0, 1e-3)
        except Exception:  # Each architecture refuses such a mask in its own way.
            return False


def _total(scores: NDArray[np.float32]) -> float:
    return float(scores.sum())
