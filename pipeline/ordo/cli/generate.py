import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ordo.cli.documents import Columns, Header, listed
from ordo.concepts.words.grammar import Tense
from ordo.errors import OrdoError

_SETS_AT_ONCE = 128


def generate(
    concepts: Annotated[
        list[str] | None,
        typer.Argument(
            help='Words, or phrases in quotation marks: dog "ice cream" lick. '
            "plant_V is a verb, and plant_N a noun."
        ),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--input", help="A file with a concept set on each line, or - for stdin."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="An exported model, `writer`, `writer-large` or a Hugging Face repository. "
            "By default, the workspace's best run, or else `writer`."
        ),
    ] = None,
    keep_order: Annotated[
        bool, typer.Option("--keep-order", help="Use the concepts in the order given.")
    ] = False,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, max=50, help="Up to this many for each set.")
    ] = 1,
    varied: Annotated[
        bool, typer.Option("--varied", help="Make any two differ in three words or more.")
    ] = False,
    tense: Annotated[Tense | None, typer.Option(help="The tense to write in.")] = None,
    min_words: Annotated[int | None, typer.Option(help="The fewest words in a sentence.")] = None,
    max_words: Annotated[int | None, typer.Option(help="The most words in a sentence.")] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of an exported endpoint model.")
    ] = None,
    key_variable: Annotated[
        str | None, typer.Option(metavar="NAME", help="The environment variable with its key.")
    ] = None,
    columns: Columns = None,
    header: Header = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Write a sentence with all the given concepts."""
    sets = _concept_sets(concepts, file, columns, header)

    from ordo.cli.runs import find_parts
    from ordo.concepts.generations.wishes import Request, Wishes

    request = Request(count, keep_order, varied, Wishes(tense, min_words, max_words))
    parts = find_parts(model, "concepts")
    from ordo.concepts.generator import Model

    loaded = Model(parts, endpoint, key_variable)
    for start in range(0, len(sets), _SETS_AT_ONCE):
        results = loaded.answer(sets[start : start + _SETS_AT_ONCE], request)
        for number, found in enumerate(results, start):
            faults = ["lacks a concept"] if found[0].coverage < 100 else []
            for fault in faults + request.wishes.unmet(sets[number], found[0].sentence):
                print(f"set {number + 1}: the sentence {fault}", file=sys.stderr)
            if varied and len(found) < count:
                print(f"set {number + 1}: found only {len(found)} that differ", file=sys.stderr)
            if as_json:
                others = {"alternatives": list(map(asdict, found[1:]))} if count > 1 else {}
                print(json.dumps(asdict(found[0]) | others, ensure_ascii=False))
            else:
                gap = [""] if count > 1 and number else []
                print(*gap, *(each.sentence for each in found), sep="\n")
        sys.stdout.flush()


def _concept_sets(
    concepts: list[str] | None, file: Path | None, columns: str | None, header: bool | None
) -> list[list[str]]:
    from ordo.concepts.sets.commongen import mended
    from ordo.concepts.sets.parsing import parse_arguments
    from ordo.concepts.sets.readers import read_concept_file

    if file and not concepts:
        rows = read_concept_file(file, None, listed(columns), header)
        return [mended(row.concepts, row.references) for row in rows]
    if not concepts or file:
        raise OrdoError("give either concepts, as in `ordo generate dog ball throw`, or --input")
    return [parse_arguments(concepts)]
