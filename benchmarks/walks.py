"""Walks from CommonGen's concepts and their pair counts, against a plain NetworkX loop."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import networkx as nx
import numpy as np

from benchmarks.figures import Figure, race, speed_up
from benchmarks.inputs import Inputs
from ordo.concepts.graphs.settings import WalkSettings
from ordo.concepts.graphs.walk import ConceptGraph, count_paths

_STARTS = 200


def walks(inputs: Inputs) -> Iterator[Figure]:
    """Neither side is timed on building its graph."""
    settings, edges = WalkSettings(graph="graph", sets="sets"), inputs.edges
    ours = ConceptGraph(edges, directed=False)
    theirs = nx.Graph(zip(edges["head"].to_pylist(), edges["tail"].to_pylist(), strict=True))
    known = {concept for each in inputs.sets for concept in each.concepts} & ours.number.keys()
    concepts, chance = sorted(known), random.Random(0)
    starts, totals = chance.sample(concepts, _STARTS), {}

    def vectorised() -> None:
        totals["ours"] = count_paths(ours, starts, concepts, settings)[2].sum()

    def loop() -> None:
        counts: Counter[tuple[str, str]] = Counter()
        for start in starts:
            for _ in range(settings.per_concept):
                path = [start]
                while len(path) < settings.length:
                    path.append(chance.choice(list(theirs.neighbors(path[-1]))))
                pairs = combinations([each for each in path if each in known], 2)
                counts.update({(before, after) for before, after in pairs if before != after})
        totals["peer"] = counts.total()

    times = race(vectorised, loop, rounds=2)
    np.testing.assert_allclose(totals["ours"], totals["peer"], rtol=0.01)
    yield speed_up("Walks and counts, against NetworkX", *times, least=30)
