import json
from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.order import read_documents


def score_orders(
    predicted: Annotated[Path, typer.Argument(help="Documents in their predicted order.")],
    gold: Annotated[Path, typer.Argument(help="The same documents in their true order.")],
    indices: Annotated[
        bool,
        typer.Option("--indices", help="PREDICTED has a line of gold positions for each document."),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one object.")] = False,
) -> None:
    """Score predicted orders with STaCK's metrics."""
    from ordo.sentences.evaluation.metrics import summarise, tally
    from ordo.sentences.evaluation.outside import compare_documents, compare_indices

    if indices:
        places = compare_indices(predicted, read_documents(gold))
    else:
        places = compare_documents(read_documents(predicted), read_documents(gold))
    scores = summarise(tally(places))
    if as_json:
        print(json.dumps(scores))
        return
    for name, value in scores.items():
        print(f"{name:<6}{value:>9.{4 if name == 'tau' else 2}f}")
