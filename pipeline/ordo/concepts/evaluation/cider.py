"""CIDEr as coco-caption computes it (CIDEr-D, Vedantam et al. 2015)."""

import math
from collections import Counter
from collections.abc import Sequence

_LENGTH_SIGMA = 6.0
"""The width of the Gaussian penalty on a difference in length."""
_NGRAM_SIZES = range(1, 5)

_Ngram = tuple[str, ...]


def cider(predictions: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Return each set's score, from 0 to 10, for texts whose tokens are separated by spaces.

    N-grams are weighted by how few of these sets have them, so a handful of sets means nothing.
    """
    document_frequency: Counter[_Ngram] = Counter()
    for texts in references:
        document_frequency.update(
            {ngram for text in texts for n in _NGRAM_SIZES for ngram in _ngrams(text, n)}
        )

    def tf_idf(text: str, n: int) -> dict[_Ngram, float]:
        return {
            ngram: count * math.log(len(references) / max(document_frequency[ngram], 1))
            for ngram, count in _ngrams(text, n).items()
        }

    scores = []
    for prediction, texts in zip(predictions, references, strict=True):
        predicted = {n: tf_idf(prediction, n) for n in _NGRAM_SIZES}
        total = 0.0
        for reference in texts:
            # coco-caption measures a sentence's length in bigrams.
            length_gap = _ngrams(prediction, 2).total() - _ngrams(reference, 2).total()
            length_penalty = math.exp(-(length_gap**2) / (2 * _LENGTH_SIGMA**2))
            cosines = [_clipped_cosine(predicted[n], tf_idf(reference, n)) for n in _NGRAM_SIZES]
            total += length_penalty * sum(cosines) / len(cosines)
        scores.append(10 * total / len(texts))
    return scores


def _ngrams(text: str, n: int) -> Counter[_Ngram]:
    tokens = text.split()
    return Counter(tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1))


def _clipped_cosine(predicted: dict[_Ngram, float], reference: dict[_Ngram, float]) -> float:
    """Return a cosine in which no n-gram counts for more than it has in the reference."""
    product = sum(
        min(weight, reference[ngram]) * reference[ngram]
        for ngram, weight in predicted.items()
        if ngram in reference
    )
    if not product:
        return 0.0
    return product / (math.hypot(*predicted.values()) * math.hypot(*reference.values()))
