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

_PAIRS_BETWEEN_MERGES = 10_000_000
"""Pairs are merged into the running counts this many at a time, which bounds the memory."""

logger = logging.getLogger(__name__)


class ConceptGraph:
    """Each concept's neighbours, in one array as in a compressed sparse row matrix."""

    def __init__(self, edges: pa.Table, directed: bool):
        self.number, (heads, tails) = numbered(edges)
        size = len(self.number)
        keys = heads * size + tails
        if not directed:
            keys = np.append(keys, tails * size + heads)
        keys = np.unique(keys)
        # One node more, `size`, is where a walk stays once it has met a dead end.
        self._neighbours = np.append(keys % size, size)
        self._first_edge = keys.searchsorted(np.arange(size + 1) * size)
        self._degree = np.diff(self._first_edge, append=len(keys))

    def walk(self, start: str, settings: WalkSettings) -> _Numbers:
        """Return (walks, length) node numbers. Each step takes any neighbour with equal chance."""
        random = np.random.default_rng(int(digest(settings.seed, start), 16))
        steps = [np.full(settings.per_concept, self.number[start])]
        while len(steps) < settings.length:
            degrees = self._degree[steps[-1]]
            choices = (random.random(len(degrees)) * degrees).astype(np.int64)
            edges = np.where(degrees > 0, self._first_edge[steps[-1]] + choices, -1)
            steps.append(self._neighbours[edges])
        return np.stack(steps, 1)


def count_paths(
    graph: ConceptGraph, starts: Sequence[str], concepts: Sequence[str], settings: WalkSettings
) -> tuple[_Numbers, _Numbers, _Numbers]:
    """Count equation 2's #(x_i -> x_j): the walks that have concept i anywhere before concept j.

    Return three (pairs,) arrays: i and j, which are indices into `concepts`, and the count.
    """
    size = len(concepts)
    index_of_node = np.full(len(graph.number) + 1, -1)
    index_of_node[[graph.number[concept] for concept in concepts]] = np.arange(size)
    keys = np.zeros(0, np.int64)
    counts = np.zeros(0, np.int64)
    unmerged = []
    for done, start in enumerate(tqdm(starts, "walking"), 1):
        unmerged.append(_pair_keys(index_of_node[graph.walk(start, settings)], size))
        if done == len(starts) or sum(map(len, unmerged)) > _PAIRS_BETWEEN_MERGES:
            new_keys, new_counts = np.unique(np.concatenate(unmerged), return_counts=True)
            keys, places = np.unique(np.append(keys, new_keys), return_inverse=True)
            counts = np.bincount(places, np.append(counts, new_counts)).astype(np.int64)
            unmerged = []
    return keys // size, keys % size, counts


def _pair_keys(paths: _Numbers, size: int) -> _Numbers:
    """Return i * size + j wherever concept i comes before concept j in (walks, length) paths.

    In a path, -1 stands for a node that is none of the concepts.
    """
    earlier_steps, later_steps = np.triu_indices(paths.shape[1], 1)
    before = paths[:, earlier_steps]
    after = paths[:, later_steps]
    is_pair = (before >= 0) & (after >= 0) & (before != after)
    keys = np.sort(np.where(is_pair, before * size + after, -1), 1)
    # A path that doubles back has a pair twice, and still counts once.
    return keys[np.diff(keys, prepend=-1) > 0]


def walk_graph(settings: WalkSettings, graph_folder: Path, sets: Path, folder: Path) -> None:
    """Walk from the training concepts, and keep the counts between any of the dataset's."""
    graph = ConceptGraph(read_table(graph_folder / EDGES, SCHEMA), settings.directed)
    by_split = {split: _concepts_in(sets, split) for split in SPLITS}
    starts = sorted(by_split["train"] & graph.number.keys())
    if not starts:
        raise OrdoError(f"the graph {settings.graph} has no training concept; name another graph")
    logger.info("the graph has %d of %d training concepts", len(starts), len(by_split["train"]))
    concepts = sorted(set().union(*by_split.values()) & graph.number.keys())
    before, after, counts = count_paths(graph, starts, concepts, settings)
    names = pa.array(concepts)
    write_counts(folder / COUNTS, names.take(before), names.take(after), counts)
    notes = read_card(graph_folder / CARD)["notes"]
    write_card(folder / "walks.json", starts=len(starts), pairs=len(counts), notes=notes)


def _concepts_in(sets: Path, split: str) -> set[str]:
    return {plain(word) for concept_set in read_sets(sets, split) for word in concept_set.concepts}
