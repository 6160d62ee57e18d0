"""Beam search over a batch of inputs. An input leaves the batch as soon as it is done.

The hypotheses are tensors on the network's device, in a grid of (inputs, width) *cells*. The
network reads only the live cells, which are its *rows*. A step waits for the device once, to learn
which cells are live. Constraints read text, so with them it waits twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ordo.concepts.generations.constraints import Constraint, Prefix
from ordo.concepts.generators.network import NEVER, Network
from ordo.concepts.words.alignment import forms
from ordo.training.devices import to_device

POSSIBLE = NEVER / 2
"""A log-probability below this has `NEVER` among its terms."""

_SPARE_TOKENS = 8
"""The tokens to consider beyond the beam's width, in case a constraint refuses some."""


@dataclass(frozen=True)
class BeamLimits:
    width: int
    max_tokens: int
    length_penalty: float = 1.0
    no_repeat: int = 0
    """No run of this many tokens may come twice."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]
    log_probability: float

    def score(self, length_penalty: float) -> float:
        return self.log_probability / len(self.tokens) ** length_penalty


class Beam:
    """The search for one input's sentences.

    A hypothesis that one of `constraints` refuses gives its place to the next best. One that
    `margin` refuses leaves its place empty, which saves the network a row.
    """

    def __init__(
        self,
        network: Network,
        source: list[int],
        concepts: Sequence[str] = (),
        constraints: Sequence[Constraint] = (),
        margin: Constraint | None = None,
    ):
        self.network = network
        self.source = source
        self.concepts = concepts
        self.constraints = constraints
        self.margin = margin
        self.finished: list[Hypothesis] = []
        self.text = cache(network.text)

    def prefix(self, hypothesis: Hypothesis) -> Prefix:
        tokens = hypothesis.tokens
        return Prefix(
            text=self.text(tokens),
            previous_text=self.text(tokens[:-1]),
            ended=tokens[-1] == self.network.end,
            concepts=self.concepts,
            tokens=tokens,
            log_probability=hypothesis.log_probability,
        )

    def allows(self, prefix: Prefix) -> bool:
        return all(constraint.allows(prefix) for constraint in self.constraints)

    def concept_tokens(self) -> set[int]:
        """Return the tokens that a network's shortlist must admit, to write the concepts."""
        if not self.network.shortlist:
            return set()
        return {
            token
            for concept in self.concepts
            for opening in (False, True)
            for spelling in spellings(self.network, concept, opening)
            for token in spelling
        }

    def best(self, length_penalty: float) -> list[Hypothesis]:
        return sorted(self.finished, key=lambda hypothesis: -hypothesis.score(length_penalty))


def spellings(network: Network, concept: str, opening: bool = False) -> list[tuple[int, ...]]:
    """Return the tokens of each form of a concept, inside a sentence or as its opening."""
    if opening:
        texts = [network.lead + form[0].upper() + form[1:] for form in forms(concept)]
    else:
        texts = [f" {form}" for form in forms(concept)]
    return [tuple(tokens) for tokens in map(network.tokens, texts) if tokens]


class Extensions(NamedTuple):
    """Ways to add a token to an input's hypotheses, best first. Each is (inputs, extensions)."""

    totals: Tensor
    """The log-probability of the longer hypothesis. `NEVER` marks an empty place."""
    parents: Tensor
    """Which of the input's hypotheses it extends."""
    tokens: Tensor

    def best(self, count: int, refused: Tensor) -> "Extensions":
        """Return each input's best `count` that are not refused."""
        totals, order = self.totals.masked_fill(refused, NEVER).sort(descending=True, stable=True)
        kept = order[:, :count]
        return Extensions(
            totals[:, :count], self.parents.gather(1, kept), self.tokens.gather(1, kept)
        )


class NextTokens:
    """The network's opinion of the next token, for each live hypothesis of a batch."""

    def __init__(self, network: Network, beams: Sequence[Beam], limits: BeamLimits):
        self._network = network
        self._no_repeat = limits.no_repeat
        self.constrained = any(beam.constraints or beam.margin for beam in beams)
        self._considered = limits.width + (_SPARE_TOKENS if self.constrained else 1)
        self.scores, self._context = network.start(
            [beam.source for beam in beams], [beam.concept_tokens() for beam in beams]
        )
        """(rows, vocabulary) log-probabilities."""
        special = [token for token in network.tokeniser.all_special_ids if token != network.end]
        self._special = to_device(np.array(special, int), self.scores.device)
        self.scores.index_fill_(1, self._special, NEVER)
        self.scores[:, network.end] = NEVER  # A sentence has at least one token.

    def step(self, rows: Sequence[int], tokens: Tensor) -> None:
        """Go on from each of `rows` with its token."""
        self.scores = self._network.step(self._context, rows, tokens)
        self.scores.index_fill_(1, self._special, NEVER)

    def likeliest(
        self,
        written: Tensor,
        totals: Tensor,
        cells: Tensor,
        grid: Sequence[int],
        must_end: bool = False,
    ) -> Extensions:
        """Return each input's likeliest extensions, in a `grid` of (inputs, width) cells.

        `written` is (rows, length), and `totals` and `cells` are (rows,): each row's tokens so
        far, its log-probability and its cell.
        """
        if must_end:
            scores = self.scores[:, self._network.end, None]
            tokens = torch.full_like(scores, self._network.end, dtype=torch.long)
        else:
            ban_repeats(self.scores, written, self._no_repeat)
            scores, tokens = self.scores.topk(min(self._considered, self.scores.shape[1]))
        inputs, width = grid
        per_row = scores.shape[1]

        def by_input(by_row: Tensor, empty: float) -> Tensor:
            by_cell = by_row.new_full((inputs * width, per_row), empty)
            by_cell[cells] = by_row
            return by_cell.view(inputs, -1)

        totals, order = by_input(scores + totals[:, None], NEVER).sort(descending=True, stable=True)
        return Extensions(totals, order // per_row, by_input(tokens, 0).gather(1, order))


def ban_repeats(scores: Tensor, written: Tensor, size: int) -> None:
    """Bar each token that would complete a run of `size` that its row of `written` already has."""
    if 0 < size <= written.shape[1]:
        runs = written.unfold(1, size, 1)
        starts_again = (runs[:, :, :-1] == runs[:, -1:, 1:]).all(2)
        scores.scatter_add_(1, runs[:, :, -1], starts_again * NEVER)


class _Endings(NamedTuple):
    """The sentences that ended at one step."""

    totals: Tensor
    """(inputs, width), with `NEVER` where none ended."""
    parents: Tensor
    """(inputs, width): the hypothesis that each one ends."""
    written: Tensor
    """(inputs, width, length): the hypotheses before that step."""


def run_beams(network: Network, beams: Sequence[Beam], limits: BeamLimits) -> None:
    """Search for the sentences y with the highest p(y | x) of equation 1, into `beam.finished`."""
    next_tokens = NextTokens(network, beams, limits)
    device = next_tokens.scores.device
    inputs = len(beams)
    width = limits.width
    live_cells = np.arange(inputs) * width
    cells = to_device(live_cells, device)
    written = cells.new_empty((inputs, width, 0))
    totals = next_tokens.scores.new_zeros((inputs, width))
    finished_count = cells.new_zeros((inputs, 1))
    best_finished = totals.new_full((inputs, 1), NEVER)
    endings = []
    for length in range(1, limits.max_tokens + 1):
        extensions = next_tokens.likeliest(
            written.flatten(0, 1)[cells],
            totals.flatten()[cells],
            cells,
            (inputs, width),
            must_end=length == limits.max_tokens,
        )
        if next_tokens.constrained:
            extensions = _allowed(extensions, written, beams)

        # A sentence is finished only if its end is among the best `width` extensions.
        is_end = extensions.tokens == network.end
        ended = torch.where(is_end[:, :width], extensions.totals[:, :width], NEVER)
        endings.append(_Endings(ended, extensions.parents[:, :width], written))
        finished_count += (ended > POSSIBLE).sum(1, keepdim=True)
        length_scale = length**-limits.length_penalty
        best_finished = best_finished.maximum(ended.amax(1, keepdim=True) * length_scale)

        totals, parents, tokens = extensions.best(width, refused=is_end)
        written = torch.cat([written.take_along_dim(parents[..., None], 1), tokens[..., None]], 2)

        # An input goes on while it lacks sentences, or its best hypothesis beats them all.
        goes_on = (finished_count < width) | (totals[:, :1] * length_scale > best_finished)
        live_parents = torch.where(goes_on & (totals > POSSIBLE), parents, -1).cpu().numpy().ravel()
        previous_cells = live_cells
        live_cells = np.flatnonzero(live_parents >= 0)
        if not len(live_cells):
            break
        cells = to_device(live_cells, device)
        parent_cells = live_cells - live_cells % width + live_parents[live_cells]
        parent_rows = previous_cells.searchsorted(parent_cells)
        next_tokens.step(parent_rows.tolist(), tokens.flatten()[cells])
    _collect(endings, beams)


def _allowed(extensions: Extensions, written: Tensor, beams: Sequence[Beam]) -> Extensions:
    """Put each input's extensions to its constraints, best first, until they fill its beam."""
    width = written.shape[1]
    count = extensions.totals.shape[1]
    # All goes to the host in one transfer. A float32 holds a token's number exactly.
    parts = [part.float() for part in (*extensions, written.flatten(1))]
    on_host = torch.cat(parts, 1).cpu().numpy()
    refused = np.ones((len(beams), count), bool)
    for index in np.flatnonzero(on_host[:, 0] > POSSIBLE).tolist():
        beam = beams[index]
        totals, parents, tokens, so_far = np.split(on_host[index], [count, 2 * count, 3 * count])
        hypotheses = so_far.astype(int).reshape(written.shape[1:]).tolist()
        places_taken = 0
        for place, total in enumerate(totals[totals > POSSIBLE].tolist()):
            longer = (*hypotheses[int(parents[place])], int(tokens[place]))
            prefix = beam.prefix(Hypothesis(longer, total))
            if not beam.allows(prefix):
                continue
            refused[index, place] = beam.margin is not None and not beam.margin.allows(prefix)
            if not prefix.ended:
                places_taken += 1
            if places_taken == width:
                break
    return extensions.best(2 * width, to_device(refused, written.device))


def _collect(endings: Sequence[_Endings], beams: Sequence[Beam]) -> None:
    """Bring every step's finished sentences to the host in one transfer, and into their beams."""
    steps = [
        torch.cat([totals[..., None], parents[..., None], written], 2)
        for totals, parents, written in endings
    ]
    boundaries = np.cumsum([step.shape[2] for step in steps[:-1]], dtype=int)
    for step in np.split(torch.cat(steps, 2).cpu().numpy(), boundaries, 2):
        for index, place in np.argwhere(step[..., 0] > POSSIBLE).tolist():
            beam = beams[index]
            total, parent = step[index, place, :2].tolist()
            tokens = step[index, int(parent), 2:].astype(int).tolist()
            beam.finished.append(Hypothesis((*tokens, beam.network.end), total))
