"""A long list of concepts as several clauses, which is quicker and makes more sense than one."""

import math
import re
from collections.abc import Sequence

from ordo.concepts.generations.stored import Candidate
from ordo.concepts.words.alignment import with_capitals
from ordo.concepts.words.lexicon import readings


def cut_order(order: Sequence[str], most: int | None) -> list[Sequence[str]]:
    """The fewest runs of about equal length, with at most `most` concepts each."""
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
