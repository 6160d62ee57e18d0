import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.cli.documents import (
    Abbreviations,
    Answer,
    Columns,
    File,
    Form,
    Header,
    Prose,
    reading_of,
)
from ordo.cli.jobs import Device, Job, Layout, OutputFile, SkipBad
from ordo.cli.ordering import JSON_LINES, Chosen, Json, Model, answer_each, json_line, streaming
from ordo.cli.solve import Orders, Solution, Solver
from ordo.errors import OrdoError
from ordo.sentences.orderings.settings import MAX_ORDERS

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import Entry
    from ordo.sentences.orderings.decode import Ordering

_SHOWN_SENTENCES = 20
"""The most whose pair probabilities fit a terminal."""

logger = logging.getLogger(__name__)


def order(
    context: typer.Context,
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
    labels: Annotated[
        bool, typer.Option("--labels", help="Print each order as the input's own labels: C A B.")
    ] = False,
    among: Annotated[
        str | None, typer.Option(metavar="CAB,BCA", help="Choose the best of these orders.")
    ] = None,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
    output: OutputFile = None,
    skip_bad: SkipBad = False,
    device: Device = None,
) -> None:
    """Put each document's sentences in order, and print them in the file's own form."""
    if among is not None and count > 1:
        raise OrdoError("--among chooses one order; leave out --count")
    job = Job(context, output, skip_bad)
    chosen = Chosen(model, device)
    solver = Solver(count, first, last, among)
    numbered = False

    def prepare(entry: "Entry") -> Orders:
        nonlocal numbered
        offers = solver.offers(entry)
        if labels and not numbered and not entry.labels:
            numbered = True
            logger.info(
                "%s:%d: no labels, so sentences are numbered from 1", entry.file, entry.line
            )
        return offers

    def texts(asked: list[tuple["Entry", Orders]]) -> Iterator[list[str]]:
        return map(shown, (entry for entry, _ in asked), solver.solve(chosen.orderer, asked))

    def shown(entry: "Entry", solutions: list[Solution]) -> list[str]:
        if as_json:
            best, *rest = (
                _record(solution.ordering, explain and not rank)
                | solution.keys(entry, labels or bool(among))
                for rank, solution in enumerate(solutions)
            )
            return [json_line(entry, **best, **{"alternatives": rest} if count > 1 else {})]
        solutions[0].announce(entry)
        if explain:
            return [_explanation(entry, solution.ordering) for solution in solutions]
        if labels:
            return [" ".join(solution.labels(entry)) + "\n" for solution in solutions]
        return [entry.render(each.ordering.order, copy) for copy, each in enumerate(solutions)]

    apart = JSON_LINES if as_json else Layout(between="\n" * explain)
    layout = apart if as_json or explain or labels else None
    reading = reading_of(prose, form, columns, header, answer, abbreviations)
    with streaming(job, file, reading) as documents:
        answer_each(job, documents, chosen, prepare, texts, layout, 128 if count == 1 else 1)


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
