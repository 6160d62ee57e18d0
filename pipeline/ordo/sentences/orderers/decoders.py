"""From a document's pair scores to its order."""

from typing import Literal

from ordo.permutations.best import best_order
from ordo.permutations.scores import OrderScores
from ordo.permutations.topological import topological_order
from ordo.sentences.orderers.pairs import PairScores

Decoder = Literal["topological", "best", "rerank"]


def order_scores(scores: PairScores, adjacency_weight: float = 1.0) -> OrderScores:
    # An order's log probability is the sum of log sigmoid(logit) over its pairs. That is half
    # the sum of their logits, plus a constant.
    adjacency = None if scores.adjacency is None else adjacency_weight * scores.adjacency
    return OrderScores.of(scores.precedence / 2, adjacency)


def decode(scores: PairScores, decoder: Decoder, adjacency_weight: float = 1.0) -> list[int]:
    """Indices of the sentences, first to last, before any reranking."""
    worth = order_scores(scores, adjacency_weight)
    return topological_order(worth) if decoder == "topological" else best_order(worth)
