"""Beam search over a batch of inputs. An input leaves the batch as soon as it is done.

The vocabulary's scores stay on the device. Each step brings the host only the likeliest few, and
those that a beam asks for, in one transfer.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import torch

from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.shortlist import NEVER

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
    """How one hypothesis may go on."""

    tokens: list[int]
    """The likeliest, best first."""
    scores: list[float]
    asked: dict[int, float]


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

    def banned(self) -> list[list[int]]:
        """For each live hypothesis, the tokens that may not be among its likeliest."""
        size = self.settings.no_repeat
        return [repeats(each.tokens, size) if each.tokens else [self.end] for each in self.live]

    def asks(self) -> list[list[int]]:
        """For each live hypothesis, the tokens whose scores it needs, however unlikely."""
        return [[self.end] if self._at_limit() else []] * len(self.live)

    def advance(self, rows: Sequence[Next]) -> None:
        if self._at_limit():
            pairs = enumerate(zip(self.live, rows, strict=True))
            ended = (each.then(self.end, row.asked[self.end], n) for n, (each, row) in pairs)
            self.finished += filter(self.allows, ended)
            self.live = []
            return
        self.live, options = [], self.likeliest(self.live, rows)
        for rank, each in enumerate(options):
            if each.tokens[-1] != self.end:
                self.live.append(each)
            elif rank < self.width:
                self.finished.append(each)
            if len(self.live) == self.width:
                break
        if len(self.finished) >= self.width and not self.promising():
            self.live = []

    def likeliest(self, live: Sequence[Hypothesis], rows: Sequence[Next]) -> Iterator[Hypothesis]:
        """The best ways to go on by a token, best first."""
        # Each row is in order, so only its next option need wait in the queue.
        queue = [(-x.log_probability - rows[n].scores[0], n, 0) for n, x in enumerate(live)]
        heapq.heapify(queue)
        while queue:
            cost, parent, place = heapq.heappop(queue)
            (tokens, before, _), row = live[parent], rows[parent]
            if row.scores[place] < NEVER / 2:
                continue
            if place + 1 < min(self.considered, len(row.scores)):
                heapq.heappush(queue, (-before - row.scores[place + 1], parent, place + 1))
            longer = Hypothesis((*tokens, row.tokens[place]), -cost, parent)
            if not self.rule or self.rule(longer.tokens):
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
    scores, context = network.start(
        [beam.source for beam in beams], [beam.extras for beam in beams]
    )
    special = [token for token in network.tokeniser.all_special_ids if token != network.end]
    silent = torch.tensor(special, dtype=torch.long, device=scores.device)
    while True:
        found = _fetch(scores.index_fill_(1, silent, NEVER), beams)
        rows, tokens, first = [], [], 0
        for beam in beams:
            count = len(beam.live)
            beam.advance(found[first : first + count])
            rows += [first + each.parent for each in beam.live]
            tokens += [each.tokens[-1] for each in beam.live]
            first += count
        if not (beams := [beam for beam in beams if beam.live]):
            return
        scores = network.step(context, rows, tokens)


def _fetch(scores: torch.Tensor, beams: Sequence[Beam]) -> list[Next]:
    """From (live hypotheses, vocabulary) log-probabilities, what each hypothesis needs."""
    size, flat = scores.shape[1], scores.view(-1)

    def places(rows: list[list[int]]) -> torch.Tensor:
        found = [row * size + token for row, tokens in enumerate(rows) for token in tokens]
        return torch.tensor(found, dtype=torch.long, device=scores.device)

    asks = [tokens for beam in beams for tokens in beam.asks()]
    banned = places([tokens for beam in beams for tokens in beam.banned()])
    asked = flat[places(asks)]
    flat.index_fill_(0, banned, NEVER)
    best = scores.topk(min(max(beam.considered for beam in beams), size))
    # A float32 holds a token's number exactly.
    host = torch.cat([best.values.flatten(), best.indices.flatten().float(), asked]).cpu().numpy()
    values, tokens = host[: 2 * best.values.numel()].reshape(2, len(scores), -1)
    answers = iter(host[2 * values.size :].tolist())
    rows = zip(tokens.astype(int).tolist(), values.tolist(), asks, strict=True)
    return [Next(top, odds, {x: next(answers) for x in wanted}) for top, odds, wanted in rows]


def repeats(tokens: tuple[int, ...], size: int) -> list[int]:
    """The tokens that would complete a run of `size` that `tokens` already has."""
    if not size or (size > 1 and tokens.count(tokens[-1]) < 2):
        return []
    last = tokens[len(tokens) - size + 1 :]
    starts = range(len(tokens) - size + 1)
    return [tokens[at + size - 1] for at in starts if tokens[at : at + size - 1] == last]
