import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.documents import Columns, Header, listed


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
