"""STaCK's document graph (section 3.1), and its two-layer RGCN (3.2) in closed form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ordo.training.devices import to_device

SENTENCE_RELATION = 0


@dataclass(frozen=True)
class Leaves:
    """Nodes that send edges to sentences and receive none: commonsense nodes, or global ones."""

    vectors: Tensor
    """(sentences, width), or (documents, width) if `per_document`."""
    relation: int
    per_document: bool = False


@dataclass(frozen=True)
class Graph:
    """Each sentence hears from the other sentences of its document, and from its leaves.

    With past, future and global leaves, a document has 3n + 1 nodes and four relations.
    """

    sizes: list[int]
    """The number of sentences in each document."""
    sentences: Tensor
    """(sentences, width), document after document."""
    leaves: list[Leaves]

    @cached_property
    def documents(self) -> Tensor:
        """(sentences,): the document of each."""
        return to_device(np.arange(len(self.sizes)).repeat(self.sizes), self.sentences.device)

    @cached_property
    def others(self) -> Tensor:
        """(sentences, sentences): row i averages the other sentences of i's document."""
        same = (self.documents[:, None] == self.documents).fill_diagonal_(False).float()
        return same / same.sum(1, keepdim=True).clamp(min=1)

    def nodes(self, width: int) -> list[Tensor]:
        """A (rows, width) block for the sentences and for each of the leaves, padded with zeros."""
        blocks = [self.sentences, *(each.vectors for each in self.leaves)]
        return [x if x.shape[1] == width else pad(x, (0, width - x.shape[1])) for x in blocks]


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
