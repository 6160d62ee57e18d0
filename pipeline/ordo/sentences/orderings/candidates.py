"""A document's best few orders, and the choice among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.best import best_orders
from ordo.sentences.orderers.decoders import decode, order_scores
from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderings.settings import OrderingSettings

_RERANKED, _MARGIN = 8, 6.0
"""A language model reads at most so many orders, of those within this of the best one's score."""

Opinions = Callable[[Sequence[str]], Sequence[float]]
"""From texts to a language model's log probability of each."""


@dataclass(frozen=True)
class Candidate:
    order: list[int]
    worth: float
    """What the orderer's scores give it."""
    opinion: float | None = None
    """A language model's log probability of it, if it was among those read."""


def find_candidates(
    sentences: Sequence[str],
    scores: PairScores,
    settings: OrderingSettings,
    count: int = 1,
    pinned: NDArray[np.bool_] | None = None,
) -> list[Candidate]:
    """The decoder's order, and then the next best that read differently.

    Where `pinned` is true, sentence i must come before sentence j.
    """
    worth = order_scores(scores, settings.adjacency_weight)
    count = max(count, _RERANKED) if settings.decoder == "rerank" else count
    orders = (
        [] if pinned is not None else [decode(scores, settings.decoder, settings.adjacency_weight)]
    )
    if len(orders) < count:
        forced = np.zeros(scores.precedence.shape, bool) if pinned is None else pinned
        # Copies of a sentence keep their order, since swapping them makes no new text.
        texts = np.unique_inverse(np.array(sentences, object)).inverse_indices
        forced = forced | (np.triu(texts[:, None] == texts, 1) & ~forced.T)
        for order in best_orders(worth.forcing(forced), count):
            if not np.tril(forced[np.ix_(order, order)]).any():
                orders.append(order)
    distinct: dict[tuple[str, ...], Candidate] = {}
    for order in orders:
        distinct.setdefault(
            tuple(sentences[k] for k in order), Candidate(order, worth.total(order))
        )
    return list(distinct.values())[:count]


def with_opinions(
    documents: Sequence[Sequence[str]], found: Sequence[list[Candidate]], opinions: Opinions
) -> list[list[Candidate]]:
    """Each text is joined in its candidate's order, so the input's order is not in it."""
    close = [[x for x in each[:_RERANKED] if x.worth >= each[0].worth - _MARGIN] for each in found]
    close = [each if len(each) > 1 else [] for each in close]
    texts = [
        " ".join(sentences[index] for index in candidate.order)
        for sentences, each in zip(documents, close, strict=True)
        for candidate in each
    ]
    heard = iter(opinions(texts))
    return [
        [replace(x, opinion=next(heard)) for x in read] + each[len(read) :]
        for read, each in zip(close, found, strict=True)
    ]


def ranked(candidates: list[Candidate], weight: float) -> list[Candidate]:
    """Those with an opinion are sorted by both scores. The rest follow as they were."""
    read = [(x.worth + weight * x.opinion, x) for x in candidates if x.opinion is not None]
    if np.isnan([total for total, _ in read]).any():
        return candidates
    return [x for _, x in sorted(read, key=lambda pair: -pair[0])] + candidates[len(read) :]
