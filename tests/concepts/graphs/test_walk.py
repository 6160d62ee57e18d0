from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest

from ordo.concepts.graphs.prepare import read_edges
from ordo.concepts.graphs.settings import WalkSettings
from ordo.concepts.graphs.walk import ConceptGraph, count_paths
from ordo.errors import OrdoError

EDGES = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d"), ("b", "a"), ("d", "e")]


def graph_of(directed):
    heads, tails = zip(*EDGES, strict=True)
    return ConceptGraph(pa.table({"head": heads, "tail": tails}), directed)


def expected_shares(network, path, chance, length):
    """Every path from here with its chance, by brute force."""
    neighbours = list(network.neighbors(path[-1])) if len(path) < length else []
    if not neighbours:
        return Counter({pair: chance for pair in combinations(path, 2) if pair[0] != pair[1]})
    shares = Counter()
    for node in neighbours:
        shares += expected_shares(network, [*path, node], chance / len(neighbours), length)
    return shares


@pytest.mark.parametrize("directed", [False, True])
def test_path_counts_approach_the_exact_chances(directed):
    settings = WalkSettings(graph="g", sets="s", per_concept=20_000, directed=directed)
    names = ["a", "b", "d", "e"]
    counted = zip(*count_paths(graph_of(directed), ["a", "d"], names, settings), strict=True)
    found = {(names[i], names[j]): count / 20_000 for i, j, count in counted}
    network = (nx.DiGraph if directed else nx.Graph)(EDGES)
    exact = expected_shares(network, ["a"], 1, 5) + expected_shares(network, ["d"], 1, 5)
    assert found == pytest.approx({k: v for k, v in exact.items() if "c" not in k}, abs=0.02)


def test_walks_depend_on_the_seed_alone():
    first, again, other = (
        graph_of(False).walk("a", WalkSettings(graph="g", sets="s", seed=seed))
        for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    "text",
    [
        '/a/[x]\t/r/IsA\t/c/en/ice_cream/n/wn\t/c/en/food\t{"weight": 1.0, "a": "b"}\n',
        "relation\thead\ttail\tweight\nIsA\tice_cream\tfood\t\n",
        "Graph\nTarget;Source\nfood;Ice cream\n",
        "ice cream,food,0.5\n",
        "ice cream\tfood\n",
    ],
)
def test_every_form_of_graph_gives_the_same_edges(tmp_path, text):
    (tmp_path / "edges.csv").write_text(text)
    assert list(read_edges(tmp_path / "edges.csv", "en", Counter())) == [("ice cream", "food")]


def test_conceptnets_own_sample_has_its_english_edges_kept_and_the_rest_counted(shared_data):
    dropped = Counter()
    edges = list(read_edges(shared_data / "formats" / "conceptnet-assertions.csv", "en", dropped))
    assert len(edges) + dropped["from a concept to itself"] == 96
    assert len(edges) + dropped.total() == 764


@pytest.mark.parametrize(
    ("text", "message"),
    [("dog,IsA,animal\n", ":1: cannot tell"), ("head,tail\ndog,cat\ndog\n", ":3: no head or no")],
)
def test_an_unclear_edge_is_refused_by_its_line(tmp_path, text, message):
    (tmp_path / "edges.csv").write_text(text)
    with pytest.raises(OrdoError, match=message):
        list(read_edges(tmp_path / "edges.csv", "en", Counter()))
