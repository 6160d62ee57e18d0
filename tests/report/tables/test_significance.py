import numpy as np
import pytest
from scipy.stats import ttest_rel

from ordo.report.tables.significance import comparisons
from ordo.scores import paired_p


def test_the_p_value_is_that_of_students_sleep_data():
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    assert paired_p(first, second) == pytest.approx(0.002833, abs=1e-6)


@pytest.mark.parametrize(("gaps", "p"), [([0.5], None), ([0, 0, 0], 1.0), ([0.5, 0.5], 0.0)])
def test_gaps_without_variance_have_a_plain_answer(gaps, p):
    assert paired_p(gaps, [0] * len(gaps)) == p


def test_runs_meet_only_on_their_own_corpus_with_seeds_averaged(study):
    found = {(each.first, each.second): each for each in comparisons(study.runs)}
    assert list(found) == [("stack", "plain"), ("stack", "chance"), ("plain", "chance")]
    first, second, plain = (
        np.array([case.tau for case in study.run(f"orderings.{name}").order_cases])
        for name in ("stack", "stack-seed1", "plain")
    )
    mean = (first + second) / 2
    assert found["stack", "plain"].difference == pytest.approx(mean.mean() - plain.mean())
    assert found["stack", "plain"].p == pytest.approx(ttest_rel(mean, plain).pvalue)
