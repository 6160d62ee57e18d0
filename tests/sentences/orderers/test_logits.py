from itertools import combinations

import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ordo.sentences.orderers.logits import ADJACENCY_WEIGHT, Logits, pair_loss

POSITIONS = [[2, 0, 3, 1], [1, 0]]


def test_the_loss_is_the_cross_entropy_of_each_real_pair():
    scores = torch.randn(1, 2, 4, 4, generator=torch.Generator().manual_seed(0))
    scores = scores - scores.mT
    expected = sum(
        binary_cross_entropy_with_logits(each[i, j], torch.tensor(float(places[i] < places[j])))
        for each, places in zip(scores[0], POSITIONS, strict=True)
        for i, j in combinations(range(len(places)), 2)
    )
    assert pair_loss(Logits(scores), POSITIONS) == pytest.approx(expected)
    assert pair_loss(Logits(scores.expand(3, -1, -1, -1)), POSITIONS) == pytest.approx(expected)


def test_each_sentence_is_asked_for_its_successor_and_its_predecessor():
    scores = torch.randn(1, 2, 4, 4, generator=torch.Generator().manual_seed(0))
    expected = 0
    for each, places in zip(scores[0], POSITIONS, strict=True):
        for matrix, step in ((each, 1), (each.T, -1)):
            for i, place in enumerate(places):
                # The sentence itself stands for "none", with a logit of 0.
                options = matrix[i, : len(places)].index_fill(0, torch.tensor(i), 0)
                answer = places.index(place + step) if place + step in places else i
                expected += cross_entropy(options, torch.tensor(answer)) / 2
    flat = torch.zeros_like(scores)
    added = pair_loss(Logits(flat, scores), POSITIONS) - pair_loss(Logits(flat), POSITIONS)
    assert added == pytest.approx(ADJACENCY_WEIGHT * expected)
