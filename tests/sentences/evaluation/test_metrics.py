from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap

from ordo.permutations.kendall import gold_places
from ordo.sentences.evaluation.metrics import intervals, summarise, tally


def test_a_worked_example_averages_documents_and_pools_sentences():
    scores = summarise(tally([[0, 1], [0, 3, 1, 2, 4], [2, 1, 0]]))
    assert scores == pytest.approx(
        {
            "tau": (1 + 0.6 - 1) / 3,
            "pmr": 100 / 3,
            "first": 200 / 3,
            "last": 200 / 3,
            "abs": 100 * (2 + 2 + 1) / 10,
            "lcs": 100 * (2 + 4 + 1) / 10,
            "dwin1": 100 * (2 + 4 + 1) / 10,
        }
    )


@given(st.integers(2, 10).flatmap(lambda size: st.permutations(range(size))))
def test_lcs_agrees_with_the_textbook_recursion(places):
    @cache
    def common(i, j):
        if len(places) in (i, j):
            return 0
        return max(common(i + 1, j), common(i, j + 1), (places[i] == j) + common(i + 1, j + 1))

    assert summarise(tally([places]))["lcs"] == pytest.approx(100 * common(0, 0) / len(places))


def test_copies_of_a_sentence_count_as_in_order():
    assert gold_places("abab", "abab") == [0, 1, 2, 3]
    assert gold_places("baa", "aba") == [1, 0, 2]


def test_the_interval_agrees_with_scipy():
    random = np.random.default_rng(1)
    tallies = tally([random.permutation(5).tolist() for _ in range(300)])
    theirs = bootstrap([tallies[:, 0, 0]], np.mean, method="percentile", rng=random)
    assert intervals(tallies)["tau"] == pytest.approx(theirs.confidence_interval, abs=0.008)
