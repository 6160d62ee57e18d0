"""From pair scores to orders and their confidence: the one way, for the stage and the API."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.best import best_order, best_orders
from ordo.permutations.topological import topological_order
from ordo.sentences.orderers.pairs import PairScores, Scored
from ordo.sentences.orderings.consensus import CANDIDATES, most_central
from ordo.sentences.orderings.judge import Judge, Opinion
from ordo.sentences.orderings.repairs import Orders, Paragraph
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import Decoding, raw_log_odds

_RERANKED, _MARGIN = 8, 6.0
"""A language model reads at most so many orders, of those within this of the best one's score."""
_SHORTLISTED = {"rerank": _RERANKED, "consensus": CANDIDATES}
_TEMPERATURE = 3.0
"""Turns a difference in worth into log odds. It calibrates insertions into validation documents."""


@dataclass(frozen=True)
class Ordering:
    """One document in its predicted order."""

    sentences: list[str]
    """As they were given, first to last."""
    order: list[int]
    """Indices into the input: `sentences[k]` is `input[order[k]]`."""
    confidence: float
    """The chance that the whole order is right, as calibrated on the validation documents."""
    probabilities: list[list[float]]
    """`probabilities[i][j]` is the chance that `input[i]` comes before `input[j]`."""

    def doubtful_pairs(self, below: float = 0.75) -> list[tuple[int, int, float]]:
        """(i, j, chance) for each pair that the order has as i before j, with a chance `below`."""
        pairs = [
            (i, j, self.probabilities[i][j])
            for place, i in enumerate(self.order)
            for j in self.order[place + 1 :]
        ]
        return sorted((pair for pair in pairs if pair[2] < below), key=lambda pair: pair[2])


@dataclass
class Shortlist:
    """A document's best few orders, as indices into its canonical order."""

    scored: Scored
    pinned: NDArray[np.bool_] | None
    """(n, n): where i must come before j."""
    orders: list[list[int]]
    worths: list[float]
    """What the orderer's scores give each."""
    opinions: Sequence[float] = ()
    """A language model's log probability of the first few."""

    def ranked(self, decoding: Decoding) -> list[int]:
        """Indices of the orders, from the answer down."""
        if decoding.consensus:
            candidates = self.orders[:CANDIDATES]
            best = [most_central(candidates, decoding.consensus.chances(self.worths[:CANDIDATES]))]
        else:
            read = len(self.opinions)
            totals = decoding.opinion_weight * np.array(self.opinions) + self.worths[:read]
            best = [] if np.isnan(totals).any() else np.argsort(-totals, kind="stable").tolist()
        return [*best, *(index for index in range(len(self.orders)) if index not in best)]

    def log_odds(self, decoding: Decoding, index: int) -> float:
        """That one of the orders is right, before calibration."""
        if decoding.consensus:
            chances = decoding.consensus.chances(self.worths[:CANDIDATES])
            if len(chances) == 1:
                return math.inf
            return math.log(chances[index] / max(1 - chances[index], 1e-6))
        scores = self.scored.scores
        if self.pinned is not None:
            scores = PairScores(np.where(self.pinned, np.inf, scores.precedence), None)
        return raw_log_odds(scores, self.orders[index])

    def orderings(self, decoding: Decoding, count: int = 1) -> list[Ordering]:
        """The first has the calibrated confidence, and the rest less, as they are worth less."""
        ranked = self.ranked(decoding)[:count]
        top = decoding.confidence(self.log_odds(decoding, ranked[0]))
        guess = 1 / len(self.orders)
        top = chance = _doubted(top, guess, self.scored)
        orderings, left = [], 1.0
        for index in ranked:
            gap = min(self.worths[index] - self.worths[ranked[0]], 0)
            chance = min(chance, left, top * math.exp(gap / _TEMPERATURE))
            orderings.append(_ordering(self.scored, self.orders[index], chance))
            left -= chance
        return orderings


class Decoder:
    """Safe to share between threads. It imports torch only for a language model."""

    def __init__(
        self, settings: OrderingSettings, language_model: Path | None, device: str | None = None
    ) -> None:
        self.settings = settings
        self.judge = Judge(language_model, device) if language_model else None

    def opinion(self, scored: Scored) -> Opinion | None:
        return self.judge.opinion(scored) if self.judge else None

    def weighed(self, decoding: Decoding, batch: list[Scored]) -> list[Scored]:
        """Give each document one set of scores, from the network, any reader and any judge."""
        batch = decoding.blended(batch)
        if decoding.consensus:
            return [decoding.consensus.weigh(scored, self.opinion(scored)) for scored in batch]
        return batch

    def paragraph(self, scored: Scored, order: list[int]) -> Paragraph:
        """A document as `check` takes it. A consensus's judge reads each set of orders once."""
        judge = self.judge if self.settings.decoder == "consensus" else None
        if not judge:
            return Paragraph(scored.scores, order)

        @cache
        def read(orders: Orders) -> list[float]:
            return judge.log_probabilities([_text(scored, each) for each in orders])

        return Paragraph(scored.scores, order, read)

    def shortlists(
        self, batch: list[Scored], count: int = 1, first: int | None = None, last: int | None = None
    ) -> list[Shortlist]:
        """`first` and `last` are indices of given sentences that must stand there."""
        count = max(count, _SHORTLISTED.get(self.settings.decoder, 1))
        found = [self._shortlist(scored, count, first, last) for scored in batch]
        if self.judge and self.settings.decoder == "rerank":
            texts = list(map(_contenders, found))
            heard = iter(self.judge.log_probabilities([text for own in texts for text in own]))
            for shortlist, own in zip(found, texts, strict=True):
                shortlist.opinions = [next(heard) for _ in own]
        return found

    def insertion(self, scored: Scored) -> Ordering:
        """The best place for the last given sentence, among the others as they were given."""
        *others, new = scored.places
        places = range(len(others) + 1)
        return self.choice(scored, [[*others[:place], new, *others[place:]] for place in places])

    def choice(self, scored: Scored, orders: list[list[int]]) -> Ordering:
        """The best of some orders, with its chance if one of them is right."""
        orders = sorted(orders)  # So that a tie breaks on content.
        worth = scored.scores.order_scores(self.settings.adjacency_weight)
        worths = np.array(list(map(worth.total, orders)))
        shares = np.exp((worths - worths.max()) / _TEMPERATURE)
        confidence = _doubted(1 / shares.sum(), 1 / len(orders), scored)
        return _ordering(scored, orders[worths.argmax()], confidence)

    def _shortlist(
        self, scored: Scored, count: int, first: int | None, last: int | None
    ) -> Shortlist:
        """The decoder's order, and then the next best that read differently."""
        worth, given = (
            scored.scores.order_scores(self.settings.adjacency_weight),
            np.array(scored.shuffle),
        )
        pinned = ((given == first)[:, None] | (given == last)) & ~np.eye(len(given), dtype=bool)
        free = first is None and last is None
        decode = topological_order if self.settings.decoder == "topological" else best_order
        orders = [decode(worth)] if free else []
        if len(orders) < count:
            # Copies of a sentence keep their order, since swapping them makes no new text.
            texts = np.unique_inverse(np.array(scored.sentences, object)).inverse_indices
            forced = pinned | (np.triu(texts[:, None] == texts, 1) & ~pinned.T)
            best = best_orders(worth.forcing(forced), count)
            orders += (order for order in best if not np.tril(forced[np.ix_(order, order)]).any())
        distinct: dict[tuple[str, ...], list[int]] = {}
        for order in orders:
            distinct.setdefault(tuple(scored.sentences[index] for index in order), order)
        orders = list(distinct.values())[:count]
        return Shortlist(scored, None if free else pinned, orders, list(map(worth.total, orders)))


def _doubted(confidence: float, guess: float, scored: Scored) -> float:
    """As far as the text may be gibberish, an answer is no better than a guess."""
    return confidence - (1 - scored.sense) * max(confidence - guess, 0)


def _contenders(found: Shortlist) -> list[str]:
    close = sum(worth >= found.worths[0] - _MARGIN for worth in found.worths[:_RERANKED])
    orders = found.orders[:close] if close > 1 else []
    return [_text(found.scored, order) for order in orders]


def _text(scored: Scored, order: Sequence[int]) -> str:
    """Join the sentences in a candidate's order, so that the input's order is not in the text."""
    return " ".join(scored.sentences[index] for index in order)


def _ordering(scored: Scored, decoded: list[int], confidence: float) -> Ordering:
    order, back = [scored.shuffle[index] for index in decoded], scored.places
    probabilities = scored.scores.probabilities[np.ix_(back, back)].round(4).tolist()
    sentences = [scored.given[index] for index in order]
    return Ordering(sentences, order, round(float(confidence), 4), probabilities)
