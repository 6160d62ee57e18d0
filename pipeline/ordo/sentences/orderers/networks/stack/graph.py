"""STaCK's document graph (section 3.1), for a batch of documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from torch import Tensor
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
