"""Peak memory of reading a synthetic file of ConceptNet 5.7's form and size, and walking on it.

python -m benchmarks.conceptnet_memory
"""

import gzip
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, gigabytes, report
from ordo.artifacts.tables import read_table
from ordo.concepts.graphs.prepare import prepare_graph
from ordo.concepts.graphs.settings import GraphSettings, WalkSettings
from ordo.concepts.graphs.stored import EDGES, SCHEMA
from ordo.concepts.graphs.walk import ConceptGraph, count_paths

ENGLISH, OTHER, CONCEPTS = 3_400_000, 30_600_000, 1_500_000
BLOCK = 100_000
STARTS = 4_700
"""As many as CommonGen has concepts."""
LIMIT_GB = 2
NOTE = '{"dataset": "/d/wiktionary/en", "sources": [' + "{}, " * 38 + "]}"


def block(language: str, random: np.random.Generator) -> bytes:
    """Assertions between concepts of which a few are common, as one member of a gzip file."""
    lines = []
    for ends in (CONCEPTS * random.random((BLOCK, 2)) ** 2).astype(int).tolist():
        head, tail = (f"/c/{language}/concept_{end}" for end in ends)
        lines.append(f"/a/[/r/RelatedTo/,{head}/,{tail}/]\t/r/RelatedTo\t{head}\t{tail}\t{NOTE}\n")
    return gzip.compress("".join(lines).encode(), 3)


def peak(step: str, start: float) -> Figure:
    took = f"{time.perf_counter() - start:.0f} s"
    return Figure(f"Peak memory after {step}", gigabytes(), "GB", took, most=LIMIT_GB)


def measure(folder: Path) -> Iterator[Figure]:
    random, path = np.random.default_rng(0), folder / "source" / "assertions.csv.gz"
    path.parent.mkdir()
    with path.open("wb") as file:
        file.writelines(block("en", random) for _ in range(ENGLISH // BLOCK))
        file.writelines([block("fr", random)] * (OTHER // BLOCK))
    print(f"{ENGLISH + OTHER:,} assertions in {path.stat().st_size / 1e6:.0f} MB")

    start = time.perf_counter()
    prepare_graph(GraphSettings(source="source"), path.parent, folder)
    yield peak("reading", start)
    start = time.perf_counter()
    graph = ConceptGraph(read_table(folder / EDGES, SCHEMA), directed=False)
    concepts = [f"concept {number}" for number in range(STARTS)]
    count_paths(graph, concepts, concepts, WalkSettings(graph="graph", sets="sets"))
    yield peak("walking", start)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report(measure(Path(scratch)))
