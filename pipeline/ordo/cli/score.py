"""`ordo score`: anyone's outputs, in either track."""

from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.documents import Abbreviations, Answer, Columns, Form, Header, Prose, listed
from ordo.cli.score_output import check_rows, print_scores

Against = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Another system's outputs, for a paired test. Repeatable."),
]
Rows = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write each document's or set's scores: TSV, CSV, JSON or Parquet."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def score_orders(
    predicted: Annotated[
        Path, typer.Argument(help="Documents in their predicted order, or answers such as C A B.")
    ],
    gold: Annotated[
        Path, typer.Argument(help="The same documents with their true order, or a key of labels.")
    ],
    indices: Annotated[
        bool,
        typer.Option("--indices", help="PREDICTED has a line of gold positions for each document."),
    ] = False,
    indices_into: Annotated[
        str | None,
        typer.Option(
            metavar="gold|input|FILE",
            help="What a line of indices points into: the true order, the shuffled order of a "
            "GOLD that has answers, or the documents of the file that the model read.",
        ),
    ] = None,
    against: Against = None,
    rows: Rows = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
    abbreviations: Abbreviations = None,
) -> None:
    """Score predicted orders with STaCK's metrics, or mark answers against a key.

    The flags for reading describe GOLD, and PREDICTED too unless its extension is another.
    """
    from ordo.sentences.documents.settings import Reading
    from ordo.sentences.evaluation.marker import Marker

    others = against or []
    check_rows(rows, predicted, gold, *others, Path(indices_into or "-"))
    form = form or {None: "auto", True: "prose", False: "lines"}[prose]
    flags = {"form": form, "columns": listed(columns), "header": header, "answer": answer}
    flags["abbreviations"] = listed(abbreviations)
    marker = Marker(gold, Reading.parse(flags, "the flags"), indices, indices_into)
    scores = marker.compare(predicted, others)
    print_scores(scores, str(predicted), "tau", as_json, rows, marker.marks_a_class)


def score_sentences(
    predicted: Annotated[
        Path,
        typer.Argument(
            help="A sentence for each reference, or each set: on lines, or as "
            "`ordo generate --json` writes them."
        ),
    ],
    concepts: Annotated[Path, typer.Option(help="A concept set on each line.")],
    references: Annotated[
        list[Path] | None,
        typer.Option(
            help="A reference on each line. Repeatable. Not needed if --concepts holds them."
        ),
    ] = None,
    against: Against = None,
    rows: Rows = None,
    java: Annotated[
        bool, typer.Option(help="Compute METEOR and SPICE too, where they can run.")
    ] = True,
    as_json: Json = False,
    columns: Columns = None,
    header: Header = None,
) -> None:
    """Score sentences as CommonGen's official scripts do."""
    from ordo.concepts.evaluation.score import score_files

    check_rows(rows, predicted, concepts, *references or [], *against or [])
    coco = ["meteor", "spice"] if java else []
    scores = score_files(
        predicted, concepts, references or [], coco, listed(columns), header, against or []
    )
    print_scores(scores, str(predicted), "cider", as_json, rows)
