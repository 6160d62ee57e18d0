"""A beam search whose sentences have every concept, in any inflection.

Beside its likeliest tokens, a hypothesis may go on with any form of a concept that it lacks.
Hypotheses compete only with those that have as many concepts, so the fullest always survive.
"""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from ordo.concepts.generations.beams import Beam, Hypothesis, Next, Rule
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generators.network import Network
from ordo.concepts.words.alignment import covered, forms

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
        extras = concept_tokens(network, plan)
        super().__init__(source, extras, settings.beams, network.end, settings, rule)
        self.network, self.in_order = network, in_order
        self.spellings = {concept: spellings(network, concept) for concept in plan}
        # A tokeniser with no token for a character cannot write a concept that has it.
        self.plan = [
            concept
            for concept, found in self.spellings.items()
            if any(covered([concept], network.text(tokens)) for tokens in found)
        ]
        needed = sum(max(map(len, self.spellings[concept])) for concept in self.plan)
        self.limit = min(max(settings.max_tokens, needed + 2 * len(plan) + 2), network.longest)
        self.owed: list[_Tokens] = [()]
        """For each live hypothesis, the rest of the form that it has begun."""
        self.forced: list[list[_Tokens]] = []
        """For each, what it may be made to go on with."""
        self._missing = cache(self._find_missing)

    def asks(self) -> list[list[int]]:
        pairs = zip(self.live, self.owed, strict=True)
        self.forced = [[owed] if owed else self._openings(each.tokens) for each, owed in pairs]
        return [[form[0] for form in each] for each in self.forced]

    def advance(self, step: Next) -> None:
        options: _Options = {
            (each.tokens, ()): each
            for each in self.likeliest(self.live, step)
            if each.tokens[-1] != self.end and not self.owed[each.parent]
        }
        for row, (each, scores) in enumerate(zip(self.live, step.asked, strict=True)):
            forced = sorted(self.forced[row], key=lambda form: (-scores[form[0]], len(form)))
            for first, *rest in forced[: self.width]:
                longer = each.then(first, scores[first], row)
                if not self.allows(longer):
                    continue
                if first == self.end:
                    self.finished.append(longer)
                else:
                    options[longer.tokens, tuple(rest)] = longer
        kept = self._allocate(options)
        self.live, self.owed = [options[key] for key in kept], [owed for _, owed in kept]
        too_long = kept and len(self.live[0].tokens) >= self.limit
        if too_long or (self.finished and not self.promising()):
            self.live = []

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
