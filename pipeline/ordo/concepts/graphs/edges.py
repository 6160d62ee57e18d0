"""Stream the edges of ConceptNet's assertions, or of a plain edge list."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ordo.errors import OrdoError
from ordo.reading.dialects import Dialect
from ordo.reading.rows import find_columns, read_rows, split_header
from ordo.reading.text import read_lines

_COLUMNS = {
    "head": ["head", "source", "start", "from", "subject", "node1"],
    "tail": ["tail", "target", "end", "to", "object", "node2"],
}
_NUMBER = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?")


def read_edges(path: Path, language: str, dropped: Counter[str]) -> Iterator[tuple[str, str]]:
    """(head, tail) as concepts. Counts in `dropped` the rows that are left out, by reason."""
    # Sniffing reads a file to its end, and ConceptNet's is 10 GB unzipped.
    first = next((line for _, line in read_lines(path, quiet=True) if line.strip()), "")
    official = re.match(r'/a/\[[^\t]*\t/r/[^"]*\t\{', first)
    rows = read_rows(path, Dialect("\t", quoted=False) if official else None)
    header, rows = split_header(path, rows, lambda cells: len(find_columns(cells, _COLUMNS)) == 2)
    if (top := next(rows, None)) is None:
        return
    head, tail = find_columns(header, _COLUMNS).values() if header else _guess_columns(path, *top)
    for number, cells in chain([top], rows):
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


def _guess_columns(path: Path, number: int, cells: list[str]) -> tuple[int, int]:
    uris = [place for place, cell in enumerate(cells) if cell.startswith("/c/")]
    if cells[0].startswith("/a/") and len(cells) >= 4 and cells[1].startswith("/r/"):
        return 2, 3
    if len(uris) == 2:
        return uris[0], uris[1]
    if len(cells) == 2 or (len(cells) == 3 and _NUMBER.fullmatch(cells[2])):
        return 0, 1
    raise OrdoError(
        f"{path}:{number}: cannot tell which columns are an edge's ends; "
        "start the file with a header that names `head` and `tail`"
    )


def _concept(node: str, language: str) -> str:
    """`/c/en/ice_cream/n` gives `ice cream`. Empty for another language, or a link."""
    if node.startswith("/c/"):
        _, _, written_in, node, *_ = (*node.split("/"), "")
        if written_in != language:
            return ""
    elif node.startswith(("http://", "https://")):
        return ""
    return " ".join(node.replace("_", " ").lower().split())
