"""Beam search over a batch of inputs. An input leaves the batch as soon as it is done.

The vocabulary's scores stay on the device. Each step brings the host only the likeliest few, and
those that a beam asks for, in one transfer. What all beams need is done for all at once, in arrays.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.network import NEVER, Network
from ordo.training.devices import indices_to_device

Rule = Callable[[tuple[int, ...]], bool]
"""Whether a sentence may begin with these tokens or, if they close it, consist of them."""

_SPARE = 8
"""Tokens to consider beyond the beam's width, for those that a rule refuses."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0
    parent: int = 0
    """Its row in the beam of the step before."""

    def then(self, token: int, log_probability: float, parent: int) -> "Hypothesis":
        return Hypothesis((*self.tokens, token), self.log_probability + log_probability, parent)

    def merit(self, length_penalty: float) -> float:
        return self.log_probability / len(self.tokens) ** length_penalty


class Next(NamedTuple):
    """How a beam's live hypotheses may go on."""

    likeliest: list[tuple[int, float, int]]
    """A token, the log-probability with it, and the hypothesis that it extends. Best first."""
    asked: list[dict[int, float]]


class Beam:
    """The search for one input's sentences."""

    def __init__(
        self,
        source: list[int],
        extras: set[int],
        width: int,
        end: int,
        settings: GenerationSettings,
        rule: Rule | None = None,
    ):
        self.source, self.extras, self.rule = source, extras, rule
        self.width, self.end, self.settings = width, end, settings
        self.considered = width + (_SPARE if rule else 1)
        self.live = [Hypothesis()]
        self.finished: list[Hypothesis] = []

    def asks(self) -> list[list[int]]:
        """For each live hypothesis, the tokens whose scores it needs, however unlikely, if any."""
        return [[self.end]] * len(self.live) if self._at_limit() else []

    def advance(self, step: Next) -> None:
        if self._at_limit():
            pairs = enumerate(zip(self.live, step.asked, strict=True))
            ended = (each.then(self.end, asked[self.end], n) for n, (each, asked) in pairs)
            self.finished += filter(self.allows, ended)
            self.live = []
            return
        self.live, options = [], self.likeliest(self.live, step)
        for rank, each in enumerate(options):
            if each.tokens[-1] != self.end:
                self.live.append(each)
            elif rank < self.width:
                self.finished.append(each)
            if len(self.live) == self.width:
                break
        if len(self.finished) >= self.width and not self.promising():
            self.live = []

    def likeliest(self, live: Sequence[Hypothesis], step: Next) -> Iterator[Hypothesis]:
        """The best ways to go on by a token, best first."""
        for token, log_probability, parent in step.likeliest:
            longer = Hypothesis((*live[parent].tokens, token), log_probability, parent)
            if self.allows(longer):
                yield longer

    def allows(self, hypothesis: Hypothesis) -> bool:
        return not self.rule or self.rule(hypothesis.tokens)

    def promising(self) -> bool:
        penalty = self.settings.length_penalty
        best = max(each.merit(penalty) for each in self.finished)
        return any(each.merit(penalty) > best for each in self.live)

    def best(self) -> list[Hypothesis]:
        penalty = self.settings.length_penalty
        return sorted(self.finished, key=lambda each: -each.merit(penalty))[: self.width]

    def _at_limit(self) -> bool:
        return len(self.live[0].tokens) + 1 >= self.settings.max_tokens


def run_beams(network: Network, beams: Sequence[Beam]) -> None:
    """The beams have one `no_repeat`."""
    scores, context = network.start(
        [beam.source for beam in beams], [beam.extras for beam in beams]
    )
    scores[:, network.end] = NEVER
    special = [token for token in network.tokeniser.all_special_ids if token != network.end]
    silent = torch.tensor(special, dtype=torch.long, device=scores.device)
    written = np.empty((len(beams), 0), int)
    while True:
        banned = repeats(written, beams[0].settings.no_repeat)
        steps = _fetch(scores.index_fill_(1, silent, NEVER), beams, banned)
        rows, tokens, first = [], [], 0
        for beam, step in zip(beams, steps, strict=True):
            count = len(beam.live)
            beam.advance(step)
            rows += [first + each.parent for each in beam.live]
            tokens += [each.tokens[-1] for each in beam.live]
            first += count
        if not (beams := [beam for beam in beams if beam.live]):
            return
        written = np.column_stack([written[rows], tokens])
        scores = network.step(context, rows, tokens)


def repeats(written: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """(n, 2): a row, and a token that would complete a run of `size` that the row already has."""
    if not 0 < size <= written.shape[1]:
        return np.empty((0, 2), int)
    runs = sliding_window_view(written, size, axis=1)
    rows, starts = (runs[:, :, :-1] == runs[:, -1:, 1:]).all(2).nonzero()
    return np.column_stack([rows, runs[rows, starts, -1]])


def _fetch(scores: torch.Tensor, beams: Sequence[Beam], banned: NDArray[np.int64]) -> list[Next]:
    """From (live hypotheses, vocabulary) log-probabilities, what each beam needs."""
    size, flat = scores.shape[1], scores.view(-1)
    firsts = np.cumsum([0, *(len(beam.live) for beam in beams)])
    asks = [beam.asks() for beam in beams]
    places = [
        row * size + token
        for first, own in zip(firsts.tolist(), asks, strict=False)
        for row, tokens in enumerate(own, first)
        for token in tokens
    ]
    wanted, barred = indices_to_device([np.array(places, int), banned @ [size, 1]], scores.device)
    asked = flat[wanted]
    flat.index_fill_(0, barred, NEVER)
    best = scores.topk(min(max(beam.considered for beam in beams), size))
    # A float32 holds a token's number exactly.
    host = torch.cat([best.values.flatten(), best.indices.flatten().float(), asked]).cpu().numpy()
    values, tokens = host[: 2 * best.values.numel()].reshape(2, len(scores), -1)
    answers = iter(host[2 * values.size :].tolist())
    return [
        Next(likeliest, [{token: next(answers) for token in row} for row in own])
        for likeliest, own in zip(_merge(beams, firsts, tokens, values), asks, strict=True)
    ]


def _merge(
    beams: Sequence[Beam],
    firsts: NDArray[np.int64],
    tokens: NDArray[np.float32],
    values: NDArray[np.float32],
) -> Iterator[list[tuple[int, float, int]]]:
    """Each row's best tokens -> each beam's. Beam k has rows `firsts[k]` to `firsts[k + 1]`."""
    owners = np.arange(len(beams)).repeat(np.diff(firsts))
    considered = np.array([beam.considered for beam in beams])[owners, None]
    kept = (values >= NEVER / 2) & (np.arange(values.shape[1]) < considered)
    rows = kept.nonzero()[0]
    totals = np.array([x.log_probability for beam in beams for x in beam.live])[rows] + values[kept]
    order = np.lexsort((-totals, owners[rows]))
    columns = tokens[kept].astype(int), totals, rows - firsts[owners[rows]]
    options = list(zip(*(column[order].tolist() for column in columns), strict=True))
    return (options[start:end] for start, end in pairwise(rows.searchsorted(firsts).tolist()))
