"""`ordo score`: anyone's outputs, in either track."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.documents import Answer, Columns, Form, Header, Prose, listed, read_documents


def score_orders(
    predicted: Annotated[Path, typer.Argument(help="Documents in their predicted order.")],
    gold: Annotated[Path, typer.Argument(help="The same documents in their true order.")],
    indices: Annotated[
        bool,
        typer.Option("--indices", help="PREDICTED has a line of gold positions for each document."),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one object.")] = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
) -> None:
    """Score predicted orders with STaCK's metrics.

    The flags for reading describe GOLD, and PREDICTED too unless its extension is another.
    """
    from ordo.reading.text import extension
    from ordo.sentences.evaluation.metrics import summarise, tally
    from ordo.sentences.evaluation.outside import compare_documents, compare_indices

    truth = read_documents(gold, prose, form, columns, header, answer)
    if indices:
        places = compare_indices(predicted, truth)
    elif len({extension(predicted), extension(gold)} - {""}) > 1:
        places = compare_documents(read_documents(predicted, prose, answer=answer), truth)
    else:
        ours = read_documents(predicted, prose, form, columns, header, answer)
        places = compare_documents(ours, truth)
    scores = summarise(tally(places))
    if as_json:
        print(json.dumps(scores))
        return
    for name, value in scores.items():
        print(f"{name:<6}{value:>9.{4 if name == 'tau' else 2}f}")


def score_sentences(
    predicted: Annotated[
        Path, typer.Argument(help="A sentence on each line: one for each reference, or each set.")
    ],
    concepts: Annotated[Path, typer.Option(help="A concept set on each line.")],
    references: Annotated[
        Path | None,
        typer.Option(help="A reference on each line. Not needed if --concepts holds them."),
    ] = None,
    java: Annotated[
        bool, typer.Option(help="Compute METEOR and SPICE too, where they can run.")
    ] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Score sentences as CommonGen's official scripts do."""
    from ordo.concepts.evaluation.outside import score_files

    coco = ["meteor", "spice"] if java else []
    result = score_files(predicted, concepts, references, coco, listed(columns), header)
    for name, reason in result.reasons.items():
        print(f"no {name}: {reason}", file=sys.stderr)
    if as_json:
        print(json.dumps(result.scores))
        return
    for name, score in result.scores.items():
        digits = 3 if name == "tau" else 2
        print(f"{name:<9}{'-' if score is None else f'{score:.{digits}f}':>7}")
