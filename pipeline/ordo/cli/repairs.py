"""`ordo check`, which reads as a linter does."""

import json
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordo.cli.documents import Abbreviations, Answer, Columns, Form, Header, Prose, read_documents
from ordo.cli.ordering import Json, Model, load_orderer, located
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.sentences.documents.entries import Entry
    from ordo.sentences.documents.prose import Span
    from ordo.sentences.documents.spans import Locator
    from ordo.sentences.orderings.repairs import Finding


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or - for stdin.")],
    fix: Annotated[
        bool, typer.Option("--fix", help="Print the text with the moves made. Nothing is deleted.")
    ] = False,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="P",
            help="Report findings over this confidence. Lower finds more.",
        ),
    ] = None,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
) -> None:
    """Point at sentences that seem out of place, and exit with 1 if there are any."""
    from ordo.sentences.documents.spans import Locator
    from ordo.sentences.orderings.repairs import moved

    if fix and (as_json or len(files) > 1):
        raise OrdoError("--fix prints one file's text; name one file, and leave out --json")
    flags = prose, form, columns, header, answer, abbreviations
    read = [read_documents(file, *flags, may_be_empty=True) for file in files]
    orderer, status = load_orderer(model), 0
    for documents in read:
        locator, spans, orders = Locator(documents), [], []
        for entry in documents.entries:
            spans.append(own := locator.spans(entry))
            order = list(entry.answer or range(len(own)))
            with located(documents, entry):
                findings = orderer.check(entry.gold, threshold) if len(order) > 1 else []
            for finding in findings:
                record, status = _record(entry, finding, own[order[finding.index]], locator), 1
                line = "{file}:{line}:{column}: {message}".format_map(record)
                shown = json.dumps(record, ensure_ascii=False, default=str) if as_json else line
                print(shown, file=sys.stderr if fix else sys.stdout)
                if finding.place is not None:
                    order = moved(order, finding.index, finding.place)
            orders.append(order)
        if fix:
            print(locator.rewritten(spans, orders), end="")
    raise typer.Exit(0 if fix else status)


def _record(
    entry: "Entry", finding: "Finding", span: "Span | None", locator: "Locator"
) -> dict[str, Any]:
    def quoted(index: int) -> str:
        first, *rest = textwrap.wrap(entry.gold[index], 50)
        return f'"{first}..."' if rest else f'"{first}"'

    if (place := finding.place) is None:
        advice = "does not seem to belong here"
    else:
        advice = f"reads better {'after' if place > finding.index else 'before'} {quoted(place)}"
    line, column = locator.place(span[0]) if span else (entry.line, 1)
    start, end = span or (None, None)
    return {
        **{"file": str(entry.file), "line": line, "column": column, "start": start, "end": end},
        **vars(finding),
        "sentence": entry.gold[finding.index],
        "message": f"{quoted(finding.index)} {advice}",
        **({} if entry.id is None else {"id": entry.id}),
    }
