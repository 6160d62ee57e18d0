"""The flags that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ordo.sentences.documents.settings import ReadingSettings

InputFile = Annotated[
    Path, typer.Argument(metavar="FILE|-", help="Markdown, text, TSV, CSV, JSON or Parquet.")
]
OrdererFlag = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="An exported folder, english, english-large, multilingual, or a Hugging Face "
        "repository. Else the workspace's best run or, outside one, english-large for English "
        "and multilingual for other languages.",
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")]
OutputFlag = Annotated[
    Path | None,
    typer.Option(
        "--output", metavar="FILE", help="Write here, gzipped for .gz. Run again to resume."
    ),
]
SkipBadFlag = Annotated[
    bool, typer.Option("--skip-bad", help="Name each bad record on stderr, and go on.")
]
DeviceFlag = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="cpu, cuda, cuda:1 or mps. Else whichever is there."),
]
ColumnsFlag = Annotated[
    str | None, typer.Option(metavar="A,B", help="The fields to read, by name or number from 1.")
]
HeaderFlag = Annotated[
    bool | None, typer.Option("--header/--no-header", help="Whether a table's first row is names.")
]


def split_commas(value: str | None) -> list[str]:
    """Split the value of a flag that takes a list, such as `--columns a,b`."""
    return value.split(",") if value else []


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the six flags for reading documents, in place of its parameter `reading`."""
    flags = inspect.signature(_reading_settings).parameters

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in flags}
        command(**arguments, reading=_reading_settings(**values))

    # Typer makes a command's flags from these two attributes.
    parameters = {**inspect.signature(command).parameters, **flags}
    del parameters["reading"]
    vars(wrapper)["__signature__"] = inspect.Signature(list(parameters.values()))
    wrapper.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return wrapper


def _reading_settings(
    *,
    prose: Annotated[
        bool | None,
        typer.Option("--prose/--lines", help="Whether text is running prose or a sentence a line."),
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="markdown, one-document, or a public corpus's form, such as nsf."
        ),
    ] = None,
    columns: ColumnsFlag = None,
    header: HeaderFlag = None,
    answer: Annotated[
        str | None,
        typer.Option(
            metavar="order|positions|none",
            help="What an answer in the file gives: the sentence at each place, or each one's "
            "place.",
        ),
    ] = None,
    abbreviations: Annotated[
        str | None, typer.Option(metavar="A,B", help="More words whose full stop ends no sentence.")
    ] = None,
) -> ReadingSettings:
    values = {
        "form": form or {None: "auto", True: "prose", False: "lines"}[prose],
        "columns": split_commas(columns),
        "header": header,
        "answer": answer,
        "abbreviations": split_commas(abbreviations),
    }
    return ReadingSettings.parse(values, "the flags")
