"""Beam search over a batch of inputs. An input leaves the batch as soon as it is done.

The hypotheses are tensors on the network's device, in a grid with a line for each input. A step
waits for the device once, to learn which go on. Rules read text, so with them it waits twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.network import NEVER, Network
from ordo.training.devices import to_device

_SPARE = 8
"""Tokens to consider beyond the beam's width, for those that a rule refuses."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]
    log_probability: float

    def merit(self, length_penalty: float) -> float:
        return self.log_probability / len(self.tokens) ** length_penalty


Rule = Callable[[Hypothesis], bool]
"""Whether a sentence may begin so or, if its tokens close it, be so. A step asks best first."""


@dataclass
class Beam:
    """The search for one input's sentences."""

    source: list[int]
    extras: set[int] = field(default_factory=set)
    rule: Rule | None = None
    worthwhile: Rule | None = None
    """What this refuses leaves its place in the beam empty."""
    finished: list[Hypothesis] = field(default_factory=list)

    def allows(self, hypothesis: Hypothesis) -> bool:
        return not self.rule or self.rule(hypothesis)

    def best(self, length_penalty: float) -> list[Hypothesis]:
        return sorted(self.finished, key=lambda each: -each.merit(length_penalty))


class Options(NamedTuple):
    """Ways to go on by a token, each (inputs, options). One that totals `NEVER` is no way."""

    totals: Tensor
    parents: Tensor
    """The place in its line of the hypothesis that it extends."""
    tokens: Tensor


class Scorer:
    """The next token's log-probabilities, (rows, vocabulary), for a batch's live hypotheses."""

    def __init__(self, network: Network, beams: Sequence[Beam], settings: GenerationSettings):
        self.network, self.no_repeat = network, settings.no_repeat
        self.ruled = any(beam.rule or beam.worthwhile for beam in beams)
        self.considered = settings.beams + (_SPARE if self.ruled else 1)
        sources, extras = [beam.source for beam in beams], [beam.extras for beam in beams]
        self.scores, self.context = network.start(sources, extras)
        special = [token for token in network.tokeniser.all_special_ids if token != network.end]
        self.silent = to_device(np.array(special, int), self.scores.device)
        self.scores.index_fill_(1, self.silent, NEVER)[:, network.end] = NEVER

    def step(self, rows: Sequence[int], tokens: Tensor) -> None:
        self.scores = self.network.step(self.context, rows, tokens)
        self.scores.index_fill_(1, self.silent, NEVER)

    def likeliest(
        self, written: Tensor, totals: Tensor, cells: Tensor, grid: Sequence[int], end: bool = False
    ) -> Options:
        """Best first, from each row's tokens, total and cell in the grid. With `end`, only that."""
        if end:
            values = self.scores[:, self.network.end, None]
            tokens = torch.full_like(values, self.network.end, dtype=torch.long)
        else:
            ban_repeats(self.scores, written, self.no_repeat)
            values, tokens = self.scores.topk(min(self.considered, self.scores.shape[1]))
        (inputs, width), count = grid, values.shape[1]

        def lined(rows: Tensor, empty: float) -> Tensor:
            whole = rows.new_full((inputs * width, count), empty)
            whole[cells] = rows
            return whole.view(inputs, -1)

        totals, order = lined(values + totals[:, None], NEVER).sort(descending=True, stable=True)
        return Options(totals, order // count, lined(tokens, 0).gather(1, order))


def ban_repeats(scores: Tensor, written: Tensor, size: int) -> None:
    """Bar each token that would complete a run of `size` that its row of `written` already has."""
    if 0 < size <= written.shape[1]:
        runs = written.unfold(1, size, 1)
        again = (runs[:, :, :-1] == runs[:, -1:, 1:]).all(2)
        scores.scatter_add_(1, runs[:, :, -1], again * NEVER)


def run_beams(network: Network, beams: Sequence[Beam], settings: GenerationSettings) -> None:
    """Fill each beam's `finished`."""
    scorer, width, inputs = Scorer(network, beams, settings), settings.beams, len(beams)
    device = scorer.scores.device
    live = np.arange(inputs) * width
    cells = to_device(live, device)
    written, totals = cells.new_empty((inputs, width, 0)), scorer.scores.new_zeros((inputs, width))
    count, record = cells.new_zeros((inputs, 1)), totals.new_full((inputs, 1), NEVER)
    endings = []
    for length in range(1, settings.max_tokens + 1):
        rows = written.flatten(0, 1)[cells], totals.flatten()[cells]
        options = scorer.likeliest(*rows, cells, totals.shape, length == settings.max_tokens)
        if scorer.ruled:
            options = _allowed(options, written, beams, network.end)
        ends = options.tokens == network.end
        # A sentence is finished only if it is among the best `width` options.
        ended = torch.where(ends[:, :width], options.totals[:, :width], NEVER)
        endings.append((ended, options.parents[:, :width], written))
        count += (ended > NEVER / 2).sum(1, keepdim=True)
        scale = length**-settings.length_penalty
        record = record.maximum(ended.amax(1, keepdim=True) * scale)

        totals, parents, tokens = _first(options, ends, width)
        written = torch.cat([written.take_along_dim(parents[..., None], 1), tokens[..., None]], 2)
        hopeful = (count < width) | (totals[:, :1] * scale > record)
        origins = torch.where(hopeful & (totals > NEVER / 2), parents, -1).cpu().numpy().ravel()
        before, live = live, np.flatnonzero(origins >= 0)
        if not len(live):
            break
        cells = to_device(live, device)
        parent_rows = before.searchsorted(live - live % width + origins[live])
        scorer.step(parent_rows.tolist(), tokens.flatten()[cells])
    _collect(endings, beams, network.end)


def _first(options: Options, refused: Tensor, count: int) -> Options:
    """The best that are not refused."""
    totals, order = options.totals.masked_fill(refused, NEVER).sort(descending=True, stable=True)
    order = order[:, :count]
    return Options(totals[:, :count], *(each.gather(1, order) for each in options[1:]))


def _allowed(options: Options, written: Tensor, beams: Sequence[Beam], end: int) -> Options:
    """Put each line's options to its rule, until enough of them go on."""
    width, size = written.shape[1], options.totals.shape[1]
    # A float32 holds a token's number exactly.
    host = torch.cat([each.float() for each in (*options, written.flatten(1))], 1).cpu().numpy()
    refused = np.ones((len(beams), size), bool)
    for line in np.flatnonzero(host[:, 0] > NEVER / 2).tolist():
        totals, parents, tokens, so_far = np.split(host[line], [size, 2 * size, 3 * size])
        beginnings = so_far.astype(int).reshape(written.shape[1:]).tolist()
        beam, going = beams[line], 0
        for place, total in enumerate(totals[totals > NEVER / 2].tolist()):
            beginning, token = beginnings[int(parents[place])], int(tokens[place])
            if beam.allows(each := Hypothesis((*beginning, token), total)):
                refused[line, place] = beam.worthwhile and not beam.worthwhile(each)
                if (going := going + (token != end)) == width:
                    break
    return _first(options, to_device(refused, written.device), 2 * width)


def _collect(endings: Sequence[Sequence[Tensor]], beams: Sequence[Beam], end: int) -> None:
    """Each step's sentences, from their totals, their parents and what each cell had written."""
    steps = [torch.cat([x[..., None], y[..., None], written], 2) for x, y, written in endings]
    host = torch.cat(steps, 2).cpu().numpy()
    for step in np.split(host, np.cumsum([each.shape[2] for each in steps[:-1]], dtype=int), 2):
        for line, place in np.argwhere(step[..., 0] > NEVER / 2).tolist():
            total, parent = step[line, place, :2].tolist()
            tokens = step[line, int(parent), 2:].astype(int).tolist()
            beams[line].finished.append(Hypothesis((*tokens, end), total))
