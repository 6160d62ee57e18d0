"""The best order, against trying every permutation; and the search for long documents.

The scores count which word comes before which, and directly before, in NIPS abstracts' sentences.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise, permutations

import numpy as np

from benchmarks.figures import Figure, race, speed_up
from benchmarks.inputs import Inputs
from ordo.permutations.best import best_order
from ordo.permutations.scores import OrderScores

_ITEMS, _PROBLEMS = 8, 20


def decoding(inputs: Inputs) -> Iterator[Figure]:
    texts = [text.split() for each in inputs.documents("nips") for text in each.sentences]
    words = [word for word, _ in Counter(word for text in texts for word in text).most_common(400)]
    before = _counts(texts, words, lambda text: combinations(text, 2))
    matrices = np.log((before + 1) / (before.T + 1)), np.log1p(_counts(texts, words, pairwise))

    def problems(size: int, count: int) -> list[OrderScores]:
        random = np.random.default_rng(0)
        chosen = (random.permutation(len(words))[:size] for _ in range(count))
        return [OrderScores.of(*(x[np.ix_(each, each)] for x in matrices)) for each in chosen]

    orders = np.array(list(permutations(range(_ITEMS))))
    early, late = np.triu_indices(_ITEMS, 1)
    pairs = orders[:, early] * _ITEMS + orders[:, late]
    neighbours = orders[:, :-1] * _ITEMS + orders[:, 1:]

    def brute_force(scores: OrderScores) -> list[int]:
        totals = scores.precedence.take(pairs).sum(1) + scores.adjacency.take(neighbours).sum(1)
        return orders[totals.argmax()].tolist()

    small = problems(_ITEMS, _PROBLEMS)
    totals = ([each.total(solve(each)) for each in small] for solve in (best_order, brute_force))
    np.testing.assert_allclose(*totals)
    times = race(
        lambda: list(map(best_order, small)), lambda: list(map(brute_force, small)), rounds=10
    )
    name = f"Best order of {_ITEMS}, against every permutation"
    yield speed_up(name, *(each / _PROBLEMS for each in times), least=20)
    for size, count, most in ((14, 5, np.inf), (40, _PROBLEMS, 50), (200, 3, np.inf)):
        slowest = max(race(*(partial(best_order, x) for x in problems(size, count)), rounds=3))
        yield Figure(
            f"Best order of {size}", 1000 * slowest, "ms", f"slowest of {count}", most=most
        )


def _counts(
    texts: Sequence[Sequence[str]],
    words: Sequence[str],
    pairs: Callable[[list[int]], Iterable[tuple[int, int]]],
) -> np.ndarray:
    numbers = {word: number for number, word in enumerate(words)}
    counts = np.zeros((len(words), len(words)))
    for text in texts:
        for pair in pairs([numbers[word] for word in text if word in numbers]):
            counts[pair] += 1
    return counts
