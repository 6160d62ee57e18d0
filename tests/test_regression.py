import numpy as np
import pytest
import torch

from ordo.regression import NO_OPTION, fit_choices, fit_logistic


def test_two_groups_give_the_log_odds_ratio_of_their_counts():
    features = [0] * 40 + [1] * 50
    targets = [True] * 10 + [False] * 30 + [True] * 40 + [False] * 10
    fitted = fit_logistic(features, targets, penalty=0)
    assert fitted == pytest.approx([np.log(10 / 30), np.log(4 * 3)], abs=1e-3)


def test_a_chance_counts_as_that_share_of_yes():
    assert fit_logistic([0, 1], [0.25, 0.8], penalty=0) == pytest.approx(
        [np.log(1 / 3), np.log(12)], abs=1e-3
    )


def test_a_weight_at_its_bound_leaves_the_base_rate_to_the_intercept():
    fitted = fit_logistic([0, 1], [0.4, 0.1], penalty=0, lowest=0)
    assert fitted == pytest.approx([np.log(0.25 / 0.75), 0], abs=1e-3)


def test_the_choices_fit_is_where_torchs_cross_entropy_has_no_gradient():
    random = np.random.default_rng(0)
    options = [random.normal(size=(random.integers(1, 5), 3)) for _ in range(60)]
    chosen = [int(random.integers(NO_OPTION, len(case))) for case in options]
    prior = [0.5, 0.0, -1.0]
    weights = torch.tensor(fit_choices(options, chosen, prior), dtype=float, requires_grad=True)
    loss = (weights - torch.tensor(prior)).square().sum() / 2
    for case, choice in zip(options, chosen, strict=True):
        logits = torch.cat([torch.tensor(case) @ weights, torch.zeros(1)])
        loss = loss - logits.log_softmax(0)[choice]
    loss.backward()
    assert weights.grad.abs().max() < 0.02
