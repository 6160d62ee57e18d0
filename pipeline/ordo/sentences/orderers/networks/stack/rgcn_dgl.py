"""The same RGCN, with the same weights, computed by DGL's `RelGraphConv` on an explicit graph."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor
from torch.func import functional_call

from ordo.errors import OrdoError
from ordo.sentences.orderers.networks.stack.rgcn import SENTENCE_RELATION, Graph, Rgcn


def uses_dgl(backend: str, device: torch.device) -> bool:
    # The DGL on PyPI is built for the CPU alone.
    serves = device.type == "cpu" and find_spec("dgl") is not None
    if backend == "dgl" and not serves:
        raise OrdoError(f"DGL is not installed for {device.type}; set network.backend to auto")
    return serves and backend != "torch"


def dgl_forward(rgcn: Rgcn, graph: Graph) -> Tensor:
    """Compute h = f(f(g, 1), 2) of section 3.2, as (sentences, hidden)."""
    nodes = torch.cat(graph.nodes(len(rgcn.first.loop)))
    sources, targets, relations = _edges(graph)
    edges = _dgl().graph((sources, targets), num_nodes=len(nodes))
    # c_{i,r}: how many neighbours the target has under this relation.
    keys = targets * len(rgcn.first.relations) + relations
    norm = 1 / keys.bincount()[keys, None]
    with torch.autocast("cpu", enabled=False):
        for layer in (rgcn.first, rgcn.second):
            weights = {"linear_r.W": layer.relations, "loop_weight": layer.loop}
            inputs = edges, nodes.float(), relations, norm
            nodes = functional_call(_convolution(*layer.relations.shape), weights, inputs)
    return nodes[: len(graph.sentences)]


def _edges(graph: Graph) -> Tensor:
    """List (3, edges): source, target and relation. Sentences are numbered before leaves."""
    documents = graph.documents
    pairs = graph.others.nonzero().T
    edges = [torch.cat([pairs, torch.full_like(pairs[:1], SENTENCE_RELATION)])]
    targets = torch.arange(len(documents))
    first = len(documents)
    for leaves in graph.leaves:
        sources = first + (documents if leaves.per_document else targets)
        edges.append(torch.stack([sources, targets, torch.full_like(targets, leaves.relation)]))
        first += len(leaves.vectors)
    return torch.cat(edges, dim=1)


@cache
def _convolution(relations: int, width: int, hidden: int) -> Any:
    # Its own weights are never used, and drawing them must not disturb the seeded dropout.
    with torch.random.fork_rng(devices=[]):
        return _dgl().nn.RelGraphConv(width, hidden, relations, bias=False, activation=torch.relu)


def _dgl() -> Any:
    os.environ.setdefault("DGLBACKEND", "pytorch")
    import dgl.nn

    return dgl
