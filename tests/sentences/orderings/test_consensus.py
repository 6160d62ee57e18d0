from dataclasses import astuple
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import kendalltau

from ordo.permutations.scores import OrderScores
from ordo.regression import fit_logistic
from ordo.sentences.orderers.pairs import PairScores, Scored
from ordo.sentences.orderings.consensus import Consensus, most_central
from ordo.sentences.orderings.judge import JudgeScores

ORDERS = [list(order) for order in permutations(range(4))]


@given(st.integers(0, 1000))
def test_the_central_order_has_the_best_expected_tau(seed):
    random = np.random.default_rng(seed)
    orders, chances = random.permutation(ORDERS)[:5], random.dirichlet([1] * 5)
    places = orders.argsort(1)
    expected = [chances @ [kendalltau(a, b).statistic for b in places] for a in places]
    assert expected[most_central(orders, chances)] == pytest.approx(max(expected))


def test_the_fit_recovers_the_weights_that_drew_the_true_orders():
    random, truth = np.random.default_rng(0), Consensus(adjacency=0.5, judge=1.5, temperature=2.0)
    batch, golds, opinions = [], [], []
    for _ in range(500):
        before, after, gains = random.normal(0, 2, (3, 4, 4))
        before = before - before.T
        total = OrderScores.of(before / 2, 0.5 * after + 1.5 * gains).total
        golds.append(ORDERS[random.choice(24, p=softmax([total(x) / 2 for x in ORDERS]))])
        batch.append(Scored(list("abcd"), ORDERS[0], list("abcd"), PairScores(before, after)))
        opinions.append(JudgeScores(gains, 0))
    fitted = Consensus.fit(batch, golds, opinions)
    assert astuple(fitted)[:3] == pytest.approx(astuple(truth)[:3], rel=0.2)
    weighed = truth.combine(batch[-1], opinions[-1]).scores.order_scores()
    assert weighed.total(golds[-1]) == pytest.approx(total(golds[-1]), abs=1e-4)


def test_a_logistic_fit_recovers_the_line_that_made_the_data():
    random = np.random.default_rng(0)
    features = random.normal([5, -2], [1, 4], (5000, 2))
    positive = random.logistic(features @ [1, 0.5] - 4) > 0
    assert fit_logistic(features, positive) == pytest.approx([-4, 1, 0.5], rel=0.1)
