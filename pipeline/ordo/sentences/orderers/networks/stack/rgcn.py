"""The two-layer RGCN (STaCK, section 3.2), in closed form."""

import torch
from torch import Tensor, nn

from ordo.sentences.orderers.networks.stack.graph import SENTENCE_RELATION, Graph


class Layer(nn.Module):
    """h_i = ReLU(W_0 x_i + sum over relations r of W_r times the mean of i's r-neighbours)."""

    def __init__(self, width: int, hidden: int, relations: int) -> None:
        super().__init__()
        bound = (6 / (width + hidden)) ** 0.5
        self.loop = nn.Parameter(torch.empty(width, hidden).uniform_(-bound, bound))
        self.relations = nn.Parameter(torch.empty(relations, width, hidden).uniform_(-bound, bound))

    def forward(self, graph: Graph, x: list[Tensor]) -> list[Tensor]:
        """The nodes, in the blocks of `Graph.nodes`: each (rows, width) -> (rows, hidden)."""
        own, *leaves = (torch.cat(x) @ self.loop).split(list(map(len, x)))
        return [(own + self._messages(graph, x)).relu(), *(each.relu() for each in leaves)]

    def sentences(self, graph: Graph, x: list[Tensor]) -> Tensor:
        """The first block alone: (sentences, hidden)."""
        return torch.addmm(self._messages(graph, x), x[0], self.loop).relu()

    def _messages(self, graph: Graph, x: list[Tensor]) -> Tensor:
        """The sum over r: (sentences, hidden). The graph is regular, so no edge is ever listed."""
        heard: list[list[Tensor]] = [[] for _ in range(len(self.relations))]
        heard[SENTENCE_RELATION].append(graph.others.to(x[0].dtype) @ x[0])
        for leaves, vectors in zip(graph.leaves, x[1:], strict=True):
            own = vectors.index_select(0, graph.documents) if leaves.per_document else vectors
            heard[leaves.relation].append(own)
        means = [each[0] if len(each) == 1 else torch.stack(each).mean(0) for each in heard]
        return torch.bmm(torch.stack(means), self.relations).sum(0)


class Rgcn(nn.Module):
    def __init__(self, width: int, hidden: int, relations: int) -> None:
        super().__init__()
        self.first = Layer(width, hidden, relations)
        self.second = Layer(hidden, hidden, relations)

    def forward(self, graph: Graph) -> Tensor:
        """h: (sentences, hidden)."""
        x = graph.nodes(len(self.first.loop))
        return self.second.sentences(graph, self.first(graph, x))
