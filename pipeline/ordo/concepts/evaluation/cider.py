"""CIDEr as coco-caption computes it (CIDEr-D, Vedantam et al. 2015)."""

import math
from collections import Counter
from collections.abc import Sequence

_SIGMA = 6.0
_ORDERS = range(1, 5)

_Gram = tuple[str, ...]


def cider(predictions: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each set's score, from 0 to 10, for tokens separated by spaces.

    N-grams are weighted by how few of these sets have them, so a handful of sets means nothing.
    """
    sets_with = Counter(
        gram
        for group in references
        for gram in {gram for text in group for n in _ORDERS for gram in _grams(text, n)}
    )

    def vector(text: str, n: int) -> dict[_Gram, float]:
        grams = _grams(text, n).items()
        return {g: count * math.log(len(references) / max(sets_with[g], 1)) for g, count in grams}

    scores = []
    for prediction, group in zip(predictions, references, strict=True):
        vectors = {n: vector(prediction, n) for n in _ORDERS}
        total = 0.0
        for reference in group:
            gap = _grams(prediction, 2).total() - _grams(reference, 2).total()
            cosines = sum(_clipped_cosine(vectors[n], vector(reference, n)) for n in _ORDERS)
            total += math.exp(-(gap**2) / (2 * _SIGMA**2)) * cosines / len(_ORDERS)
        scores.append(10 * total / len(group))
    return scores


def _grams(text: str, n: int) -> Counter[_Gram]:
    tokens = text.split()
    return Counter(zip(*(tokens[k:] for k in range(n)), strict=False))


def _clipped_cosine(ours: dict[_Gram, float], theirs: dict[_Gram, float]) -> float:
    shared = sum(min(ours[g], theirs[g]) * theirs[g] for g in ours if g in theirs)
    return shared and shared / (math.hypot(*ours.values()) * math.hypot(*theirs.values()))
