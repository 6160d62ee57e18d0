"""A beam search that forces every concept into the sentence, in any inflection.

Beside its likeliest tokens, a hypothesis may go on with any form of a concept that it lacks.
Hypotheses compete only within a *bank* of those that have as many concepts, so the ones with the
most always survive. That depends on their text, so this search keeps them on the host.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import torch

from ordo.concepts.generations.beam_search.beams import (
    POSSIBLE,
    Beam,
    BeamLimits,
    Hypothesis,
    NextTokens,
    spellings,
)
from ordo.concepts.generations.constraints import Constraint
from ordo.concepts.generators.network import Network
from ordo.concepts.words.alignment import covered
from ordo.training.devices import indices_to_device, to_device

_Tokens = tuple[int, ...]

_MAX_BANKS = 12
"""Only the banks with the most concepts are kept. Five concepts make no more than this."""


class _Path(NamedTuple):
    """A live hypothesis."""

    hypothesis: Hypothesis
    owed: _Tokens
    """The rest of the concept's form that it has begun, which it must write next."""
    parent: int
    """The index of the path that it extends, among those of the step before."""


class _Extension(NamedTuple):
    total: float
    parent: int
    token: int


class _StepScores(NamedTuple):
    """What one beam needs from the network in order to advance."""

    likeliest: list[_Extension]
    forced: list[dict[int, float]]
    """For each path, the log-probability of the first token of each of its forced forms."""


class ForcedBeam(Beam):
    """With `keep_order`, the concepts must also come in the order of `plan`."""

    def __init__(
        self,
        network: Network,
        source: list[int],
        plan: Sequence[str],
        constraints: Sequence[Constraint],
        limits: BeamLimits,
        keep_order: bool,
    ):
        super().__init__(network, source, plan, constraints)
        self._limits = limits
        self._keep_order = keep_order
        self._spellings = {concept: spellings(network, concept) for concept in plan}
        # A tokeniser with no token for a character cannot write a concept that has it.
        self._writable = [
            concept
            for concept, spelled in self._spellings.items()
            if any(covered([concept], self.text(tokens)) for tokens in spelled)
        ]
        concept_tokens = sum(max(map(len, self._spellings[concept])) for concept in self._writable)
        needed_tokens = concept_tokens + 2 * len(plan) + 2
        self._max_tokens = min(max(limits.max_tokens, needed_tokens), network.longest)
        self._missing = cache(self._find_missing)
        self.paths = [_Path(Hypothesis((), 0.0), (), 0)]

    def forced_forms(self, path: _Path) -> list[_Tokens]:
        """Return what a path may be made to go on with, however unlikely that is."""
        tokens = path.hypothesis.tokens
        if path.owed:
            return [path.owed]
        missing = self._missing(tokens)
        if not missing:
            return [(self.network.end,)] if tokens else []
        wanted = missing[:1] if self._keep_order else missing
        if not tokens:
            return [form for concept in wanted for form in spellings(self.network, concept, True)]
        return [form for concept in wanted for form in self._spellings[concept]]

    def advance(self, scores: _StepScores) -> None:
        """Replace the paths by their best extensions, or by none if the search is over."""
        paths = [*self._extend_freely(scores.likeliest), *self._extend_by_force(scores.forced)]
        distinct = {(path.hypothesis.tokens, path.owed): path for path in paths}
        self.paths = self._allocate(distinct.values())
        too_long = self.paths and len(self.paths[0].hypothesis.tokens) >= self._max_tokens
        if too_long or not self._can_improve():
            self.paths = []

    def _extend_freely(self, likeliest: Iterable[_Extension]) -> list[_Path]:
        paths = []
        for total, parent, token in likeliest:
            if token == self.network.end or self.paths[parent].owed:
                continue
            longer = Hypothesis((*self.paths[parent].hypothesis.tokens, token), total)
            if self.allows(self.prefix(longer)):
                paths.append(_Path(longer, (), parent))
        return paths

    def _extend_by_force(self, forced: Sequence[dict[int, float]]) -> list[_Path]:
        """Extend each path by its likeliest forced forms. One that ends goes to `finished`."""
        paths = []
        for parent, (path, scores) in enumerate(zip(self.paths, forced, strict=True)):
            tokens, total = path.hypothesis
            forms = sorted(self.forced_forms(path), key=lambda form: (-scores[form[0]], len(form)))
            for first, *rest in forms[: self._limits.width]:
                longer = Hypothesis((*tokens, first), total + scores[first])
                if not self.allows(self.prefix(longer)):
                    continue
                if first == self.network.end:
                    self.finished.append(longer)
                else:
                    paths.append(_Path(longer, tuple(rest), parent))
        return paths

    def _allocate(self, paths: Iterable[_Path]) -> list[_Path]:
        """Keep the best path of every bank, and then as many runners-up as the beam is wide."""
        missing_counts = {}
        for path in sorted(paths, key=lambda path: -path.hypothesis.log_probability):
            missing = self._missing(path.hypothesis.tokens + path.owed)
            if missing is not None:
                missing_counts[path] = len(missing)
        if not missing_counts:
            return []
        banks: dict[tuple[int, bool], list[_Path]] = {}
        for path, count in missing_counts.items():
            banks.setdefault((count, bool(path.owed)), []).append(path)
        best_banks = [banks[key] for key in sorted(banks)[:_MAX_BANKS]]
        by_rank = [path for rank in zip_longest(*best_banks) for path in rank if path]
        # This is the guarantee: the path nearest to the goal stays, and it gains at every step.
        nearest = min(missing_counts, key=lambda path: (missing_counts[path], len(path.owed)))
        return list(dict.fromkeys([nearest, *by_rank[: len(best_banks) + self._limits.width]]))

    def _can_improve(self) -> bool:
        if not self.finished:
            return True
        penalty = self._limits.length_penalty
        best = max(hypothesis.score(penalty) for hypothesis in self.finished)
        return any(path.hypothesis.score(penalty) > best for path in self.paths)

    def _find_missing(self, tokens: _Tokens) -> list[str] | None:
        """Return the concepts still to be written, or None if they break an order to be kept."""
        written = covered(self._writable, self.text(tokens))
        if self._keep_order and written != self._writable[: len(written)]:
            return None
        return [concept for concept in self._writable if concept not in written]


def run_forced_beams(network: Network, beams: Sequence[ForcedBeam], limits: BeamLimits) -> None:
    """Fill each beam's `finished`."""
    next_tokens = NextTokens(network, beams, limits)
    while True:
        parent_rows = []
        first_row = 0
        for beam, scores in zip(beams, _fetch_scores(next_tokens, beams), strict=True):
            row_count = len(beam.paths)
            beam.advance(scores)
            parent_rows += [first_row + path.parent for path in beam.paths]
            first_row += row_count
        beams = [beam for beam in beams if beam.paths]
        if not beams:
            return
        tokens = [path.hypothesis.tokens[-1] for beam in beams for path in beam.paths]
        next_tokens.step(parent_rows, to_device(np.array(tokens), next_tokens.scores.device))


def _fetch_scores(next_tokens: NextTokens, beams: Sequence[ForcedBeam]) -> list[_StepScores]:
    """Bring to the host what each beam needs in order to advance, in one transfer."""
    device = next_tokens.scores.device
    vocabulary = next_tokens.scores.shape[1]
    width = max(len(beam.paths) for beam in beams)
    cells = []
    hypotheses = []
    forced_tokens = []
    for index, beam in enumerate(beams):
        for place, path in enumerate(beam.paths):
            cells.append(index * width + place)
            hypotheses.append(path.hypothesis)
            forced_tokens.append([form[0] for form in beam.forced_forms(path)])
    forced_places = [
        row * vocabulary + token for row, tokens in enumerate(forced_tokens) for token in tokens
    ]
    written = [hypothesis.tokens for hypothesis in hypotheses]
    totals = np.array([hypothesis.log_probability for hypothesis in hypotheses], np.float32)

    arrays = [np.array(numbers, int) for numbers in (cells, forced_places, written)]
    device_cells, device_places, device_written = indices_to_device(arrays, device)
    # These are read first, since `likeliest` bars repeats and a concept may have to repeat a run.
    forced_scores = next_tokens.scores.flatten()[device_places]
    extensions = next_tokens.likeliest(
        device_written, to_device(totals, device), device_cells, (len(beams), width)
    )

    # A float32 holds a token's number exactly.
    parts = [part.flatten().float() for part in (*extensions, forced_scores)]
    likeliest, scores = np.split(torch.cat(parts).cpu().numpy(), [3 * extensions.totals.numel()])
    likeliest_by_beam = likeliest.reshape(3, len(beams), -1).transpose(1, 2, 0).tolist()
    next_score = iter(scores.tolist())
    forced_by_row = iter([{token: next(next_score) for token in row} for row in forced_tokens])
    return [
        _StepScores(
            [
                _Extension(total, int(parent), int(token))
                for total, parent, token in triples
                if total > POSSIBLE
            ],
            [next(forced_by_row) for _ in beam.paths],
        )
        for beam, triples in zip(beams, likeliest_by_beam, strict=True)
    ]
