from dataclasses import replace

import numpy as np
import pytest

from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderings.repairs import Checker, moved, moves


def paragraphs(count, noise, scale=1.0, seed=0):
    """Well-ordered ones, as a model with so much noise would score them."""
    draws = np.random.default_rng(seed)
    for size in draws.integers(3, 8, count):
        gaps, errors = (
            -np.subtract.outer(range(size), range(size)),
            draws.normal(size=(2, size, size)),
        )
        before = 2 * np.sign(gaps) + noise * (errors[0] - errors[0].T)
        yield (
            PairScores(scale * before, scale * (2 * (gaps == 1) + noise * errors[1])),
            [*range(size)],
        )


def test_each_move_comes_once_with_the_gain_of_brute_force():
    for scores, order in paragraphs(10, 2):
        order, total, size = order[::-1], scores.worth().total, len(order)
        found, features = moves(scores, order)
        orders = [moved(order, *move) for move in found]
        every = {tuple(moved(order, i, j)) for i in range(size) for j in range(size) if i != j}
        assert sorted(map(tuple, orders)) == sorted(every)
        assert features[:, 3] + features[:, 4] == pytest.approx(
            [total(x) - total(order) for x in orders]
        )


def test_the_fit_holds_false_alarms_for_each_kind_on_new_paragraphs():
    kinds = [(1, 3.0), (2.5, 0.5), (2.5, 3.0)]
    checker = Checker.fit([list(paragraphs(200, *kind)) for kind in kinds])
    rates = [checker.rates(list(paragraphs(400, *kind, seed=1))) for kind in kinds]
    # 8 is two standard errors over 5, for the fit and the measurement together.
    assert 1 < max(each["false_alarms"] for each in rates) < 8
    assert rates[0]["restored"] > 50


def test_a_moved_sentence_and_a_stray_one_are_named():
    [(scores, order)] = paragraphs(1, 0, 3)
    assert Checker().findings((scores, order)) == []
    [found] = Checker().findings((scores, moved(order, 0, 2)))
    assert (found.index, found.place) == (2, 0)
    assert Checker().findings((scores, moved(order, 0, 2)), found.confidence) == []
    stray = replace(scores, belonging=np.where(np.array(order) == 0, -6.0, 4.0))
    [found] = Checker().findings((stray, moved(order, 0, 1)))
    assert (found.index, found.place) == (1, None)


def test_a_model_that_doubts_clean_sentences_gets_a_stricter_limit():
    draws = np.random.default_rng(0)
    doubted = [
        (replace(scores, belonging=draws.normal(0, 3, len(order))), order)
        for scores, order in paragraphs(200, 1)
    ]
    assert Checker().rates(doubted)["false_alarms"] > 50
    assert Checker.fit([doubted]).rates(doubted)["false_alarms"] <= 5
