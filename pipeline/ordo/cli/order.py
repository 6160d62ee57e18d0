import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ordo.sentences.corpora.entries import DocumentFile, Entry
    from ordo.sentences.orderer import Ordering

_SHOWN_SENTENCES = 20
"""The most whose pair probabilities fit a terminal."""


def order(
    file: Annotated[Path, typer.Argument(metavar="FILE|-", help="TSV, CSV, JSONL or text.")],
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An exported model. Else the best run here.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print an object a line.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the pair probabilities and the doubtful pairs.")
    ] = False,
    prose: Annotated[
        bool | None,
        typer.Option("--prose/--lines", help="Whether text is running prose or a sentence a line."),
    ] = None,
) -> None:
    """Put each document's sentences in order, and print them in the file's own form."""
    from ordo.cli.runs import find_parts

    documents, parts = read_documents(file, prose), find_parts(model, "sentences")
    from ordo.sentences.orderer import Orderer

    orderer = Orderer(parts)
    orderings = orderer.order_batch(entry.written for entry in documents.entries)
    if as_json:
        for ordering in orderings:
            print(json.dumps(_record(ordering, explain), ensure_ascii=False))
    elif explain:
        print("\n".join(map(_explanation, documents.entries, orderings)), end="")
    else:
        print(documents.format([ordering.order for ordering in orderings]), end="")


def read_documents(file: Path, prose: bool | None = None) -> "DocumentFile":
    from ordo.reading.text import Piped
    from ordo.sentences.corpora.readers import read_document_file

    return read_document_file(Piped(sys.stdin.buffer.read()) if str(file) == "-" else file, prose)


def _record(ordering: "Ordering", explain: bool) -> dict[str, object]:
    keys = ["order", "sentences", "confidence"] + ["probabilities"] * explain
    record = {key: getattr(ordering, key) for key in keys}
    return record | {"doubtful": ordering.doubtful_pairs()} if explain else record


def _explanation(entry: "Entry", ordering: "Ordering") -> str:
    from tabulate import tabulate

    order = ordering.order
    lines = [f"The document at line {entry.line}, with confidence {ordering.confidence:.2f}:"]
    lines += [f"{place:>4}. {text}" for place, text in enumerate(ordering.sentences, 1)]
    if 1 < len(order) <= _SHOWN_SENTENCES:
        rows = [[None if i == j else ordering.probabilities[i][j] for j in order] for i in order]
        places = range(1, len(order) + 1)
        table = tabulate(
            rows, list(map(str, places)), "plain", ".2f", missingval="-", showindex=places
        )
        lines += ["", "The chance that the row's sentence comes before the column's:", table]
    doubts = ", ".join(
        f"{order.index(i) + 1} before {order.index(j) + 1} ({chance:.2f})"
        for i, j, chance in ordering.doubtful_pairs()[:_SHOWN_SENTENCES]
    )
    return "\n".join(
        [*lines, "", f"Most doubtful: {doubts}" if doubts else "No pair is in doubt.", ""]
    )
