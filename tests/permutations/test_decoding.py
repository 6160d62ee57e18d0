from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.permutations.best import EXACT_ITEMS, best_order, best_orders
from ordo.permutations.local_search import local_search
from ordo.permutations.scores import OrderScores
from ordo.permutations.topological import topological_order

seeds = st.integers(0, 10**6)


def random_scores(size, seed):
    return OrderScores.of(*np.random.default_rng(seed).normal(size=(2, size, size)))


def noisy_scores(size, seed, noise):
    """A hidden order, and scores that favour it."""
    random = np.random.default_rng(seed)
    places = random.permutation(size)
    signal = np.sign(places - places[:, None]) + noise * random.normal(size=(size, size))
    return places.argsort().tolist(), OrderScores.of(signal)


def worth(scores, order):
    before = sum(scores.precedence[i, j] for i, j in combinations(order, 2))
    return before + sum(scores.adjacency[i, j] for i, j in pairwise(order))


@given(st.integers(1, 6), seeds)
def test_the_best_orders_are_those_of_brute_force(size, seed):
    scores = random_scores(size, seed)
    ranked = sorted(map(list, permutations(range(size))), key=lambda each: -worth(scores, each))
    assert best_order(scores) == ranked[0]
    assert best_orders(scores, 7) == ranked[:7]
    assert scores.total(ranked[0]) == pytest.approx(worth(scores, ranked[0]))


def test_eight_items_match_brute_force():
    scores = random_scores(8, 0)
    assert tuple(best_order(scores)) == max(permutations(range(8)), key=lambda o: worth(scores, o))


def test_the_search_finds_the_exact_answer_on_most_noisy_documents():
    assert EXACT_ITEMS >= 12
    cases = [noisy_scores(12, seed, noise=1.5)[1] for seed in range(20)]
    gaps = [each.total(best_order(each)) - each.total(local_search(each, 1)[0]) for each in cases]
    assert min(gaps) > -1e-9
    assert sum(gap < 1e-9 for gap in gaps) >= 18


@pytest.mark.parametrize("size", [15, 40, 200])
def test_a_long_document_gets_an_order_as_good_as_the_hidden_one(size):
    hidden, scores = noisy_scores(size, 0, noise=1)
    order = best_order(scores)
    assert sorted(order) == list(range(size))
    assert scores.total(order) >= max(map(scores.total, [hidden, topological_order(scores)]))


def test_no_single_move_improves_a_searched_order():
    scores = random_scores(16, 1)
    order = best_order(scores)
    for old, new in permutations(range(16), 2):
        moved = order.copy()
        moved.insert(new, moved.pop(old))
        assert worth(scores, moved) <= worth(scores, order) + 1e-6


@given(st.integers(1, 20), seeds)
def test_consistent_pairs_sort_into_their_order(size, seed):
    hidden, scores = noisy_scores(size, seed, noise=0)
    assert topological_order(scores) == hidden


@given(st.integers(2, 8), seeds, st.randoms())
def test_renumbering_the_items_changes_no_order_even_with_cycles(size, seed, random):
    scores, names = random_scores(size, seed), random.sample(range(size), size)
    grid = np.ix_(names, names)
    renumbered = OrderScores.of(scores.precedence[grid], scores.adjacency[grid])
    for decoder in (topological_order, best_order):
        assert [names[item] for item in decoder(renumbered)] == decoder(scores)


def test_coin_flips_gain_nothing_from_items_numbered_in_gold_order():
    orders = [topological_order(random_scores(5, seed)) for seed in range(400)]
    right = np.mean([i < j for order in orders for i, j in combinations(order, 2)])
    assert right == pytest.approx(0.5, abs=0.03)


def test_scores_that_are_not_finite_are_refused():
    with pytest.raises(ValueError, match="finite"):
        OrderScores.of([[0, np.nan], [0, 0]])
