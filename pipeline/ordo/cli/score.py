"""`ordo score`: score anyone's outputs, in either track."""

from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.flags import ColumnsFlag, HeaderFlag, split_commas, with_reading_flags
from ordo.cli.score_output import check_table, print_scores, write_rows, write_table
from ordo.errors import OrdoError
from ordo.sentences.documents.settings import ReadingSettings

AgainstFlag = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Another system's outputs, for a paired test. Repeatable."),
]
RowsFlag = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write each document's or set's scores: TSV, CSV, JSON or Parquet."
    ),
]
OneJsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@with_reading_flags
def score_orders(
    predicted: Annotated[
        Path, typer.Argument(help="Documents in their predicted order, or answers such as C A B.")
    ],
    gold: Annotated[
        Path, typer.Argument(help="The same documents with their true order, or a key of labels.")
    ],
    *,
    indices_into: Annotated[
        str | None,
        typer.Option(
            metavar="gold|input|FILE",
            help="What a line of indices points into: the true order, the shuffled order of a "
            "GOLD that has answers, or the documents of the file that the model read.",
        ),
    ] = None,
    against: AgainstFlag = None,
    rows: RowsFlag = None,
    totals: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each pupil's total, as --rows does.")
    ] = None,
    as_json: OneJsonFlag = False,
    reading: ReadingSettings,
) -> None:
    """Score predicted orders with STaCK's metrics, or mark answers against a key.

    The flags for reading describe GOLD, and PREDICTED too unless its extension is another.
    """
    from ordo.sentences.evaluation.files import score_files

    others = against or []
    inputs = [predicted, gold, *others, Path(indices_into) if indices_into else None]
    check_table("--rows", rows, inputs)
    check_table("--totals", totals, inputs)
    if rows and totals and rows.resolve() == totals.resolve():
        raise OrdoError(f"--rows and --totals both name {rows}; name another file for one")
    scores = score_files(predicted, gold, reading, indices_into, others)
    if totals:
        if scores.totals is None:
            raise OrdoError(f"--totals needs pupils' answers, such as `Ann: C A B`, in {predicted}")
        write_table(scores.totals, totals)
    if rows:
        write_rows(scores, str(predicted), rows)
    print_scores(scores, str(predicted), "tau", as_json)


def score_sentences(
    predicted: Annotated[
        Path,
        typer.Argument(
            help="A sentence for each reference, or each set: on lines, or as "
            "`ordo generate --json` writes them."
        ),
    ],
    concepts: Annotated[
        Path | None, typer.Option(help="A concept set on each line, for coverage and tau.")
    ] = None,
    references: Annotated[
        list[Path] | None,
        typer.Option(
            help="A reference on each line. Repeatable. Not needed if --concepts holds them."
        ),
    ] = None,
    against: AgainstFlag = None,
    rows: RowsFlag = None,
    java: Annotated[
        bool, typer.Option(help="Compute METEOR and SPICE too, where they can run.")
    ] = True,
    tokenize: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One of sacrebleu's tokenisers, such as 13a or intl."),
    ] = None,
    as_json: OneJsonFlag = False,
    columns: ColumnsFlag = None,
    header: HeaderFlag = None,
) -> None:
    """Score sentences as CommonGen's official scripts do."""
    from ordo.concepts.evaluation.score import score_files

    others = against or []
    check_table("--rows", rows, [predicted, concepts, *(references or []), *others])
    java_metrics = ["meteor", "spice"] if java else []
    fields = split_commas(columns)
    scores = score_files(
        predicted, concepts, references or [], java_metrics, fields, header, others, tokenize
    )
    if rows:
        write_rows(scores, str(predicted), rows)
    print_scores(scores, str(predicted), "cider", as_json)
