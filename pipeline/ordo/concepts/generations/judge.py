"""A second language model's opinion of sentences, as their log-probability with no prompt."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from ordo.concepts.generators.shortlist import NEVER
from ordo.training.batches import chunks
from ordo.training.causal import load_causal
from ordo.training.pretrained import max_tokens

_SENTENCES_AT_ONCE = 48


class Judge(torch.nn.Module):
    def __init__(self, folder: Path):
        super().__init__()
        self.model, self.tokeniser, self.start = load_causal(folder, "bos_token")
        self.longest = max_tokens(self.tokeniser, self.model.config)

    def forward(self, sentences: Iterable[str]) -> dict[str, float]:
        found: dict[str, float] = {}
        for batch in chunks(sorted(set(sentences)), _SENTENCES_AT_ONCE):
            encoded = self.tokeniser(batch, add_special_tokens=False).input_ids
            rows = [(self.start, *each)[: self.longest] for each in encoded]
            found |= zip(batch, self._log_probabilities(rows), strict=True)
        return found

    def _log_probabilities(self, rows: Sequence[tuple[int, ...]]) -> list[float]:
        """Candidates begin alike, so they are read as a tree that has each beginning once."""
        nodes: dict[tuple[int, ...], int] = {}
        paths = [
            [nodes.setdefault(row[:n], len(nodes)) for n in range(1, max(len(row), 2))]
            for row in rows
        ]
        hidden = torch.full((len(nodes), len(nodes)), NEVER)
        for path in map(torch.tensor, paths):
            hidden[path[:, None], path] = torch.full((len(path), len(path)), NEVER).triu(1)
        device = self.model.device
        logits = self.model(
            input_ids=torch.tensor([[node[-1] for node in nodes]], device=device),
            position_ids=torch.tensor([[len(node) - 1 for node in nodes]], device=device),
            attention_mask=hidden[None, None].to(device),
            use_cache=False,
        ).logits[0]
        steps = [
            pair for x, y in zip(paths, rows, strict=True) for pair in zip(x, y[1:], strict=False)
        ]
        before, tokens = torch.tensor(steps, dtype=torch.long, device=device).view(-1, 2).T
        terms = (logits[before, tokens] - logits.float().logsumexp(-1)[before]).cpu()
        return [each.sum().item() for each in terms.split([len(row) - 1 for row in rows])]
