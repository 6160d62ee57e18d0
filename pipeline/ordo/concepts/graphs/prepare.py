"""Stream ConceptNet's assertions, or a plain edge list, into a graph's distinct edges."""

import logging
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from ordo.artifacts.cards import write_card
from ordo.artifacts.tables import write_table
from ordo.concepts.graphs.settings import GraphSettings
from ordo.concepts.graphs.stored import CARD, EDGES, SCHEMA
from ordo.errors import OrdoError
from ordo.reading.cells import key
from ordo.reading.headers import known_header
from ordo.reading.records import peek
from ordo.reading.rows import sniff
from ordo.reading.text import File
from ordo.sources.members import find_member

_END_NAMES = (
    ("head", "source", "start", "from", "subject", "node1"),
    ("tail", "target", "end", "to", "object", "node2"),
)
_WEIGHT = re.compile(r"([-+]?[\d.,]+([eE][-+]?\d+)?)?")
_CONCEPTNET_EDGES = 2_000_000
"""ConceptNet 5.7 has 3.4 million English assertions, some between the same two concepts."""

logger = logging.getLogger(__name__)


def prepare_graph(settings: GraphSettings, source: Path, folder: Path) -> None:
    import polars as pl

    path = find_member(source, settings.file)
    dropped: Counter[str] = Counter()
    # Edges are kept as numbers, since millions of pairs of strings would take gigabytes.
    numbers: dict[str, int] = {}
    heads = array("I")
    tails = array("I")
    for head, tail in tqdm(read_edges(path, settings.language, dropped), path.name, unit=" edges"):
        heads.append(numbers.setdefault(head, len(numbers)))
        tails.append(numbers.setdefault(tail, len(numbers)))
    if not numbers:
        raise OrdoError(f"{path} has no edge in the language {settings.language}; check the file")
    names = pl.Series(list(numbers))
    ends = {"head": names.gather(pl.Series(heads)), "tail": names.gather(pl.Series(tails))}
    edges = pl.DataFrame(ends).unique().sort("head", "tail")
    dropped["between the same concepts as another"] = len(heads) - len(edges)
    dropped = +dropped  # This removes the reasons with a count of 0.
    for reason, count in dropped.items():
        logger.info("left out %d rows (%s)", count, reason)
    write_table(folder / EDGES, SCHEMA, {end: edges[end].to_arrow() for end in ends})
    subset = [f"subset: a graph of {len(edges):,} edges, not all of ConceptNet"]
    write_card(
        folder / CARD,
        concepts=len(numbers),
        edges=len(edges),
        dropped=dict(sorted(dropped.items())),
        notes=subset if len(edges) < _CONCEPTNET_EDGES else [],
    )


def read_edges(path: Path, language: str, dropped: Counter[str]) -> Iterator[tuple[str, str]]:
    """Yield each edge's head and tail, and count in `dropped` the rows left out, by reason."""
    file = File(path)  # It is streamed, so it has no size limit: ConceptNet's is 10 GB.
    top, rows = peek((n, [cell.strip() for cell in cells]) for n, cells in sniff(file).read(file))
    if not top:
        return
    header_row = known_header(top, lambda cells: len(_named_ends(cells)) == 2)
    header = [] if header_row is None else top[header_row][1]
    head, tail = _named_ends(header) or _guess_columns(path, *top[0])
    if header_row:
        dropped["title row"] += header_row
    for number, cells in islice(rows, header_row, None):
        if cells == header:
            continue
        if len(cells) <= max(head, tail) or not (cells[head] and cells[tail]):
            raise OrdoError(f"{path}:{number}: no head or no tail; complete the edge or delete it")
        start = _concept(cells[head], language)
        end = start and _concept(cells[tail], language)
        if not end:
            dropped[f"not between two concepts in {language}"] += 1
        elif start == end:
            dropped["from a concept to itself"] += 1
        else:
            yield start, end


def _named_ends(cells: Sequence[str]) -> list[int]:
    """Return the columns that a header names as the head and as the tail, as far as it does."""
    keys = list(map(key, cells))
    columns = []
    for names in _END_NAMES:
        present = [name for name in names if name in keys]
        if present:
            columns.append(keys.index(present[0]))
    return columns


def _guess_columns(path: Path, number: int, cells: list[str]) -> tuple[int, int]:
    uris = [place for place, cell in enumerate(cells) if cell.startswith("/c/")]
    if cells[0].startswith("/a/") and len(cells) >= 4 and cells[1].startswith("/r/"):
        return 2, 3  # This is a row of ConceptNet's own file.
    if len(uris) == 2:
        return uris[0], uris[1]
    if len(cells) > 1 and _WEIGHT.fullmatch(" ".join(cells[2:]).strip()):
        return 0, 1
    raise OrdoError(
        f"{path}:{number}: cannot tell which columns are an edge's ends; "
        "start the file with a header that names `head` and `tail`"
    )


def _concept(node: str, language: str) -> str:
    """Turn `/c/en/ice_cream/n` into `ice cream`. Return nothing for a link or another language."""
    if node.startswith("/c/"):
        _, _, written_in, node, *_ = (*node.split("/"), "")
        if written_in != language:
            return ""
    elif node.startswith(("http://", "https://")):
        return ""
    return " ".join(node.replace("_", " ").lower().split())
