"""Beam search over a batch of inputs. An input leaves the batch as soon as it is done."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.shortlist import NEVER


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0
    parent: int = 0
    """Its row in the beam of the step before."""

    def then(self, token: int, log_probability: float, parent: int) -> "Hypothesis":
        return Hypothesis((*self.tokens, token), self.log_probability + log_probability, parent)

    def merit(self, length_penalty: float) -> float:
        return self.log_probability / len(self.tokens) ** length_penalty


class Beam:
    """The search for one input's sentences."""

    def __init__(
        self,
        source: list[int],
        extras: set[int],
        width: int,
        end: int,
        settings: GenerationSettings,
    ):
        self.source, self.extras = source, extras
        self.width, self.end, self.settings = width, end, settings
        self.live = [Hypothesis()]
        self.finished: list[Hypothesis] = []

    def advance(self, log_probabilities: torch.Tensor) -> None:
        """Take (live hypotheses, vocabulary) scores for the next token."""
        if len(self.live[0].tokens) + 1 >= self.settings.max_tokens:
            ends = log_probabilities[:, self.end].tolist()
            self.finished += [x.then(self.end, ends[row], row) for row, x in enumerate(self.live)]
            self.live = []
            return
        options = self.likeliest(log_probabilities)
        self.finished += [each for each in options[: self.width] if each.tokens[-1] == self.end]
        self.live = [each for each in options if each.tokens[-1] != self.end][: self.width]
        if len(self.finished) >= self.width and not self.promising():
            self.live = []

    def likeliest(self, log_probabilities: torch.Tensor) -> list[Hypothesis]:
        """The best ways to go on by a token, best first."""
        count = min(self.width + 1, log_probabilities.shape[1])
        open_to = log_probabilities.clone()
        for row, each in enumerate(self.live):
            open_to[
                row, repeats(each.tokens, self.settings.no_repeat) if each.tokens else [self.end]
            ] = NEVER
        scores, tokens = (part.tolist() for part in open_to.topk(count))
        options = [
            each.then(token, score, row)
            for row, each in enumerate(self.live)
            for score, token in zip(scores[row], tokens[row], strict=True)
            if score > NEVER / 2
        ]
        return sorted(options, key=lambda each: -each.log_probability)

    def promising(self) -> bool:
        penalty = self.settings.length_penalty
        best = max(each.merit(penalty) for each in self.finished)
        return any(each.merit(penalty) > best for each in self.live)

    def best(self) -> list[Hypothesis]:
        penalty = self.settings.length_penalty
        return sorted(self.finished, key=lambda each: -each.merit(penalty))[: self.width]


def run_beams(network: Network, beams: Sequence[Beam]) -> None:
    scores, context = network.start(
        [beam.source for beam in beams], [beam.extras for beam in beams]
    )
    silent = [token for token in network.tokeniser.all_special_ids if token != network.end]
    while True:
        scores[:, silent] = NEVER
        scores = scores.cpu()
        rows, tokens, first = [], [], 0
        for beam in beams:
            count = len(beam.live)
            beam.advance(scores[first : first + count])
            rows += [first + each.parent for each in beam.live]
            tokens += [each.tokens[-1] for each in beam.live]
            first += count
        if not (beams := [beam for beam in beams if beam.live]):
            return
        scores = network.step(context, rows, tokens)


def repeats(tokens: tuple[int, ...], size: int) -> list[int]:
    """The tokens that would complete a run of `size` that `tokens` already has."""
    if not size:
        return []
    last = tokens[len(tokens) - size + 1 :]
    starts = range(len(tokens) - size + 1)
    return [tokens[at + size - 1] for at in starts if tokens[at : at + size - 1] == last]
