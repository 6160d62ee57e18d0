from dataclasses import replace

import numpy as np
import pytest

from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderings.repairs import Checker, Paragraph, moved, moves


def paragraphs(count, noise, scale=1.0, seed=0):
    """Well-ordered ones, as a model with so much noise would score them."""
    draws = np.random.default_rng(seed)
    for size in draws.integers(3, 8, count):
        gaps, errors = (
            -np.subtract.outer(range(size), range(size)),
            draws.normal(size=(2, size, size)),
        )
        before = 2 * np.sign(gaps) + noise * (errors[0] - errors[0].T)
        yield Paragraph(
            PairScores(scale * before, scale * (2 * (gaps == 1) + noise * errors[1])),
            [*range(size)],
        )


def test_each_move_comes_once_with_the_gain_of_brute_force():
    for paragraph in paragraphs(10, 2):
        scores, order = paragraph.scores, paragraph.order[::-1]
        total, size = scores.order_scores().total, len(order)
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


def test_one_odd_paragraph_in_a_small_kind_does_not_silence_the_others():
    usual = list(paragraphs(300, 2.5))
    [clear] = paragraphs(1, 0, 3)
    odd = replace(clear, order=moved(clear.order, 0, 2))
    few = [*paragraphs(25, 2.5, seed=1), odd]
    assert Checker.fit([usual, few]) == Checker.fit([[*usual, *few]])


def test_a_moved_sentence_and_a_stray_one_are_named():
    [paragraph] = paragraphs(1, 0, 3)
    scores, order = paragraph.scores, paragraph.order
    assert Checker().findings(Paragraph(scores, order)) == []
    [found] = Checker().findings(Paragraph(scores, moved(order, 0, 2)))
    assert (found.index, found.place) == (2, 0)
    assert Checker().findings(Paragraph(scores, moved(order, 0, 2)), found.confidence) == []
    stray = replace(scores, belonging=np.where(np.array(order) == 0, -6.0, 4.0))
    [found] = Checker().findings(Paragraph(stray, moved(order, 0, 1)))
    assert (found.index, found.place) == (1, None)


def test_a_model_that_doubts_clean_sentences_gets_a_stricter_limit():
    draws = np.random.default_rng(0)
    doubted = [
        Paragraph(replace(each.scores, belonging=draws.normal(0, 3, len(each.order))), each.order)
        for each in paragraphs(200, 1)
    ]
    assert Checker().rates(doubted)["false_alarms"] > 50
    assert Checker.fit([doubted]).rates(doubted)["false_alarms"] <= 5


def test_two_sentences_get_a_finding_only_at_a_threshold_that_was_asked_for():
    before = np.array([[0, 9.0], [-9.0, 0]])
    swapped = Paragraph(PairScores(before, before), [1, 0])
    assert Checker().findings(swapped) == []
    assert len(Checker().findings(swapped, 0.5)) == 1


def test_a_lower_share_of_false_alarms_holds_on_new_paragraphs():
    checker = Checker.fit([list(paragraphs(600, 2.5))], false_alarms=0.01)
    assert checker.rates(list(paragraphs(600, 2.5, seed=1)))["false_alarms"] < 2.2


@pytest.mark.parametrize(("knowledge", "gain"), [(3, range(15, 100)), (0, range(-8, 8))])
def test_a_judge_restores_more_as_far_as_it_knows_the_order(knowledge, gain):
    def judge(orders):
        noise = [np.random.default_rng(order).normal() for order in orders]
        return [knowledge * (list(x) == sorted(x)) + y for x, y in zip(orders, noise, strict=True)]

    def restored(judge):
        fitted, new = (
            [replace(each, judge=judge) for each in paragraphs(400, 2.5, seed=seed)]
            for seed in (0, 1)
        )
        return Checker.fit([fitted]).rates(new)["restored"]

    assert round(restored(judge) - restored(None)) in gain
