"""Random walks over the graph, counted into #(x_i -> x_j) of equation 2."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from tqdm import tqdm

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.digests import digest
from ordo.artifacts.tables import read_table
from ordo.concepts.graphs.settings import WalkSettings
from ordo.concepts.graphs.stored import CARD, COUNTS, EDGES, SCHEMA, numbered, write_counts
from ordo.concepts.sets.stored import SPLITS, read_sets
from ordo.concepts.words.lexicon import plain
from ordo.errors import OrdoError

_Numbers = NDArray[np.int64]

logger = logging.getLogger(__name__)


class Graph:
    def __init__(self, edges: pa.Table, directed: bool):
        self.number, (heads, tails) = numbered(edges)
        size = len(self.number)
        keys = heads * size + tails
        keys = np.unique(keys if directed else np.append(keys, tails * size + heads))
        # One node more, `size`, is where a walk stays once it has met a dead end.
        self._neighbours = np.append(keys % size, size)
        self._first = keys.searchsorted(np.arange(size + 1) * size)
        self._degree = np.diff(self._first, append=len(keys))

    def walk(self, start: str, settings: WalkSettings) -> _Numbers:
        """(walks, length) node numbers. Each step takes any neighbour with equal chance."""
        random = np.random.default_rng(int(digest(settings.seed, start), 16))
        path = [np.full(settings.per_concept, self.number[start])]
        while len(path) < settings.length:
            degree = self._degree[path[-1]]
            edge = self._first[path[-1]] + (random.random(len(degree)) * degree).astype(np.int64)
            path.append(self._neighbours[np.where(degree > 0, edge, -1)])
        return np.stack(path, 1)


def count_paths(
    graph: Graph, starts: Sequence[str], concepts: Sequence[str], settings: WalkSettings
) -> tuple[_Numbers, _Numbers, _Numbers]:
    """(i, j, how many paths have concept i anywhere before concept j), for i != j."""
    size = len(concepts)
    index = np.full(len(graph.number) + 1, -1)
    index[[graph.number[concept] for concept in concepts]] = np.arange(size)
    early, late = np.triu_indices(settings.length, 1)
    keys, totals = np.zeros((2, 0), np.int64)
    waiting = []
    for done, start in enumerate(tqdm(starts, "walking"), 1):
        paths = index[graph.walk(start, settings)]
        before, after = paths[:, early], paths[:, late]
        counted = (before >= 0) & (after >= 0) & (before != after)
        pairs = np.sort(np.where(counted, before * size + after, -1), 1)
        # A path that doubles back has a pair twice, and still counts once.
        waiting.append(pairs[np.diff(pairs, prepend=-1) > 0])
        if done == len(starts) or sum(map(len, waiting)) > 10_000_000:
            new, times = np.unique(np.concatenate(waiting), return_counts=True)
            keys, places = np.unique(np.append(keys, new), return_inverse=True)
            totals, waiting = np.bincount(places, np.append(totals, times)).astype(np.int64), []
    return keys // size, keys % size, totals


def walk_graph(settings: WalkSettings, graph_folder: Path, sets: Path, folder: Path) -> None:
    """Walk from the training concepts, and keep the counts between any of the dataset's."""
    graph = Graph(read_table(graph_folder / EDGES, SCHEMA), settings.directed)
    found = {
        split: {plain(concept) for each in read_sets(sets, split) for concept in each.concepts}
        for split in SPLITS
    }
    starts = sorted(found["train"] & graph.number.keys())
    if not starts:
        raise OrdoError(f"the graph {settings.graph} has no training concept; name another graph")
    logger.info("the graph has %d of %d training concepts", len(starts), len(found["train"]))
    concepts = sorted(set().union(*found.values()) & graph.number.keys())
    before, after, totals = count_paths(graph, starts, concepts, settings)
    names = pa.array(concepts)
    write_counts(folder / COUNTS, names.take(before), names.take(after), totals)
    notes = read_card(graph_folder / CARD)["notes"]
    write_card(folder / "walks.json", starts=len(starts), pairs=len(totals), notes=notes)
