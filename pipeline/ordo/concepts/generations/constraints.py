"""A beam search whose sentences have every concept, in any inflection.

Beside its likeliest tokens, a hypothesis may go on with any form of a concept that it lacks.
Hypotheses compete only with those that have as many concepts, so the fullest always survive.
Whether a hypothesis has a concept depends on its text, so this search keeps them on the host.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest

import numpy as np
import torch

from ordo.concepts.generations.beams import Beam, Hypothesis, Rule, Scorer
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.network import NEVER, Network
from ordo.concepts.words.alignment import covered, forms
from ordo.training.devices import indices_to_device, to_device

_Tokens = tuple[int, ...]
_Option = tuple[_Tokens, _Tokens]
"""The tokens written, and those still owed to a form that they have begun."""
_Options = dict[_Option, Hypothesis]

_BANKS = 12
"""Only the fullest are kept. Five concepts make no more than this."""


def spellings(network: Network, concept: str, opening: bool = False) -> list[_Tokens]:
    """The tokens of each form of a concept, inside a sentence or as its opening."""
    if opening:
        texts = [network.lead + form[0].upper() + form[1:] for form in forms(concept)]
    else:
        texts = [f" {form}" for form in forms(concept)]
    return [tokens for text in texts if (tokens := tuple(network.tokens(text)))]


def concept_tokens(network: Network, concepts: Sequence[str]) -> set[int]:
    """What a shortlist must admit for these concepts."""
    if not network.shortlist:
        return set()
    found = (spellings(network, each, opening) for each in concepts for opening in (False, True))
    return {token for each in found for tokens in each for token in tokens}


class ConstrainedBeam(Beam):
    def __init__(
        self,
        network: Network,
        source: list[int],
        plan: Sequence[str],
        in_order: bool,
        settings: GenerationSettings,
        rule: Rule | None = None,
    ):
        super().__init__(source, concept_tokens(network, plan), rule)
        self.network, self.in_order, self.end = network, in_order, network.end
        self.width, self.penalty = settings.beams, settings.length_penalty
        self.spellings = {concept: spellings(network, concept) for concept in plan}
        # A tokeniser with no token for a character cannot write a concept that has it.
        self.plan = [
            concept
            for concept, found in self.spellings.items()
            if any(covered([concept], network.text(tokens)) for tokens in found)
        ]
        needed = sum(max(map(len, self.spellings[concept])) for concept in self.plan)
        self.limit = min(max(settings.max_tokens, needed + 2 * len(plan) + 2), network.longest)
        self.live = [Hypothesis((), 0.0)]
        self.owed: list[_Tokens] = [()]
        """For each live hypothesis, the rest of the form that it has begun."""
        self.forced: list[list[_Tokens]] = []
        """For each, what it may be made to go on with."""
        self._missing = cache(self._find_missing)

    def asks(self) -> list[list[int]]:
        """For each live hypothesis, the tokens whose scores it needs, however unlikely."""
        pairs = zip(self.live, self.owed, strict=True)
        self.forced = [[owed] if owed else self._openings(each.tokens) for each, owed in pairs]
        return [[form[0] for form in each] for each in self.forced]

    def advance(
        self, likeliest: Iterable[tuple[float, int, int]], asked: Sequence[dict[int, float]]
    ) -> list[int]:
        """`likeliest` has totals, rows and tokens. Returns each new hypothesis's old row."""
        options: _Options = {}
        rows: dict[_Option, int] = {}
        for total, row, token in likeliest:
            longer = Hypothesis((*self.live[row].tokens, token), total)
            if token != self.end and not self.owed[row] and self.allows(longer):
                options[longer.tokens, ()], rows[longer.tokens, ()] = longer, row
        for row, (each, scores) in enumerate(zip(self.live, asked, strict=True)):
            forced = sorted(self.forced[row], key=lambda form: (-scores[form[0]], len(form)))
            for first, *rest in forced[: self.width]:
                longer = Hypothesis((*each.tokens, first), each.log_probability + scores[first])
                if not self.allows(longer):
                    continue
                if first == self.end:
                    self.finished.append(longer)
                else:
                    option = longer.tokens, tuple(rest)
                    options[option], rows[option] = longer, row
        kept = self._allocate(options)
        self.live, self.owed = [options[key] for key in kept], [owed for _, owed in kept]
        too_long = kept and len(self.live[0].tokens) >= self.limit
        if too_long or (self.finished and not self._promising()):
            self.live, kept = [], []
        return [rows[key] for key in kept]

    def _promising(self) -> bool:
        best = max(each.merit(self.penalty) for each in self.finished)
        return any(each.merit(self.penalty) > best for each in self.live)

    def _allocate(self, options: _Options) -> list[_Option]:
        """The best of every bank, fullest first, and then their runners-up."""
        lacking = {
            (tokens, owed): len(missing)
            for tokens, owed in sorted(options, key=lambda key: -options[key].log_probability)
            if (missing := self._missing(tokens + owed)) is not None
        }
        banks: dict[tuple[int, bool], list[_Option]] = {}
        for option, count in lacking.items():
            banks.setdefault((count, bool(option[1])), []).append(option)
        fullest = [banks[key] for key in sorted(banks)[:_BANKS]]
        kept = [option for turn in zip_longest(*fullest) for option in turn if option]
        # The guarantee: whichever is nearest to the goal stays, and it gains at every step.
        nearest = sorted(lacking, key=lambda option: (lacking[option], len(option[1])))[:1]
        return list(dict.fromkeys(nearest + kept[: len(fullest) + self.width]))

    def _openings(self, tokens: _Tokens) -> list[_Tokens]:
        """What a hypothesis may be made to go on with: a missing concept or, with none, the end."""
        if not (missing := self._missing(tokens)):
            return [(self.end,)] if tokens else []
        wanted = missing[:1] if self.in_order else missing
        if not tokens:
            return [form for concept in wanted for form in spellings(self.network, concept, True)]
        return [form for concept in wanted for form in self.spellings[concept]]

    def _find_missing(self, tokens: _Tokens) -> list[str] | None:
        """None if the concepts are out of order, and may not be."""
        found = covered(self.plan, self.network.text(tokens))
        if self.in_order and found != self.plan[: len(found)]:
            return None
        return [concept for concept in self.plan if concept not in found]


def run_constrained(
    network: Network, beams: Sequence[ConstrainedBeam], settings: GenerationSettings
) -> None:
    """Fill each beam's `finished`."""
    scorer = Scorer(network, beams, settings)
    while True:
        rows, first = [], 0
        for beam, step in zip(beams, _fetch(scorer, beams), strict=True):
            count = len(beam.live)
            rows += [first + row for row in beam.advance(*step)]
            first += count
        if not (beams := [beam for beam in beams if beam.live]):
            return
        tokens = [each.tokens[-1] for beam in beams for each in beam.live]
        scorer.step(rows, to_device(np.array(tokens), scorer.scores.device))


def _fetch(
    scorer: Scorer, beams: Sequence[ConstrainedBeam]
) -> list[tuple[list[tuple[float, int, int]], list[dict[int, float]]]]:
    """What each beam needs to advance, in one transfer."""
    live, asks = [each for beam in beams for each in beam.live], [beam.asks() for beam in beams]
    width, size = max(len(beam.live) for beam in beams), scorer.scores.shape[1]
    cells = [line * width + n for line, beam in enumerate(beams) for n in range(len(beam.live))]
    wanted = (tokens for own in asks for tokens in own)
    places = [row * size + token for row, tokens in enumerate(wanted) for token in tokens]
    arrays = [np.array(each, int) for each in (cells, places, [x.tokens for x in live])]
    at, flat, written = indices_to_device(arrays, scorer.scores.device)
    totals = to_device(np.array([x.log_probability for x in live], np.float32), at.device)
    asked = scorer.scores.flatten()[flat]
    best = scorer.likeliest(written, totals, at, (len(beams), width))
    # A float32 holds a token's number exactly.
    host = torch.cat([*(each.flatten().float() for each in best), asked]).cpu().numpy()
    lines, rest = np.split(host, [3 * best[0].numel()])
    answers = iter(rest.tolist())
    return [
        (
            [(total, int(row), int(token)) for total, row, token in line if total > NEVER / 2],
            [{token: next(answers) for token in tokens} for tokens in own],
        )
        for line, own in zip(
            lines.reshape(3, len(beams), -1).transpose(1, 2, 0).tolist(), asks, strict=True
        )
    ]
