"""STaCK (Ghosal et al. 2021, section 3): a graph encoder and a pairwise edge classifier."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from ordo.sentences.orderers.examples import Example, Shape
from ordo.sentences.orderers.networks.logits import Logits
from ordo.sentences.orderers.networks.padding import by_document
from ordo.sentences.orderers.networks.stack.nodes import Nodes
from ordo.sentences.orderers.networks.stack.rgcn import Graph, Leaves, Rgcn
from ordo.sentences.orderers.networks.stack.rgcn_dgl import dgl_forward, uses_dgl
from ordo.sentences.orderers.networks.stack.settings import StackSettings

_COMMONSENSE = ("past", "future")


class Stack(nn.Module):
    def __init__(
        self, settings: StackSettings, shapes: Mapping[str, Shape], models: Mapping[str, Path]
    ):
        super().__init__()
        self.settings = network = settings.network
        self.nodes = Nodes(settings, {node: shape.width for node, shape in shapes.items()}, models)
        self.commonsense = {node: shapes[node].relations for node in _COMMONSENSE if node in shapes}
        count = sum(self.commonsense.values())
        # Relation 0 joins sentences. The commonsense relations follow, and the global one is last.
        self.relations = [1 if network.one_commonsense_relation else 1 + k for k in range(count)]
        self.global_relation = max(self.relations, default=0) + 1
        relations = self.global_relation + (1 if "global" in self.nodes.widths else 0)
        widest = max(self.nodes.widths.values())
        self.dropout = nn.Dropout(network.dropout)
        self.rgcns = nn.ModuleList(
            Rgcn(widest, network.hidden, relations) for _ in range(network.members)
        )
        width = self.nodes.widths["sentence"] + network.hidden
        self.w = nn.Parameter(torch.randn(network.members, width) / width)

    def tokenise(self, examples: Sequence[Example]) -> Sequence[Example]:
        return self.nodes.tokenise(examples)

    def fit(self, examples: Sequence[Example]) -> None:
        self.nodes.fit(examples)

    def forward(self, examples: Sequence[Example]) -> Logits:
        """Run sections 3.1 to 3.3, for (members, documents, n, n) log odds of p_ij.

        As in the paper, g are the initial node embeddings, h the RGCN's, and m_i = [g_i, h_i].
        """
        sizes = [len(example.sentences) for example in examples]
        nodes = {
            node: g if node == "sentence" else self.settings.leaf_scale * g
            for node, g in self.nodes(examples).items()
        }
        dgl = self.training and uses_dgl(self.settings.backend, self.w.device)
        logits = []
        for rgcn, w in zip(self.rgcns, self.w, strict=True):
            graph = self.graph(sizes, {node: self.dropout(rows) for node, rows in nodes.items()})
            h = dgl_forward(rgcn, graph) if dgl else rgcn(graph)
            m = by_document(torch.cat([graph.sentences, h], dim=1), sizes)
            # The softmax of f(m_i, m_j) and f(m_j, m_i) = -f(m_i, m_j) is the sigmoid of 2f.
            logits.append(2 * sine_scores(m, w))
        states = {"sentence, before training": nodes["sentence"], "sentence, after training": h}
        states |= {node: nodes[node][::count] for node, count in self.commonsense.items()}
        return Logits(torch.stack(logits), states=states)

    def graph(self, sizes: list[int], nodes: Mapping[str, Tensor]) -> Graph:
        """Build the batch's graph (section 3.1), from (nodes, width) vectors of each kind."""
        blocks = [
            nodes[node][first::count]
            for node, count in self.commonsense.items()
            for first in range(count)
        ]
        leaves = list(map(Leaves, blocks, self.relations))
        if "global" in nodes:
            leaves.append(Leaves(nodes["global"], self.global_relation, per_document=True))
        return Graph(sizes, nodes["sentence"], leaves)


def sine_scores(m: Tensor, w: Tensor) -> Tensor:
    """Compute f(m_i, m_j) = w . sin(m_i - m_j) for every pair (STaCK, section 3.3).

    `m` is (documents, n, d), `w` is (d,), and the result is (documents, n, n). As
    sin(a - b) = sin a cos b - cos a sin b, it takes one matrix product and no (n, n, d) tensor.
    """
    with torch.autocast(m.device.type, enabled=False):
        half = (m.float().sin() * w) @ m.float().cos().mT
    return half - half.mT
