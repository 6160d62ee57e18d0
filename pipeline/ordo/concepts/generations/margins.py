"""Drop the hypotheses that are too far behind to be likely to win."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from ordo.concepts.generations.beams import Hypothesis
from ordo.concepts.generations.wishes import closes
from ordo.concepts.words.alignment import covered


class Margin:
    """For one search, which asks at each step, best first, whether a hypothesis is worth a row.

    It is not if its log-probability is over `size` below that of a rival with as many concepts.
    Its rivals are the open hypotheses of its length, and the sentences that have every concept.
    """

    def __init__(
        self, size: float, concepts: Sequence[str], text: Callable[[tuple[int, ...]], str], end: int
    ):
        self.size, self.whole, self.text, self.end = size, len(concepts), text, end
        self.count = cache(lambda tokens: len(covered(concepts, text(tokens))))
        self.complete = -math.inf
        self.open: dict[int, list[Hypothesis]] = {}

    def __call__(self, hypothesis: Hypothesis) -> bool:
        tokens, total = hypothesis
        ended, bar = tokens[-1] == self.end, total + self.size
        if not ended and self.complete > bar:
            return False
        closed = ended or closes(self.text(tokens))
        if closed and self.count(tokens) == self.whole:
            self.complete = max(self.complete, total)
            return True
        rivals = self.open.setdefault(len(tokens), [])
        ahead = (each.tokens for each in rivals if each.log_probability > bar)
        if not ended and any(self.count(each) >= self.count(tokens) for each in ahead):
            return False
        rivals += [] if closed else [hypothesis]
        return True
