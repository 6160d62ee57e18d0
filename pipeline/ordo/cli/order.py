"""`ordo order`: put each document's sentences in order, or solve each exercise."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.cli.documents import stream_documents
from ordo.cli.flags import (
    DeviceFlag,
    InputFile,
    JsonFlag,
    OrdererFlag,
    OutputFlag,
    SkipBadFlag,
    with_reading_flags,
)
from ordo.cli.jobs import JSON_LINES, LARGEST_BATCH, Job, Layout
from ordo.cli.orderers import LazyOrderer, answer_documents, json_line
from ordo.cli.solutions import Orders, Solution, Solver
from ordo.errors import OrdoError
from ordo.sentences.documents.entries import Entry
from ordo.sentences.documents.settings import ReadingSettings
from ordo.sentences.orderings.settings import MAX_ORDERS

if TYPE_CHECKING:
    from ordo.sentences.orderings.decode import Ordering

_SHOWN_SENTENCES = 20
"""The pair probabilities of more sentences than this would not fit a terminal."""

logger = logging.getLogger(__name__)


@with_reading_flags
def order(
    context: typer.Context,
    file: InputFile,
    *,
    model: OrdererFlag = None,
    as_json: JsonFlag = False,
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
    output: OutputFlag = None,
    skip_bad: SkipBadFlag = False,
    device: DeviceFlag = None,
    reading: ReadingSettings,
) -> None:
    """Put each document's sentences in order, and print them in the file's own form."""
    if among is not None and count > 1:
        raise OrdoError("--among chooses one order; leave out --count")
    job = Job(context, output, skip_bad)
    lazy = LazyOrderer(model, device)
    solver = Solver(count, first, last, among)
    printer = _Printer(solver, as_json, explain, labels)
    has_told_of_numbers = False

    def prepare(entry: Entry) -> Orders:
        nonlocal has_told_of_numbers
        offers = solver.offers(entry)
        if labels and not entry.labels and not has_told_of_numbers:
            has_told_of_numbers = True
            logger.info("%s: no labels, so sentences are numbered from 1", entry.place)
        return offers

    def answer(batch: list[tuple[Entry, Orders]]) -> Iterator[list[str]]:
        for (entry, _), solutions in zip(batch, solver.solve(lazy.orderer, batch), strict=True):
            yield printer.texts(entry, solutions)

    largest_batch = LARGEST_BATCH if count == 1 else 1
    with stream_documents(job, file, reading) as documents:
        answer_documents(job, documents, lazy, prepare, answer, printer.layout, largest_batch)


@dataclass(frozen=True)
class _Printer:
    """It writes a document's solutions in the form that the flags ask for."""

    solver: Solver
    as_json: bool
    explain: bool
    labels: bool

    @property
    def layout(self) -> Layout | None:
        """What stands around the answers, or None if that is the file's own text."""
        if self.as_json:
            return JSON_LINES
        if self.explain:
            return Layout(between="\n")
        return Layout() if self.labels else None

    def texts(self, entry: Entry, solutions: list[Solution]) -> list[str]:
        if self.as_json:
            record = self._record(entry, solutions[0], self.explain)
            if self.solver.count > 1:
                record["alternatives"] = [self._record(entry, other) for other in solutions[1:]]
            return [json_line(entry, **record)]
        solutions[0].announce(entry)
        if self.explain:
            return [_explanation(entry, solution.ordering) for solution in solutions]
        if self.labels:
            return [" ".join(solution.labels(entry)) + "\n" for solution in solutions]
        copies = enumerate(solutions)
        return [entry.render(solution.ordering.order, copy) for copy, solution in copies]

    def _record(self, entry: Entry, solution: Solution, explain: bool = False) -> dict[str, object]:
        ordering = solution.ordering
        record: dict[str, object] = {
            "order": ordering.order,
            "sentences": ordering.sentences,
            "confidence": ordering.confidence,
        }
        if explain:
            record["probabilities"] = ordering.probabilities
            record["doubtful"] = ordering.doubtful_pairs()
        return record | solution.exercise_keys(entry, self.labels or bool(self.solver.among))


def _explanation(entry: Entry, ordering: "Ordering") -> str:
    """List the sentences, the chance of each pair's order, and the most doubtful pairs."""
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
        f"{order.index(earlier) + 1} before {order.index(later) + 1} ({chance:.2f})"
        for earlier, later, chance in ordering.doubtful_pairs()[:_SHOWN_SENTENCES]
    )
    lines += ["", f"Most doubtful: {doubts}" if doubts else "No pair is in doubt."]
    return "\n".join(lines) + "\n"
