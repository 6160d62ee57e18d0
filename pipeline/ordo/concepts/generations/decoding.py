"""From orders to ranked sentences with a local network: beams, search, and the guarantee."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ordo.concepts.critics.critic import Critic
from ordo.concepts.generations.bans import NO_BAN, Ban
from ordo.concepts.generations.beams import Beam, Hypothesis, Rule, run_beams
from ordo.concepts.generations.constraints import ConstrainedBeam, concept_tokens, run_constrained
from ordo.concepts.generations.ideas import OneWording, merged
from ordo.concepts.generations.margins import Margin
from ordo.concepts.generations.search import likely_plans, ranked
from ordo.concepts.generations.settings import GenerationSettings, SearchSettings
from ordo.concepts.generations.stored import Candidate, Output
from ordo.concepts.generations.wishes import Wishes, closes
from ordo.concepts.generators.examples import tidy
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.packed import Packer
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.words.alignment import covered, with_capitals
from ordo.concepts.words.lexicon import readings, tag
from ordo.errors import OrdoError
from ordo.training.batches import chunks
from ordo.training.devices import autocast
from ordo.training.language_model import LanguageModel

_Order = Sequence[str]
_Pool = list[Candidate]
_Wanted = Sequence[Wishes | None]
_Rules = Sequence[Rule | None]
_Beam = TypeVar("_Beam", bound=Beam)

_STOCK = re.compile(r"(A man|A woman|The man)\b")
_SURE = 0.8
"""The sense below which a second prompt is tried."""
_ROWS = {"cuda": 1024}
"""Hypotheses in a batch, where `batch_size` is not set. Any other device takes 128."""


class TooLongError(OrdoError):
    """One concept set is more than the model reads."""


@dataclass(frozen=True)
class Decoder:
    network: Network
    generator: GeneratorSettings
    settings: GenerationSettings
    in_order: bool = False
    """Whether a sentence must keep the order given, as well as have the concepts."""
    judge: LanguageModel | None = None
    ban: Ban = NO_BAN
    """It holds in every search, so a set may get no sentence."""
    critic: Critic | None = None
    packer: Packer | None = None

    def write(self, orders: Sequence[_Order], wanted: _Wanted = ()) -> list[Output]:
        """With wishes for each order, only sentences that meet them, which may be none."""
        runs = [cut_order(order, self.settings.clause_concepts) for order in orders]
        clauses = [run for each in runs for run in each]
        wishes = [
            wish.for_clause(len(each)) if wish else None
            for each, wish in zip(runs, wanted or [None] * len(runs), strict=True)
            for _ in each
        ]
        precision, device = self.generator.training.precision, self.network.model.device
        with torch.inference_mode(), autocast(precision, device):
            if self.settings.search:
                pools = self._search(clauses, self.settings.search)
            elif self.settings.ideas:
                pools = self._ideas(clauses, wishes)
            else:
                rules = [self._rule(each, self.settings.tidy) for each in wishes]
                pools = self._free(
                    clauses, self.settings.beams, self.settings.input == "set", rules
                )
            pools = self._rank(clauses, pools)
            if self.settings.second_prompt:
                self._ask_again(clauses, pools, wishes)
            if self.settings.guarantee:
                self._guarantee(clauses, pools, wishes)
        found = iter(pools)
        pairs = zip(orders, runs, strict=True)
        return [Output(joined(order, list(islice(found, len(each))))) for order, each in pairs]

    def _ideas(self, orders: Sequence[_Order], wanted: _Wanted) -> list[_Pool]:
        """Whole sentences from each order and from its reverse, which gives other roles."""
        turns = [[x] if self.in_order or len(x) < 2 else [x, x[::-1]] for x in orders]
        plans = [(plan, wish) for own, wish in zip(turns, wanted, strict=True) for plan in own]
        rules = [OneWording(self._text, self._rule(wish, True, plan)) for plan, wish in plans]
        found = iter(self._free([plan for plan, _ in plans], self.settings.beams, False, rules))
        return [merged(chain(*islice(found, len(own))), self._margin(own[0])) for own in turns]

    def _ask_again(self, orders: Sequence[_Order], pools: list[_Pool], wanted: _Wanted) -> None:
        """Add the second prompt's ideas to each pool that has no sentence to be sure of."""
        assert self.critic
        senses = iter(self.critic([pool[0].sentence for pool in pools if pool]))
        doubted = [index for index, pool in enumerate(pools) if not pool or next(senses) < _SURE]
        own = [orders[index] for index in doubted]
        prompted = self.generator.model_copy(update={"prompt": self.settings.second_prompt})
        found = replace(self, generator=prompted)._ideas(own, [wanted[index] for index in doubted])
        both = [merged(pools[x] + more, None) for x, more in zip(doubted, found, strict=True)]
        for index, pool in zip(doubted, self._rank(own, both), strict=True):
            pools[index] = pool

    def _search(self, orders: Sequence[_Order], search: SearchSettings) -> list[_Pool]:
        """Draft from the set, realise the drafts' plans, and score all as written from the set."""
        pools = self._free(orders, search.drafts, as_set=True)
        plans = [
            (owner, plan)
            for owner, drafts in enumerate(pools)
            if drafts
            for plan in likely_plans(orders[owner], drafts, search)
        ]
        realised = self._free([plan for _, plan in plans], self.settings.beams, as_set=False)
        new = []
        for (owner, _), found in zip(plans, realised, strict=True):
            # Scoring costs a third of a search, so only a plan's best two sentences go on.
            for each in ranked(found, self.settings.length_penalty)[:2]:
                if all(each.sentence != other.sentence for other in pools[owner]):
                    new.append((owner, len(pools[owner])))
                    pools[owner].append(each)
        for batch in chunks(new, self._batch_size(self.settings.beams)):
            chosen = [pools[owner][place] for owner, place in batch]
            targets = self.network.targets([each.sentence for each in chosen])
            targets = [target[: self.network.longest] for target in targets]
            sources = self._sources([each.order for each in chosen], True)
            scores = self.network.score(sources, targets)
            for (owner, place), score, target in zip(batch, scores.tolist(), targets, strict=True):
                pools[owner][place] = replace(
                    pools[owner][place], log_probability=score, tokens=len(target)
                )
        return pools

    def _guarantee(self, orders: Sequence[_Order], pools: list[_Pool], wanted: _Wanted) -> None:
        """Search again, more firmly each time, for the sets whose best sentence falls short."""
        # A sentence reads best if it is free, but may not close before it has every concept.
        attempts = [(False, True), (True, True)] if self.settings.tidy else []
        untried = attempts[1:] if self.settings.ideas else attempts  # `_ideas` was the first.
        for forced, whole in [*untried, (True, False)]:
            lacking = [
                index
                for index, pool in enumerate(pools)
                if not (pool and self._satisfies(orders[index], pool[0]))
                and (whole or not (attempts and wanted[index]))
            ]
            plans = [(pools[index] and pools[index][0].plan) or orders[index] for index in lacking]
            rules = [
                self._rule(wanted[index], whole, plan if whole else ())
                for index, plan in zip(lacking, plans, strict=True)
            ]
            if forced:
                found = self._forced(plans, rules)
            else:
                found = self._free(plans, self.settings.beams, False, rules)
            for index, pool in zip(
                lacking, self._rank(plans, found) if whole else found, strict=True
            ):
                # They go first as they are, as their scores are on another input than a search's.
                pools[index][:0] = [replace(each, constrained=True) for each in pool]

    def _forced(self, plans: Sequence[_Order], rules: _Rules) -> list[_Pool]:
        beams = [
            ConstrainedBeam(
                self.network, source, x, self.in_order, self.settings, self._banning(x, rule)
            )
            for source, x, rule in zip(self._sources(plans), plans, rules, strict=True)
        ]
        for batch in self._batches(beams, self.settings.beams):
            run_constrained(self.network, batch, self.settings)
        return [
            self._candidates(x, y, self.settings.beams) for x, y in zip(plans, beams, strict=True)
        ]

    def _free(
        self, orders: Sequence[_Order], width: int, as_set: bool, rules: _Rules = ()
    ) -> list[_Pool]:
        network, longest = self.network, min(self.settings.max_tokens, self.network.longest)
        settings = self.settings.model_copy(update={"max_tokens": longest, "beams": width})
        given = zip(
            self._sources(orders, as_set), orders, rules or [None] * len(orders), strict=True
        )
        beams = [
            Beam(source, concept_tokens(network, x), self._banning(x, rule), self._margin(x))
            for source, x, rule in given
        ]
        for batch in self._batches(beams, width):
            run_beams(network, batch, settings)
        return [self._candidates(x, y, width, as_set) for x, y in zip(orders, beams, strict=True)]

    @cached_property
    def _text(self) -> Callable[[tuple[int, ...]], str]:
        return lru_cache(1 << 14)(self.network.text)

    def _margin(self, order: _Order) -> Margin | None:
        size, end = self.settings.margin, self.network.end
        # A tag is met by choosing among the candidates, so it needs them all.
        return Margin(size, order, self._text, end) if size and not any(map(tag, order)) else None

    def _batches(self, beams: Sequence[_Beam], width: int) -> list[list[_Beam]]:
        return chunks(sorted(beams, key=lambda x: len(x.source)), self._batch_size(width))

    def _batch_size(self, width: int) -> int:
        return batch_size(self.settings, width, self.network.model.device)

    def _rule(self, wishes: Wishes | None, tidy: bool, needed: _Order = ()) -> Rule | None:
        """One sentence, which closes only when it meets the wishes and has what is `needed`."""
        if not (wishes or tidy):
            return None
        network, written = self.network, self._text

        def allows(hypothesis: Hypothesis) -> bool:
            tokens = hypothesis.tokens
            ended = tokens[-1] == network.end
            before = written(tokens[:-1])
            text = before if ended else written(tokens)
            closed = closes(text, ended)
            if (tidy and text[:1].islower()) or (not closed and (ended or closes(before))):
                return False
            if closed and len(covered(needed, text)) < len(needed):
                return False
            return not wishes or wishes.allows(text, closed)

        return allows

    def _banning(self, order: _Order, rule: Rule | None) -> Rule | None:
        def allows(each: Hypothesis) -> bool:
            text, ended = self._text(each.tokens), each.tokens[-1] == self.network.end
            return self.ban.allows(text, ended, order) and (not rule or rule(each))

        return allows if self.ban else rule

    def _candidates(self, order: _Order, beam: Beam, width: int, as_set: bool = False) -> _Pool:
        found: dict[str, Candidate] = {}
        for each in beam.best(self.settings.length_penalty)[:width]:
            text, plan = (
                with_capitals(self.network.text(each.tokens), order),
                [] if as_set else order,
            )
            text = tidy(text) if text and self.settings.tidy else text
            candidate = Candidate.of(order, text, plan, each.log_probability, len(each.tokens))
            found.setdefault(text, candidate)
        return list(found.values())

    def _rank(self, orders: Sequence[_Order], pools: list[_Pool]) -> list[_Pool]:
        search, judged = self.settings.search, self.judge or self.critic
        if not (search or judged or self.settings.stock_penalty or self.settings.guarantee):
            return pools  # Plain beam search, as in the paper.
        # Only the fullest can win, and one that is alone needs no judge.
        fullest = [
            [x.sentence for x in xs if x.coverage == max(y.coverage for y in xs)] for xs in pools
        ]
        rivals = [each if len(each) > 1 else [] for each in fullest]
        scores = iter(self._opinions([*chain(*rivals)]).tolist())
        opinions = [{sentence: next(scores) for sentence in each} for each in rivals]
        penalty, agreement = self.settings.length_penalty, search.agreement if search else 0.0
        return [
            sorted(
                ranked(pool, penalty, agreement, own),
                key=lambda x: not self._satisfies(order, x),
            )
            for order, pool, own in zip(orders, pools, opinions, strict=True)
        ]

    def _opinions(self, sentences: Sequence[str]) -> NDArray[np.float64]:
        found = -self.settings.stock_penalty * np.array([bool(_STOCK.match(x)) for x in sentences])
        if self.judge:
            found += self.settings.language_weight * np.array(self.judge.of_beginnings(sentences))
        if self.critic:
            found += self.settings.critic_weight * np.log(self.critic(sentences))
        return found

    def _satisfies(self, order: _Order, candidate: Candidate) -> bool:
        return candidate.coverage == 1 and (not self.in_order or candidate.order == list(order))

    def _sources(self, orders: Sequence[_Order], as_set: bool = False) -> list[list[int]]:
        sources = self.network.sources([self.generator.input(each, as_set) for each in orders])
        for order, source in zip(orders, sources, strict=True):
            if len(source) > self.network.longest:
                raise TooLongError(
                    f"the set that starts with `{order[0]}` takes {len(source)} tokens, and the "
                    f"model {self.network.longest}; give fewer or shorter concepts"
                )
        return sources


def batch_size(settings: GenerationSettings, width: int, device: torch.device) -> int:
    """Sets in a batch, for a search with `width` beams."""
    return settings.batch_size or max(_ROWS.get(device.type, 128) // width, 1)


def shard_size(settings: GenerationSettings, device: torch.device) -> int:
    """A shard holds a whole batch, where a user or a GPU asks for a large one."""
    large = settings.batch_size or device.type in _ROWS
    return max(settings.shard_sets, batch_size(settings, settings.beams, device) if large else 1)


def cut_order(order: Sequence[str], most: int | None) -> list[Sequence[str]]:
    """The fewest even runs of at most `most`. Clauses are quicker, and make more sense than one."""
    count = math.ceil(len(order) / most) if most else 1
    return [order[n * len(order) // count : (n + 1) * len(order) // count] for n in range(count)]


def joined(order: Sequence[str], pools: Sequence[list[Candidate]]) -> list[Candidate]:
    """The best clauses as one sentence, then the second best, and so on."""
    if len(pools) == 1:
        return pools[0]
    sentences = []
    for rank in range(max(map(len, pools)) * all(pools)):
        parts = [pool[min(rank, len(pool) - 1)] for pool in pools]
        first, *rest = (each.sentence.rstrip(".!? ") for each in parts)
        text = with_capitals("; ".join([first, *map(_lowered, rest)]) + ".", order)
        score, tokens = sum(x.log_probability for x in parts), sum(x.tokens for x in parts)
        sentences.append(Candidate.of(order, text, order, score, tokens))
    return sentences


def _lowered(clause: str) -> str:
    word = re.split(r"\W", clause)[0]
    common = word in ("A", "An", "The") or (word != "I" and readings(word.lower()))
    return clause[0].lower() + clause[1:] if common else clause
