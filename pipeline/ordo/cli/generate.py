import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordo.cli.documents import Columns, Header, listed
from ordo.cli.jobs import Device, Job, Layout, OutputFile, SkipBad
from ordo.cli.start import starting
from ordo.concepts.words.grammar import Tense
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.concepts.export import GeneratorParts
    from ordo.concepts.generations.bans import Ban
    from ordo.concepts.generator import Model
    from ordo.reading.text import File

_LOW_SENSE = 0.6
"""On the validation sets, most sentences below this are odd."""

_Set = tuple[int, list[str], dict[str, object]]
"""A set's number, its concepts, and its `line` and any `id`."""


def generate(
    context: typer.Context,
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
            "By default, the workspace's best run, or else `writer-large`."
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
    avoid: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Ban a word in all its inflections. Repeat it for more."),
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of an exported endpoint model.")
    ] = None,
    key_variable: Annotated[
        str | None, typer.Option(metavar="NAME", help="The environment variable with its key.")
    ] = None,
    columns: Columns = None,
    header: Header = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
    output: OutputFile = None,
    skip_bad: SkipBad = False,
    device: Device = None,
) -> None:
    """Write a sentence with all the given concepts."""
    if bool(concepts) == bool(file):
        raise OrdoError("give either concepts, as in `ordo generate dog ball throw`, or --input")

    from ordo.concepts.generations.bans import Ban
    from ordo.concepts.generations.wishes import Request, Wishes
    from ordo.concepts.sets.parsing import parse_arguments

    request = Request(
        count, keep_order, varied, Wishes(tense, min_words, max_words), Ban.parse(avoid)
    )

    @cache
    def parts() -> "GeneratorParts":
        from ordo.cli.runs import find_parts

        return find_parts(model, "concepts")

    @cache
    def loaded() -> "Model":
        chosen = parts()
        with starting():
            from ordo.concepts.generator import Model

            return Model(chosen, endpoint, key_variable, device)

    def texts(batch: list[_Set]) -> Iterator[str]:
        writer = loaded()
        from ordo.concepts.generations.decoding import TooLongError

        try:
            results = writer.answer([each for _, each, _ in batch], request)
        except TooLongError as error:
            if len(batch) > 1:
                yield from (text for each in batch for text in texts([each]))
            elif job.file:
                job.file.bad(OrdoError(f"{job.file}:{batch[0][2]['line']}: {error}"))
            else:
                raise
            return
        for (number, given, origin), found in zip(batch, results, strict=True):
            if found[0].coverage < 100:
                print(f"set {number}: the sentence lacks a concept", file=sys.stderr)
            for rank, each in enumerate(found, 1):
                name = "the sentence" if rank == 1 else f"sentence {rank}"
                for fault in request.faults(given, each.sentence) + _doubts(each.sense):
                    print(f"set {number}: {name} {fault}", file=sys.stderr)
            if varied and len(found) < count:
                print(f"set {number}: found only {len(found)} that differ", file=sys.stderr)
            if as_json:
                others = {"alternatives": list(map(asdict, found[1:]))} if count > 1 else {}
                record = asdict(found[0]) | others | origin
                yield json.dumps(record, ensure_ascii=False, default=str) + "\n"
            else:
                yield "".join(f"{each.sentence}\n" for each in found)

    job = Job(context, output, skip_bad, "concepts")
    layout = Layout(
        between="\n" * (count > 1 and not as_json), extension=".jsonl" if as_json else ".txt"
    )
    if file:
        with job.reading(file) as opened:
            sets = _concept_sets(opened, columns, header, request.ban)
            job.run(sets, texts, lambda: parts().files, layout)
    else:
        one: _Set = 1, parse_arguments(concepts or []), {}
        request.ban.check(one[1], "the arguments")
        job.run([(1, one)], texts, lambda: parts().files, layout)


def _doubts(sense: float | None) -> list[str]:
    low = sense is not None and sense < _LOW_SENSE
    return [f"may make no sense (its sense is {sense:.2f})"] if low else []


def _concept_sets(
    file: "File", columns: str | None, header: bool | None, ban: "Ban"
) -> Iterator[tuple[int, _Set]]:
    from ordo.concepts.sets.commongen import mended
    from ordo.concepts.sets.readers import stream_concept_sets

    for number, row in enumerate(stream_concept_sets(file, listed(columns), header), 1):
        origin: dict[str, object] = {"line": row.line} | ({} if row.id is None else {"id": row.id})
        concepts = mended(row.concepts, row.references)
        try:
            ban.check(concepts, f"{file}:{row.line}")
        except OrdoError as error:
            file.bad(error)
        else:
            yield row.line, (number, concepts, origin)
