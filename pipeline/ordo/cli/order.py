from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.cli.documents import Answer, Columns, File, Form, Header, Prose, read_documents
from ordo.cli.ordering import Json, Model, load_orderer, located, print_record
from ordo.sentences.orderings.settings import MAX_ORDERS, check_pins

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import Entry
    from ordo.sentences.orderings.decode import Ordering

_SHOWN_SENTENCES = 20
"""The most whose pair probabilities fit a terminal."""


def order(
    file: File,
    model: Model = None,
    as_json: Json = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the pair probabilities and the doubtful pairs.")
    ] = False,
    first: Annotated[
        int | None, typer.Option(metavar="N", help="Start with this sentence, counted from 0.")
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="N", help="End with this sentence.")] = None,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, max=MAX_ORDERS, help="Up to this many orders.")
    ] = 1,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
) -> None:
    """Put each document's sentences in order, and print them in the file's own form."""
    documents = read_documents(file, prose, form, columns, header, answer)
    for entry in documents.entries:
        with located(documents, entry):
            check_pins(len(entry.written), first, last)
    orderer, texts = load_orderer(model), [entry.written for entry in documents.entries]
    if count == 1:
        found = [[each] for each in orderer.order_batch(texts, first, last)]
    else:
        found = [orderer.alternatives(each, count, first, last) for each in texts]
    pairs = list(zip(documents.entries, found, strict=True))
    if as_json:
        for entry, (best, *rest) in pairs:
            others = {"alternatives": [_record(each, False) for each in rest]} if count > 1 else {}
            print_record(entry, **_record(best, explain), **others)
    elif explain:
        print("\n".join(_explanation(entry, x) for entry, each in pairs for x in each), end="")
    else:
        if count > 1:  # Each order is a record of its own.
            documents = replace(documents, records=[entry for entry, each in pairs for _ in each])
        print(documents.format([x.order for each in found for x in each]), end="")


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
