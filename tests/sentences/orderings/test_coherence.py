from dataclasses import replace

import numpy as np
import pytest

from ordo.sentences.orderers.pairs import PairScores, Scored
from ordo.sentences.orderings.coherence import Coherence, features, freshness, opening

STORY = ["The mayor opened the new bridge.", "It took four years to build.", "Crowds came to look."]


def sure(sentences, order=(0, 1, 2)):
    """Scores that are sure of the order 0, 1, 2, for the sentences given in `order`."""
    gaps = np.arange(3) - np.arange(3)[:, None]
    scores = PairScores(6.0 * np.sign(gaps), np.where(gaps == 1, 6.0, -6.0))
    return Scored(
        [sentences[k] for k in order], [order.index(k) for k in range(3)], sentences, scores
    )


def test_freshness_is_the_share_of_word_pairs_that_were_not_just_said():
    said = ["a b c d e", "a b f g h", "x y x y x", "z", "q r s", "a b c d e", "q r s"]
    assert freshness([x.split() for x in said]).tolist() == [1, 1, 0.75, 1, 1, 1, 0.5]


def test_the_opening_is_the_chance_of_having_no_predecessor():
    odds = np.array([[9, 1, 1], [3, 9, 1], [1, 1, 9]])
    assert opening(PairScores(np.zeros((3, 3)), np.log(odds)), 0) == pytest.approx(1 / (1 + 3 + 1))
    assert opening(PairScores(np.zeros((3, 3)), None), 0) == pytest.approx(1 / 4)


def test_only_the_whole_text_measure_sees_a_repeat_and_it_points_at_it():
    repeated = sure([*STORY[:2], "It took FOUR years to build ."])
    assert Coherence.of(repeated, False) == Coherence.of(sure(STORY), False) > 0.9
    found = Coherence.of(repeated, True)
    assert (found.weakest_join, found < 0.1, Coherence.of(sure(STORY), True) > 0.9) == (
        (1, 2),
        1,
        1,
    )


def test_a_text_that_starts_with_its_last_sentence_pays_for_that_too():
    found = Coherence.of(sure(STORY, (2, 0, 1)), True)
    chances = [(1 + np.exp(6) + np.exp(-6)) ** -0.5, *found.joins]
    assert np.log(found) == pytest.approx(np.log(chances).sum() * 15 / 16, rel=0.1)


def test_a_pair_reader_judges_the_joins_and_a_stray_sentence_still_counts():
    scored = sure(STORY)
    read = np.full((2, 3, 3), np.nan)
    read[1, [0, 1], [1, 2]] = np.log([3, 1 / 3])
    scores = replace(scored.scores, second=read)
    assert Coherence.of(replace(scored, scores=scores), True).joins == [0.9, 0.5]
    scores = replace(scores, belonging=np.array([0.0, 30, 30]))
    assert Coherence.of(replace(scored, scores=scores), True).joins == [0.45, 0.5]


def test_the_judged_features_are_the_worst_sentences_fluency_and_freshness():
    tokens = [np.full(10, -2.0), np.full(10, -5.0), np.full(10, -2.0)]
    fluency, _, _, fresh = features(sure(STORY), tokens)
    assert (fluency, fresh) == (pytest.approx((-5 - 3) / 2), 0)
    repeated = sure([*STORY[:2], "It took four years to build."])
    assert features(repeated, tokens)[3] == pytest.approx(np.log(1 / 5 / 0.9))


def test_each_kind_of_damage_lowers_the_judged_score():
    fluent, garbled = [np.full(8, -3.0)] * 3, [np.full(8, -3.0)] * 2 + [np.full(8, -7.0)]
    sound = Coherence.judged(sure(STORY), fluent)
    assert Coherence.judged(sure(STORY), garbled) < sound
    assert Coherence.judged(sure(STORY, (2, 0, 1)), fluent) < sound
    assert Coherence.judged(sure([*STORY[:2], STORY[1].upper()]), fluent) < sound
