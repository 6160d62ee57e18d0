from itertools import combinations

import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ordo.sentences.orderers.networks.logits import ADJACENCY_WEIGHT, STRAY, Logits, pair_loss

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


def test_a_documents_weight_multiplies_its_whole_loss():
    scores = torch.randn(3, 1, 2, 4, 4, generator=torch.Generator().manual_seed(0))

    def loss(rows, weights=(1.0,)):
        size, (before, after, own) = max(map(len, POSITIONS[rows])), scores[:, :, rows]
        parts = before[..., :size, :size], after[..., :size, :size], {}, own[..., 0, :size]
        return pair_loss(Logits(*parts), POSITIONS[rows], weights)

    apart = 2 * loss(slice(0, 1)) + 0.5 * loss(slice(1, 2))
    assert loss(slice(0, 2), [2, 0.5]) == pytest.approx(apart)


def test_a_stray_sentence_is_learned_as_no_neighbour_that_stands_anywhere():
    before, after, own = (torch.zeros(1, 1, *x, requires_grad=True) for x in ([3, 3], [3, 3], [3]))
    pair_loss(Logits(before - before.mT, after, {}, own), [[0, 1, STRAY]]).backward()
    assert (-before.grad[0, 0]).sign().tolist() == [[0, 1, 0], [-1, 0, 0], [0, 0, 0]]
    assert (-after.grad[0, 0]).sign().tolist() == [[0, 1, -1], [-1, 0, -1], [-1, -1, 0]]
    assert (-own.grad[0, 0]).sign().tolist() == [1, 1, -1]
