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
from ordo.sentences.orderings.consensus import Consensus, Reading, most_central

ORDERS = [list(order) for order in permutations(range(4))]


@given(st.integers(0, 1000))
def test_the_central_order_has_the_best_expected_tau(seed):
    random = np.random.default_rng(seed)
    orders, chances = random.permutation(ORDERS)[:5], random.dirichlet([1] * 5)
    places = orders.argsort(1)
    expected = [chances @ [kendalltau(a, b).statistic for b in places] for a in places]
    assert expected[most_central(orders, chances)] == pytest.approx(max(expected))


def test_the_fit_recovers_the_weights_that_drew_the_true_orders():
    random, truth = np.random.default_rng(0), Consensus(adjacency=0.5, temperature=2.0)
    batch, golds = [], []
    for _ in range(500):
        before, after = random.normal(0, 2, (2, 4, 4))
        before = before - before.T
        total = OrderScores.of(before / 2, 0.5 * after).total
        golds.append(ORDERS[random.choice(24, p=softmax([total(x) / 2 for x in ORDERS]))])
        batch.append(Scored(list("abcd"), ORDERS[0], list("abcd"), PairScores(before, after)))
    fitted = Consensus.fit(batch, golds)
    assert astuple(fitted)[:2] == pytest.approx(astuple(truth)[:2], rel=0.2)
    weighed = truth.weigh(batch[-1]).scores.order_scores()
    assert weighed.total(golds[-1]) == pytest.approx(total(golds[-1]), abs=1e-4)


def test_the_fit_recovers_the_weight_of_a_judge_that_read_only_some_orders():
    random = np.random.default_rng(0)
    cases = []
    for _ in range(1500):
        totals, read = random.normal(0, 2, 8), random.normal(-300, 4, 8)
        true = random.choice(8, p=softmax(0.7 * totals / 2 + 0.3 * read))
        cases.append((totals, Reading(read[:5].tolist()), true))
    assert Consensus(1.0, 2.0).with_judge(cases).judged == pytest.approx([0.7, 0.3], rel=0.15)


def test_the_judge_shares_out_only_the_chance_of_the_orders_that_it_read():
    consensus = Consensus(1.0, 1.0, judged=(1.0, 1.0))
    reading = Reading([-100.0, -100 + np.log(4)])
    chances = consensus.chances(np.log([0.4, 0.3, 0.2, 0.1]), reading)
    assert chances == pytest.approx([0.7 * 0.4 / 1.6, 0.7 * 1.2 / 1.6, 0.2, 0.1])


def test_a_logistic_fit_recovers_the_line_that_made_the_data():
    random = np.random.default_rng(0)
    features = random.normal([5, -2], [1, 4], (5000, 2))
    positive = random.logistic(features @ [1, 0.5] - 4) > 0
    assert fit_logistic(features, positive) == pytest.approx([-4, 1, 0.5], rel=0.1)
