"""The `ordo` command. Each subcommand imports what it needs when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

from ordo.cli.add import add
from ordo.cli.check import check
from ordo.cli.clean import clean
from ordo.cli.coherence import coherence
from ordo.cli.doctor import doctor
from ordo.cli.export import export
from ordo.cli.generate import generate
from ordo.cli.init import init
from ordo.cli.insert import insert
from ordo.cli.order import order
from ordo.cli.score import score_orders, score_sentences
from ordo.cli.show import show
from ordo.cli.shuffle import shuffle
from ordo.cli.use import use
from ordo.errors import plain_errors
from ordo.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_ORDERING = (order, check, insert, coherence, shuffle)
for command in (init, use, add, doctor, show, *_ORDERING, generate, export, clean):
    app.command()(command)

score = typer.Typer(no_args_is_help=True, help="Score anyone's outputs.", rich_markup_mode=None)
score.command("orders")(score_orders)
score.command("sentences")(score_sentences)
app.add_typer(score, name="score")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"ordo {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Put sentences in order, and write sentences from concepts."""


def main() -> None:
    """Run the command, and end any fault that the user can cure with one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Users' text comes out as it went in, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        with plain_errors():
            app()
    except BrokenPipeError:  # The reader has stopped, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    main()
