"""Propose, then rank: from orders of concepts to each one's candidate sentences, best first."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from ordo.concepts.generations.proposers import Fallback, Pool, Proposer, merged
from ordo.concepts.generations.ranking import Ranker
from ordo.concepts.generations.search import Query
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.words.alignment import with_capitals
from ordo.concepts.words.lexicon import readings


@dataclass(frozen=True)
class ProposeAndRank:
    proposers: Sequence[Proposer]
    """They are asked in turn, and all their candidates compete."""
    ranker: Ranker | None = None
    """With none, the first proposer's own order stands, as in the paper."""
    fallbacks: Sequence[Fallback] = ()
    """They are tried in turn for each set whose best sentence is not yet acceptable."""
    keep_order: bool = False
    """Whether an acceptable sentence has the concepts in the order given, as well as all."""
    clause_concepts: int | None = None
    """A set with more concepts is written in clauses."""

    def __call__(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        """Return each query's candidates, best first. Its constraints may leave it none."""
        clauses_by_query = list(map(self._clauses, queries))
        pools = [*chain(*clauses_by_query)]
        for proposer in self.proposers:
            self._add(proposer, pools)
        for fallback in self.fallbacks:
            self._fall_back(fallback, pools)
        return [
            join_clauses(query.order, [clause.candidates for clause in clauses])
            for query, clauses in zip(queries, clauses_by_query, strict=True)
        ]

    def _clauses(self, query: Query) -> list[Pool]:
        orders = cut_order(query.order, self.clause_concepts)
        constraints = [constraint.for_clause(len(orders)) for constraint in query.constraints]
        return [Pool(order, constraints) for order in orders]

    def _add(self, proposer: Proposer, pools: Sequence[Pool]) -> None:
        grown = []
        for pool, proposed in zip(pools, proposer(pools), strict=True):
            if not proposed:
                continue
            pool.candidates = merged(pool.candidates + proposed) if pool.candidates else proposed
            grown.append(pool)
        rankings = self._ranked(grown, [pool.candidates for pool in grown])
        for pool, ranking in zip(grown, rankings, strict=True):
            pool.candidates = ranking

    def _fall_back(self, fallback: Fallback, pools: Sequence[Pool]) -> None:
        short = [
            pool
            for pool in pools
            if not (pool.candidates and self._is_acceptable(pool, pool.candidates[0]))
        ]
        proposed = fallback(short)
        if fallback.whole_sentences:
            proposed = self._ranked(short, proposed)
        for pool, candidates in zip(short, proposed, strict=True):
            # They do not compete with the others, whose scores may be on another input.
            pool.candidates = candidates + pool.candidates

    def _ranked(self, pools: list[Pool], groups: list[list[Candidate]]) -> list[list[Candidate]]:
        """Rank a group of candidates for each pool, and put the acceptable ones first."""
        if not self.ranker:
            return groups
        return [
            sorted(ranking, key=lambda candidate: not self._is_acceptable(pool, candidate))
            for pool, ranking in zip(pools, self.ranker(groups), strict=True)
        ]

    def _is_acceptable(self, pool: Pool, candidate: Candidate) -> bool:
        if self.keep_order and candidate.order != list(pool.order):
            return False
        return candidate.coverage == 1


def cut_order(order: Sequence[str], most: int | None) -> list[Sequence[str]]:
    """Cut an order into the fewest even runs of at most `most` concepts.

    A clause for each run is quicker to write than one long sentence, and makes more sense.
    """
    count = math.ceil(len(order) / most) if most else 1
    return [order[n * len(order) // count : (n + 1) * len(order) // count] for n in range(count)]


def join_clauses(order: Sequence[str], clauses: Sequence[list[Candidate]]) -> list[Candidate]:
    """Join the best candidate of each clause into a sentence, then the second best, and so on."""
    if len(clauses) == 1:
        return clauses[0]
    if not all(clauses):
        return []
    sentences = []
    for rank in range(max(map(len, clauses))):
        parts = [candidates[min(rank, len(candidates) - 1)] for candidates in clauses]
        first, *rest = (part.sentence.rstrip(".!? ") for part in parts)
        text = with_capitals("; ".join([first, *map(_uncapitalised, rest)]) + ".", order)
        log_probability = sum(part.log_probability for part in parts)
        tokens = sum(part.tokens for part in parts)
        sentences.append(Candidate.of(order, text, order, log_probability, tokens))
    return sentences


def _uncapitalised(clause: str) -> str:
    """Return the clause with its first word in lower case, unless that may be a name."""
    word = re.split(r"\W", clause)[0]
    is_common = word in ("A", "An", "The") or (word != "I" and readings(word.lower()))
    return clause[0].lower() + clause[1:] if is_common else clause
