import numpy as np
import pytest

from ordo.sentences.corpora.stored import Document
from ordo.sentences.orderers.pairs import PairScores, Scored
from ordo.sentences.orderings.blend import Blend


def opinion(random, positions, signal):
    """True log odds of precedence, from evidence of this strength, and an adjacency likewise."""
    gaps = -np.subtract.outer(positions, positions)
    noise = np.triu(random.normal(size=gaps.shape), 1)
    precedence = 2 * signal * (signal * np.sign(gaps) + noise - noise.T)
    adjacency = signal * (signal * (gaps == 1) + random.normal(size=gaps.shape))
    return np.where(gaps == 0, np.nan, np.stack([precedence, adjacency]))


@pytest.mark.parametrize(("noise", "expected"), [(False, (1, 0.5, 0.5)), (True, (1, 0, 0))])
def test_the_fit_finds_what_each_opinion_is_worth(noise, expected):
    """Independent log odds add, so a reader that doubles its own gets a half."""
    random, documents, scores = np.random.default_rng(0), [], []
    for _ in range(400):
        positions = random.permutation(6)
        second = 2 * opinion(random, random.permutation(6) if noise else positions, 0.8)
        scores.append(PairScores(*np.nan_to_num(opinion(random, positions, 1)), second=second))
        documents.append(Document(list("abcdef"), positions.tolist()))
    assert tuple(vars(Blend.fit(documents, scores)).values()) == pytest.approx(expected, abs=0.1)


def test_a_pair_that_was_not_read_keeps_its_scores():
    first = np.array([[0, 1, 3], [-1, 0, 2], [-3, -2, 0]], np.float32)
    second = np.full((2, 3, 3), np.nan)
    second[:, 0, 1], second[:, 1, 0] = (-4, 1), (4, 5)
    scored = Scored("abc", [0, 1, 2], list("abc"), PairScores(first, first, second=second))
    found = Blend(0.5, 1, 0.5)(scored).scores
    assert found.precedence.tolist() == [[0, -3.5, 3], [3.5, 0, 2], [-3, -2, 0]]
    assert found.adjacency.tolist() == [[0, 0, 3], [0, 0, 2], [-3, -2, 0]]
