import numpy as np
import pytest

from ordo.sentences.evaluation.metrics import calibration_error
from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import DecoderFit, raw_log_odds

RAW = DecoderFit(OrderingSettings(orderer="any"))


def test_the_raw_odds_multiply_the_neighbouring_pairs():
    upper = np.triu(np.full((3, 3), np.log(3), np.float32), 1)
    odds = raw_log_odds(PairScores(upper - upper.T, None), [0, 2, 1])
    assert odds == pytest.approx(np.log((0.75 * 0.25) / (1 - 0.75 * 0.25)))


def test_fitting_recovers_the_line_that_made_the_data():
    random = np.random.default_rng(0)
    odds = random.normal(size=20_000) * 2
    right = random.random(len(odds)) < 1 / (1 + np.exp(1 - odds / 2))
    line = RAW.calibrated(odds.tolist(), right.tolist())
    assert (line.slope, line.intercept) == pytest.approx((0.5, -1), abs=0.05)


@pytest.mark.parametrize("right", [True, False])
def test_a_few_documents_that_all_agree_give_no_certainty(right):
    line = RAW.calibrated([1.0] * 8, [right] * 8)
    scores = PairScores(np.array([[0, 1], [-1, 0]], np.float32), None)
    assert line.confidence(raw_log_odds(scores, [0, 1])) == pytest.approx(
        0.9 if right else 0.1, abs=0.01
    )


def test_the_calibration_error_weighs_each_bin_by_its_size():
    error = calibration_error([0.95, 0.95, 0.95, 0.2], [True, True, False, False])
    assert error == pytest.approx(0.75 * (0.95 - 2 / 3) + 0.25 * 0.2)
