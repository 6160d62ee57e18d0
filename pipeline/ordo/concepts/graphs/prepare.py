"""A graph of concepts, stored as its distinct edges."""

import logging
from array import array
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from ordo.artifacts.cards import write_card
from ordo.artifacts.tables import write_table
from ordo.concepts.graphs.edges import read_edges
from ordo.concepts.graphs.settings import GraphSettings
from ordo.concepts.graphs.stored import CARD, EDGES, SCHEMA
from ordo.errors import OrdoError
from ordo.sources.members import find_member

_CONCEPTNET_EDGES = 2_000_000
"""ConceptNet 5.7 has 3.4 million English assertions, some between the same two concepts."""

logger = logging.getLogger(__name__)


def prepare_graph(settings: GraphSettings, source: Path, folder: Path) -> None:
    import polars as pl

    path = find_member(source, settings.file)
    dropped: Counter[str] = Counter()
    # Numbers, since millions of pairs of strings would take gigabytes.
    numbers: dict[str, int] = {}
    heads, tails = array("I"), array("I")
    for head, tail in tqdm(read_edges(path, settings.language, dropped), path.name, unit=" edges"):
        heads.append(numbers.setdefault(head, len(numbers)))
        tails.append(numbers.setdefault(tail, len(numbers)))
    if not numbers:
        raise OrdoError(f"{path} has no edge in the language {settings.language}; check the file")
    names = pl.Series(list(numbers))
    ends = {"head": names.gather(pl.Series(heads)), "tail": names.gather(pl.Series(tails))}
    edges = pl.DataFrame(ends).unique().sort("head", "tail")
    dropped["between the same concepts as another"] = len(heads) - len(edges)
    for reason, count in (+dropped).items():
        logger.info("left out %d rows (%s)", count, reason)
    write_table(folder / EDGES, SCHEMA, {end: edges[end].to_arrow() for end in ends})
    subset = [f"subset: a graph of {len(edges):,} edges, not all of ConceptNet"]
    write_card(
        folder / CARD,
        concepts=len(numbers),
        edges=len(edges),
        dropped=dict(sorted((+dropped).items())),
        notes=subset if len(edges) < _CONCEPTNET_EDGES else [],
    )
