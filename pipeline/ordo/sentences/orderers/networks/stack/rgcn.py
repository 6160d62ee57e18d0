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
    """Each sentence has edges from the other sentences of its document, and from its leaves.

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
        """List a (rows, width) block for the sentences and for each kind of leaf, zero-padded."""
        blocks = [self.sentences, *(leaves.vectors for leaves in self.leaves)]
        return [
            block if block.shape[1] == width else pad(block, (0, width - block.shape[1]))
            for block in blocks
        ]


class Layer(nn.Module):
    """One layer of the RGCN: the transformation f(x_i, l) of section 3.2.

    It is ReLU(W_0 x_i + the sum over relations r of W_r times the mean of i's r-neighbours).
    `loop` is W_0, and `relations` holds each W_r.
    """

    def __init__(self, width: int, hidden: int, relations: int) -> None:
        super().__init__()
        bound = (6 / (width + hidden)) ** 0.5
        self.loop = nn.Parameter(torch.empty(width, hidden).uniform_(-bound, bound))
        self.relations = nn.Parameter(torch.empty(relations, width, hidden).uniform_(-bound, bound))

    def forward(self, graph: Graph, x: list[Tensor]) -> list[Tensor]:
        """Transform each block of `Graph.nodes` from (rows, width) to (rows, hidden)."""
        sentences, *leaves = (torch.cat(x) @ self.loop).split(list(map(len, x)))
        return [(sentences + self._messages(graph, x)).relu(), *(leaf.relu() for leaf in leaves)]

    def sentences(self, graph: Graph, x: list[Tensor]) -> Tensor:
        """Transform only the sentences' block, to (sentences, hidden)."""
        return torch.addmm(self._messages(graph, x), x[0], self.loop).relu()

    def _messages(self, graph: Graph, x: list[Tensor]) -> Tensor:
        """Compute the sum over r, as (sentences, hidden). A regular graph needs no edge list."""
        incoming: list[list[Tensor]] = [[] for _ in range(len(self.relations))]
        incoming[SENTENCE_RELATION].append(graph.others.to(x[0].dtype) @ x[0])
        for leaves, vectors in zip(graph.leaves, x[1:], strict=True):
            if leaves.per_document:
                vectors = vectors.index_select(0, graph.documents)
            incoming[leaves.relation].append(vectors)
        means = [
            blocks[0] if len(blocks) == 1 else torch.stack(blocks).mean(0) for blocks in incoming
        ]
        return torch.bmm(torch.stack(means), self.relations).sum(0)


class Rgcn(nn.Module):
    def __init__(self, width: int, hidden: int, relations: int) -> None:
        super().__init__()
        self.first = Layer(width, hidden, relations)
        self.second = Layer(hidden, hidden, relations)

    def forward(self, graph: Graph) -> Tensor:
        """Compute h = f(f(g, 1), 2) of section 3.2, as (sentences, hidden)."""
        x = graph.nodes(len(self.first.loop))
        return self.second.sentences(graph, self.first(graph, x))
