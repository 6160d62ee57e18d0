import logging
import re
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
from ordo.errors import OrdoError
from ordo.sentences.orderings.settings import MAX_ORDERS, check_pins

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
    job, chosen, numbered = Job(context, output, skip_bad), Chosen(model, device), False

    def prepare(entry: "Entry") -> list[list[int]]:
        nonlocal numbered
        check_pins(len(entry.written), first, last)
        offers = _offered(entry, among, first, last) if count == 1 else []
        if labels and not numbered and (numbered := not entry.labels):
            logger.info(
                "%s:%d: no labels, so sentences are numbered from 1", entry.file, entry.line
            )
        return offers

    def texts(asked: list[tuple["Entry", list[list[int]]]]) -> Iterator[list[str]]:
        orderer = chosen.orderer
        if count > 1:
            return (shown(x, orderer.alternatives(x.written, count, first, last)) for x, _ in asked)
        free = iter(orderer.order_batch([x.written for x, own in asked if not own], first, last))
        return (shown(x, [orderer.choose(x.written, y) if y else next(free)]) for x, y in asked)

    def shown(entry: "Entry", found: list["Ordering"]) -> list[str]:
        if as_json:
            best, *rest = (
                _record(x, explain and x is found[0]) | _named(entry, x, labels or bool(among))
                for x in found
            )
            return [json_line(entry, **best, **{"alternatives": rest} if count > 1 else {})]
        if option := _named(entry, found[0], False).get("option"):
            logger.info("%s:%d: the best option is %s", entry.file, entry.line, option)
        if explain:
            return [_explanation(entry, each) for each in found]
        if labels:
            return [" ".join(entry.named(each.order)) + "\n" for each in found]
        return [entry.render(each.order, copy) for copy, each in enumerate(found)]

    apart = JSON_LINES if as_json else Layout(between="\n" * explain)
    layout = apart if as_json or explain or labels else None
    reading = reading_of(prose, form, columns, header, answer, abbreviations)
    with streaming(job, file, reading) as documents:
        answer_each(job, documents, chosen, prepare, texts, layout, 128 if count == 1 else 1)


def _offered(
    entry: "Entry", among: str | None, first: int | None, last: int | None
) -> list[list[int]]:
    """The orders to choose from, by the flag or else under the question, if any."""
    if among is None:
        for option in (each for each in entry.options if not each.order):
            shown = f"{entry.file}:{entry.line}: `{option.name} {option.text:.40}`"
            logger.warning("%s does not give each label once, so it cannot be chosen", shown)
        orders = [option.order for option in entry.options if option.order]
    else:
        orders = [entry.order_of(text) for text in re.split(";" if ";" in among else ",", among)]
    allowed = [each for each in orders if first in (None, each[0]) and last in (None, each[-1])]
    if orders and not allowed:
        raise OrdoError("none of the orders to choose from fits --first and --last")
    return allowed


def _named(entry: "Entry", ordering: "Ordering", labels: bool) -> dict[str, object]:
    """The order as labels, and the option that it is."""
    named = {"labels": entry.named(ordering.order)} if labels or entry.options else {}
    chosen = next((each for each in entry.options if each.order == ordering.order), None)
    return {**named, **({"option": f"{chosen.name} {chosen.text}".strip()} if chosen else {})}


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
