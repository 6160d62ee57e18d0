"""From pair scores to orders and their confidence: the one way, for the stage and the API."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordo.permutations.best import best_order, best_orders
from ordo.permutations.topological import topological_order
from ordo.sentences.orderers.pairs import PairScores, Scored
from ordo.sentences.orderings.consensus import CANDIDATES, Consensus, Reading, most_central
from ordo.sentences.orderings.judge import Judge
from ordo.sentences.orderings.repairs import Orders, Paragraph
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import DecoderFit, raw_log_odds

_JUDGED_ORDERS = 8
"""A judge reads at most so many orders of a document."""
_MARGINS = {"rerank": 6.0, "consensus": 12.0}
"""It skips an order whose score is further than this from the best."""
_READINGS = 3.5
"""Under `consensus`, it does the work of reading the text at most so many times."""
_JUDGED_TOKENS = 2048
"""It also reads a long text in so few orders that they come to this many tokens."""
_SHORTLISTED = {"rerank": _JUDGED_ORDERS, "consensus": CANDIDATES}
_TEMPERATURE = 3.0
"""Turns a difference in two orders' scores into log odds. It was fitted on insertions."""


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
        """List (i, j, chance) for each i that is put before j with a chance `below` this."""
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
    totals: list[float]
    """Each order's score, by the orderer."""
    reading: Reading = field(default_factory=Reading)

    def ranked(self, decoding: DecoderFit) -> list[int]:
        """Rank the indices of the orders, with the answer first."""
        if decoding.consensus:
            chances = decoding.consensus.chances(self.totals[:CANDIDATES], self.reading)
            by_chance = np.argsort(-chances.round(6), kind="stable").tolist()
            best = [most_central(self.orders[:CANDIDATES], chances), *by_chance]
        else:
            judged = np.array(self.reading.log_probabilities)
            combined = decoding.opinion_weight * judged + self.totals[: len(judged)]
            best = np.argsort(-combined, kind="stable").tolist()
        return list(dict.fromkeys([*best, *range(len(self.orders))]))

    def log_odds(self, decoding: DecoderFit, index: int) -> float:
        """Estimate the log odds that the order at `index` is right, before calibration."""
        if decoding.consensus:
            chances = decoding.consensus.chances(self.totals[:CANDIDATES], self.reading)
            if len(chances) == 1:
                return math.inf
            return math.log(chances[index] / max(1 - chances[index], 1e-6))
        scores = self.scored.scores
        if self.pinned is not None:
            scores = PairScores(np.where(self.pinned, np.inf, scores.precedence), None)
        return raw_log_odds(scores, self.orders[index])

    def orderings(self, decoding: DecoderFit, count: int = 1) -> list[Ordering]:
        """Return the best `count` orders.

        The first has the calibrated confidence. Each other has less, by its gap in score, and
        together they never pass 1.
        """
        ranked = self.ranked(decoding)[:count]
        calibrated = decoding.confidence(self.log_odds(decoding, ranked[0]))
        top = self._unless_gibberish(decoding, calibrated)
        orderings = []
        confidence = top
        unspent = 1.0
        for index in ranked:
            gap = min(self.totals[index] - self.totals[ranked[0]], 0)
            confidence = min(confidence, unspent, top * math.exp(gap / _TEMPERATURE))
            orderings.append(_ordering(self.scored, self.orders[index], confidence))
            unspent -= confidence
        return orderings

    def likeliest(self, decoding: DecoderFit) -> Ordering:
        """Return the likeliest order. Its confidence assumes that one of these is right."""
        consensus = decoding.consensus or Consensus(adjacency=1.0, temperature=_TEMPERATURE)
        chances = consensus.chances(self.totals, self.reading)
        confidence = self._unless_gibberish(decoding, chances.max())
        return _ordering(self.scored, self.orders[chances.argmax()], confidence)

    def near_texts(self, margin: float) -> list[str]:
        """List the texts of the first few orders, as far as they score near the best."""
        near = sum(total >= self.totals[0] - margin for total in self.totals[:_JUDGED_ORDERS])
        return [_text(self.scored, order) for order in self.orders[:near]]

    def count_within(self, readings: float) -> int:
        """Count the first orders that come to so many readings. A shared start is read once."""
        lengths = list(map(len, self.scored.sentences))
        starts: set[tuple[int, ...]] = set()
        for count, order in enumerate(self.orders):
            starts.update(tuple(order[: end + 1]) for end in range(len(order)))
            if sum(lengths[start[-1]] for start in starts) > readings * sum(lengths):
                return count
        return len(self.orders)

    def _unless_gibberish(self, decoding: DecoderFit, confidence: float) -> float:
        """Lower a confidence towards that of a guess, by the chance that the text is gibberish."""
        sense = decoding.consensus.chance_of_sense(self.reading) if decoding.consensus else 1.0
        guess = 1 / len(self.orders)
        return confidence - (1 - sense) * max(confidence - guess, 0)


class Decoder:
    """Turns pair scores into orders. Threads may share it. Only a judge makes it import torch."""

    def __init__(
        self, settings: OrderingSettings, language_model: Path | None, device: str | None = None
    ) -> None:
        self.settings = settings
        self.judge = Judge(language_model, device) if language_model else None

    def paragraph(self, scored: Scored, order: list[int]) -> Paragraph:
        """Prepare a document for `check`. Under `consensus`, the judge takes part."""
        judge = self.judge if self.settings.decoder == "consensus" else None
        if not judge:
            return Paragraph(scored.scores, order)

        @cache
        def log_probabilities(orders: Orders) -> list[float]:
            return judge.log_probabilities([_text(scored, candidate) for candidate in orders])

        return Paragraph(scored.scores, order, log_probabilities)

    def shortlists(
        self, batch: list[Scored], count: int = 1, first: int | None = None, last: int | None = None
    ) -> list[Shortlist]:
        """Find each document's best orders: `count`, or more if the decoder chooses among more.

        `first` and `last` are the indices of given sentences that must stand there.
        """
        count = max(count, _SHORTLISTED.get(self.settings.decoder, 1))
        shortlists = [self._shortlist(scored, count, first, last) for scored in batch]
        contenders = [self._contenders(shortlist) for shortlist in shortlists]
        for shortlist, reading in zip(shortlists, self.read(contenders), strict=True):
            shortlist.reading = reading
        return shortlists

    def read(self, documents: Sequence[Sequence[str]]) -> list[Reading]:
        """Have any judge read each document's texts, which are its sentences in several orders."""
        if not self.judge:
            return [Reading() for _ in documents]
        scores = iter(self.judge.log_probabilities(list(chain(*documents))))
        readings = []
        for texts in documents:
            log_probabilities = list(islice(scores, len(texts)))
            if not texts or np.isnan(log_probabilities).any():  # NaN is for a text too long.
                readings.append(Reading())
                continue
            fluency = log_probabilities[0] / max(self.judge.count_tokens(texts[0]), 1)
            readings.append(Reading(log_probabilities, round(fluency, 3)))
        return readings

    def insertion(self, decoding: DecoderFit, scored: Scored) -> Ordering:
        """Find the best place for the last given sentence, among the others as they were given."""
        *others, new = scored.places
        orders = [[*others[:place], new, *others[place:]] for place in range(len(others) + 1)]
        return self.choice(decoding, scored, orders)

    def choice(self, decoding: DecoderFit, scored: Scored, orders: list[list[int]]) -> Ordering:
        """Choose the best of some orders. Under `consensus`, the judge takes part."""
        scores = scored.scores.order_scores(self.settings.adjacency_weight)
        orders = sorted(orders, key=lambda order: (-scores.total(order), order))
        shortlist = Shortlist(scored, None, orders, list(map(scores.total, orders)))
        if decoding.consensus:
            [shortlist.reading] = self.read([self._contenders(shortlist)])
        return shortlist.likeliest(decoding)

    def _contenders(self, shortlist: Shortlist) -> list[str]:
        """List the texts that the judge should read."""
        if not self.judge:
            return []
        texts = shortlist.near_texts(_MARGINS[self.settings.decoder])
        if self.settings.decoder == "rerank":
            return texts if len(texts) > 1 else []
        # Even an order with no rival is read, since it may be gibberish.
        affordable = _JUDGED_TOKENS // max(self.judge.count_tokens(texts[0]), 1)
        return texts[: min(affordable, shortlist.count_within(_READINGS))]

    def _shortlist(
        self, scored: Scored, count: int, first: int | None, last: int | None
    ) -> Shortlist:
        """List the decoder's order, and then the next best that read differently."""
        scores = scored.scores.order_scores(self.settings.adjacency_weight)
        given = np.array(scored.shuffle)
        pinned = ((given == first)[:, None] | (given == last)) & ~np.eye(len(given), dtype=bool)
        has_pins = first is not None or last is not None
        decode = topological_order if self.settings.decoder == "topological" else best_order
        orders = [] if has_pins else [decode(scores)]
        if len(orders) < count:
            # Copies of a sentence keep their order, since swapping them makes no new text.
            text_ids = np.unique_inverse(np.array(scored.sentences, object)).inverse_indices
            forced = pinned | (np.triu(text_ids[:, None] == text_ids, 1) & ~pinned.T)
            for order in best_orders(scores.forcing(forced), count):
                breaks_a_rule = np.tril(forced[np.ix_(order, order)]).any()
                if not breaks_a_rule:
                    orders.append(order)
        by_text: dict[tuple[str, ...], list[int]] = {}
        for order in orders:
            by_text.setdefault(tuple(scored.sentences[index] for index in order), order)
        orders = list(by_text.values())[:count]
        totals = list(map(scores.total, orders))
        return Shortlist(scored, pinned if has_pins else None, orders, totals)


def _text(scored: Scored, order: Sequence[int]) -> str:
    """Join the sentences in a candidate's order, so that the input's order is not in the text."""
    return " ".join(scored.sentences[index] for index in order)


def _ordering(scored: Scored, decoded: list[int], confidence: float) -> Ordering:
    """Translate an order from canonical indices to those of the sentences as they were given."""
    order = [scored.shuffle[index] for index in decoded]
    places = scored.places
    probabilities = scored.scores.probabilities[np.ix_(places, places)].round(4).tolist()
    sentences = [scored.given[index] for index in order]
    return Ordering(sentences, order, round(float(confidence), 4), probabilities)
