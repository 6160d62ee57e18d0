"""Proposers: the ways to get candidate sentences for a batch of concept sets."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Protocol

import numpy as np

from ordo.concepts.generations.beam_search.pruning import ParaphraseFilter
from ordo.concepts.generations.constraints import AllConcepts, Capitalised, Constraint, OneSentence
from ordo.concepts.generations.ranking import probability_shares, ranked
from ordo.concepts.generations.search import BeamSearch, Query
from ordo.concepts.generations.settings import SearchSettings
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.words.alignment import mentioned
from ordo.permutations.best import best_orders
from ordo.permutations.canonical import canonical
from ordo.permutations.scores import Matrix, OrderScores

TIDY = (Capitalised(), OneSentence())
TIDY_AND_COMPLETE = (*TIDY, AllConcepts())

_CONVINCING_SENSE = 0.8
_SENTENCES_PER_PLAN = 2
"""Rescoring costs a third of a search, so only a plan's best sentences are rescored."""
_OWN_DRAFT_WEIGHT = 100.0
"""The weight of a draft's own order in its plan, beside 1 for all the drafts together."""
_GIVEN_PLAN_WEIGHT = 0.25


@dataclass
class Pool:
    """One concept set, with the candidates that have been proposed for it, best first."""

    order: Sequence[str]
    constraints: Sequence[Constraint] = ()
    candidates: list[Candidate] = field(default_factory=list)

    def query(self, *more: Constraint, order: Sequence[str] | None = None) -> Query:
        """Ask for sentences under more constraints, and perhaps from another order."""
        return Query(order or self.order, [*self.constraints, *more])


class Proposer(Protocol):
    def __call__(self, pools: Sequence[Pool]) -> list[list[Candidate]]:
        """Return new candidates for each pool, or none for a pool that needs no more."""


@dataclass(frozen=True)
class FromPlan:
    """One beam search from the planned order, as in the paper."""

    search: BeamSearch
    constraints: Sequence[Constraint] = ()

    def __call__(self, pools: Sequence[Pool]) -> list[list[Candidate]]:
        return self.search.free([pool.query(*self.constraints) for pool in pools])


@dataclass(frozen=True)
class DistinctIdeas:
    """Searches with no paraphrases, from the order and from its reverse, which gives new roles."""

    search: BeamSearch
    reverse: bool = True

    def __call__(self, pools: Sequence[Pool]) -> list[list[Candidate]]:
        queries = []
        for pool in pools:
            orders = [pool.order]
            if self.reverse and len(pool.order) > 1:
                orders.append(pool.order[::-1])
            # The filter comes last, so that it remembers only what all the others allow.
            queries.append(
                [pool.query(*TIDY_AND_COMPLETE, ParaphraseFilter(), order=way) for way in orders]
            )
        return [
            merged(chain(*results), self.search.margin_for(pool.order))
            for pool, results in zip(pools, _search_groups(self.search, queries), strict=True)
        ]


@dataclass(frozen=True)
class PlanSearch:
    """Draft from the set, write from the drafts' orders, and score all as written from the set."""

    drafting: BeamSearch
    realising: BeamSearch
    settings: SearchSettings

    def __call__(self, pools: Sequence[Pool]) -> list[list[Candidate]]:
        all_drafts = self.drafting.free([pool.query() for pool in pools])
        queries = [
            [pool.query(order=plan) for plan in likely_plans(pool.order, drafts, self.settings)]
            for pool, drafts in zip(pools, all_drafts, strict=True)
        ]
        all_realised = [
            self._best_new(results, drafts)
            for results, drafts in zip(
                _search_groups(self.realising, queries), all_drafts, strict=True
            )
        ]
        rescored = iter(replace(self.realising, as_set=True).rescored([*chain(*all_realised)]))
        return [
            drafts + [next(rescored) for _ in realised]
            for drafts, realised in zip(all_drafts, all_realised, strict=True)
        ]

    def _best_new(self, results: list[list[Candidate]], drafts: list[Candidate]) -> list[Candidate]:
        """Return the best sentences from each plan that no draft or earlier plan has given."""
        seen = {draft.sentence for draft in drafts}
        new = []
        for candidates in results:
            best = ranked(candidates, self.realising.limits.length_penalty)[:_SENTENCES_PER_PLAN]
            new += [candidate for candidate in best if candidate.sentence not in seen]
            seen.update(candidate.sentence for candidate in best)
        return new


@dataclass(frozen=True)
class WhereDoubted:
    """Ask another proposer, but only for the pools whose best sentence the critic doubts."""

    critic: Callable[[Sequence[str]], list[float]]
    proposer: Proposer

    def __call__(self, pools: Sequence[Pool]) -> list[list[Candidate]]:
        best = [pool.candidates[0].sentence for pool in pools if pool.candidates]
        sense = dict(zip(best, self.critic(best), strict=True))
        doubted = [
            index
            for index, pool in enumerate(pools)
            if not pool.candidates or sense[pool.candidates[0].sentence] < _CONVINCING_SENSE
        ]
        proposed = self.proposer([pools[index] for index in doubted])
        by_index = dict(zip(doubted, proposed, strict=True))
        return [by_index.get(index, []) for index in range(len(pools))]


@dataclass(frozen=True)
class Fallback:
    """Search again from the plan of each pool's best sentence, which falls short."""

    search: Callable[[Sequence[Query]], list[list[Candidate]]]
    whole_sentences: bool
    """Whether it gives only whole sentences with every concept, which the scorers can rank."""

    def __call__(self, pools: Sequence[Pool]) -> list[list[Candidate]]:
        constraints = TIDY_AND_COMPLETE if self.whole_sentences else ()
        queries = []
        for pool in pools:
            plan = pool.candidates[0].plan if pool.candidates else None
            queries.append(pool.query(*constraints, order=plan))
        return [
            [replace(candidate, constrained=True) for candidate in candidates]
            for candidates in self.search(queries)
        ]


def merged(candidates: Iterable[Candidate], margin: float | None = None) -> list[Candidate]:
    """Return each sentence once, at its likeliest, and none that is `margin` below the best."""
    rising = sorted(candidates, key=lambda candidate: candidate.log_probability)
    floor = rising[-1].log_probability - margin if rising and margin else -math.inf
    by_sentence = {
        candidate.sentence: candidate for candidate in rising if candidate.log_probability > floor
    }
    return list(by_sentence.values())


def likely_plans(
    given: Sequence[str], drafts: Sequence[Candidate], settings: SearchSettings
) -> list[list[str]]:
    """Return the best drafts' orders, with each missing concept where the other drafts have it."""
    if not drafts:
        return []
    concepts = canonical(given)
    votes = [_precedence(mentioned(concepts, draft.sentence), concepts) for draft in drafts]
    consensus = np.tensordot(probability_shares(drafts), votes, 1)
    consensus += _GIVEN_PLAN_WEIGHT * _precedence(given, concepts)
    prioritised = []
    for draft_rank, draft in enumerate(drafts[: settings.plans]):
        if draft.coverage == 1 and settings.realise == "incomplete":
            break
        scores = OrderScores.of(_OWN_DRAFT_WEIGHT * votes[draft_rank] + consensus)
        count = settings.plans - draft_rank if draft.coverage < 1 else 1
        for order_rank, order in enumerate(best_orders(scores, count)):
            prioritised.append((draft_rank + order_rank, order_rank, tuple(order)))
    distinct = dict.fromkeys(order for _, _, order in sorted(prioritised))
    return [[concepts[index] for index in order] for order in distinct][: settings.plans]


def _precedence(order: Sequence[str], concepts: Sequence[str]) -> Matrix:
    """Return an (m, m) matrix with 1 where `order` has concept i before concept j."""
    places = np.array([order.index(word) if word in order else np.nan for word in concepts])
    return (places[:, None] < places).astype(float)


def _search_groups(search: BeamSearch, groups: list[list[Query]]) -> list[list[list[Candidate]]]:
    """Search for all the groups' queries in one call, and group the results in the same way."""
    results = iter(search.free([*chain(*groups)]))
    return [[next(results) for _ in group] for group in groups]
