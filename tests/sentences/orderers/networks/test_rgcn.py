from importlib.util import find_spec

import pytest
import torch
from torch.nn.functional import pad

from ordo.errors import OrdoError
from ordo.sentences.orderers.networks.stack.network import sine_scores
from ordo.sentences.orderers.networks.stack.rgcn import Graph, Leaves, Rgcn
from ordo.sentences.orderers.networks.stack.rgcn_dgl import dgl_forward, uses_dgl

SIZES = [5, 1, 2, 8]
WIDTH = 12
needs_dgl = pytest.mark.skipif(not find_spec("dgl"), reason="DGL is not installed")
graphs = pytest.mark.parametrize("relations", [(1, 2, 3), (1, 1, 2), ()], ids=str)


def make(relations):
    """An RGCN and a graph whose sentence and global nodes are narrower than the others."""
    torch.manual_seed(0)
    shapes = [(sum(SIZES), WIDTH), (sum(SIZES), WIDTH), (len(SIZES), 7)]
    leaves = [
        Leaves(torch.randn(shape, requires_grad=True), relation, shape[0] == len(SIZES))
        for shape, relation in zip(shapes, relations, strict=False)
    ]
    graph = Graph(SIZES, torch.randn(sum(SIZES), 9, requires_grad=True), leaves)
    return Rgcn(WIDTH, 6, max(relations, default=0) + 1), graph


def by_the_equation(rgcn, graph):
    """Section 3.2, node by node."""
    documents = [index for index, size in enumerate(SIZES) for _ in range(size)]
    x = dict(enumerate(graph.sentences))
    neighbours = {i: {0: [j for j in x if j != i and documents[j] == documents[i]]} for i in x}
    for kind, leaves in enumerate(graph.leaves):
        x |= {(kind, row): vector for row, vector in enumerate(leaves.vectors)}
        for i, heard in neighbours.items():
            leaf = (kind, documents[i] if leaves.per_document else i)
            heard.setdefault(leaves.relation, []).append(leaf)
    x = {node: pad(vector, (0, WIDTH - len(vector))) for node, vector in x.items()}
    for layer in (rgcn.first, rgcn.second):
        x = {
            i: sum(
                (
                    x[j] @ layer.relations[relation] / len(heard)
                    for relation, heard in neighbours.get(i, {}).items()
                    for j in heard
                ),
                start=x[i] @ layer.loop,
            ).relu()
            for i in x
        }
    return torch.stack([x[i] for i in neighbours])


@graphs
@pytest.mark.parametrize("other", [by_the_equation, pytest.param(dgl_forward, marks=needs_dgl)])
def test_the_closed_form_has_the_same_outputs_and_gradients(other, relations):
    rgcn, graph = make(relations)
    inputs = [*rgcn.parameters(), graph.sentences, *(leaves.vectors for leaves in graph.leaves)]
    direction = torch.randn(sum(SIZES), 6)
    ours, theirs = (
        [h, *torch.autograd.grad((h * direction).sum(), inputs)]
        for h in (rgcn(graph), other(rgcn, graph))
    )
    assert all(each.abs().sum() > 0 for each in ours)
    torch.testing.assert_close(ours, theirs, atol=1e-5, rtol=0)


@needs_dgl
def test_auto_takes_dgl_on_the_cpu_alone():
    cpu, cuda = torch.device("cpu"), torch.device("cuda")
    assert [uses_dgl("auto", cpu), uses_dgl("auto", cuda), uses_dgl("torch", cpu)] == [1, 0, 0]
    with pytest.raises(OrdoError, match="not installed for cuda"):
        uses_dgl("dgl", cuda)


def test_the_pair_score_is_the_papers_sine():
    torch.manual_seed(0)
    m, w = torch.randn(2, 4, 10), torch.randn(10)
    expected = torch.sin(m[:, :, None] - m[:, None]) @ w
    torch.testing.assert_close(sine_scores(m, w), expected, atol=1e-5, rtol=0)
