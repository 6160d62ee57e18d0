"""`ordo check`, which reads as a linter does."""

import difflib
import gzip
import logging
import os
import sys
import textwrap
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordo.cli.documents import (
    Abbreviations,
    Answer,
    Columns,
    Form,
    Header,
    Prose,
    reading_of,
    watched,
)
from ordo.cli.ordering import Chosen, Json, Model
from ordo.cli.pace import Pace
from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.cli.findings import KeptFindings
    from ordo.reading.text import Line
    from ordo.sentences.documents.entries import DocumentFile, Entry
    from ordo.sentences.documents.settings import ReadingSettings
    from ordo.sentences.orderings.repairs import Finding

_NOT_THE_WRITERS = (".*", "node_modules", "site-packages")
"""What is passed over in a folder."""

logger = logging.getLogger(__name__)


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Files, folders of Markdown, or - for stdin."),
    ],
    diff: Annotated[bool, typer.Option("--diff", help="Print the moves as a patch.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Make the moves in the files.")] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Print one file's text with the moves made.")
    ] = False,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Pass over these paths, as a line of .gitignore would."),
    ] = None,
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
    from ordo.cli.findings import KeptFindings
    from ordo.reading.spans import to_json

    files = list(_files(paths, exclude or []))
    if fix and (as_json or diff or write or len(files) > 1):
        raise OrdoError("--fix prints one file's text, and nothing else; see --diff and --write")
    if diff and as_json:
        raise OrdoError("--diff and --json both print to stdout; leave one out")
    reading = reading_of(prose, form, columns, header, answer or "none", abbreviations)
    find = KeptFindings(Chosen(model), threshold)
    pace = Pace(model)
    faults = _Faults()
    findings_left = 0
    for path in {file.resolve(): file for file in files}.values() if diff or write else files:
        try:
            documents = _read(path, reading, faults, diff, write)
        except (OrdoError, OSError) as error:
            faults(error)
            continue
        review = _review(documents, find, pace)
        for record in review.records:
            line = "{file}:{line}:{column}: {message}".format_map(record)
            print(to_json(record) if as_json else line, file=sys.stderr if fix or diff else None)
            findings_left += not (fix or (write and record["place"] is not None))
        if fix:
            print(review.repaired(), end="")
        if diff:
            print(_patch(path, documents.file.exact, review.repaired()), end="")
        if write and review.orders:
            try:
                _replace(review)
            except (OrdoError, OSError) as error:
                faults(error)
    raise typer.Exit(1 if findings_left or faults.count else 0)


class _Faults:
    """Names what cannot be checked, so that the rest still is."""

    count = 0

    def __call__(self, error: Exception) -> None:
        from ordo.sentences.documents.settings import TooLongError

        if isinstance(error, TooLongError):
            logger.warning("not checked: %s", error)
            return
        self.count += 1
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
        print(f"error: {cause}", file=sys.stderr)


def _files(paths: Sequence[Path], exclude: Sequence[str]) -> Iterator[Path]:
    """A pattern counts from the current folder, and from each folder that is named."""
    from pathspec import GitIgnoreSpec

    from ordo.reading.forms import MARKDOWN, form_named

    try:
        excluded = GitIgnoreSpec.from_lines(exclude)
    except ValueError as error:
        raise OrdoError(f"--exclude: {error}") from None
    skipped = GitIgnoreSpec.from_lines(_NOT_THE_WRITERS) + excluded
    for path in paths:
        files = [path]
        if path.is_dir():
            files = [file for file in sorted(path.rglob("*")) if form_named(file) is MARKDOWN]
            files = [
                x for x in files if x.is_file() and not skipped.match_file(x.relative_to(path))
            ]
            if not files:
                logger.warning("%s has no Markdown file to check", path)
        yield from (file for file in files if not excluded.match_file(os.path.relpath(file)))


def _read(
    path: Path, reading: "ReadingSettings", faults: _Faults, diff: bool, write: bool
) -> "DocumentFile":
    from ordo.reading.forms import MARKDOWN, form_named
    from ordo.reading.text import File, extension
    from ordo.sentences.documents.readers import open_documents

    file = replace(File.at(path), on_bad=faults)
    documents = open_documents(file, reading, questions=False)
    if (diff or write) and not documents.is_exact:
        raise OrdoError(f"{file} is not text that Ordo can change in place; pass --fix")
    if write and file.piped is not None:
        raise OrdoError(f"{file} is no file that --write could replace; pass --fix")
    if write and extension(path) and not form_named(path) and reading.form == "auto":
        raise OrdoError(f"{file} may be no prose; to write it, pass --prose or --form markdown")
    if documents.form is not MARKDOWN:
        documents = replace(documents, records=watched(documents, may_be_empty=True))
    return documents.read()


@dataclass(frozen=True)
class _Review:
    documents: "DocumentFile"
    text: str
    """The file's text when it was read."""
    records: list[dict[str, Any]]
    """One for each finding."""
    orders: dict[int, list[int]]
    """The better order of each entry that has one, by the entry's index."""

    def repaired(self) -> str:
        from ordo.reading.spans import splice

        entries = self.documents.entries
        if not self.documents.is_exact:
            own = (entry.answer or range(len(entry.written)) for entry in entries)
            return self.documents.format([self.orders.get(*pair) for pair in enumerate(own)])
        changes = (entries[index].changes(order) for index, order in self.orders.items())
        return splice(self.text, {span: new for made in changes for span, new in made.items()})


def _review(documents: "DocumentFile", find: "KeptFindings", pace: Pace) -> _Review:
    from ordo.reading.text import lines_of
    from ordo.sentences.orderings.repairs import moved

    review = _Review(documents, documents.file.exact if documents.is_exact else "", [], {})
    lines = lines_of(review.text)
    for number, entry in enumerate(documents.entries):
        order = list(entry.answer or range(len(entry.written)))
        for paragraph in entry.holder.paragraphs() if _is_prose(documents, entry) else []:
            indices = order[paragraph.start : paragraph.stop]
            sentences = [entry.written[index].strip() for index in indices]
            with pace.working():
                findings = find(sentences) if len(sentences) > 1 else []
            for finding in findings:
                where = _where(entry, indices[finding.index], lines)
                review.records.append(where | _described(entry, finding, sentences))
                if finding.place is not None:
                    better = moved(indices, finding.index, finding.place)
                    order[paragraph.start : paragraph.stop] = better
                    review.orders[number] = order
    return review


def _is_prose(documents: "DocumentFile", entry: "Entry") -> bool:
    """A question is out of order on purpose, and a list of names or links has no order."""
    from ordo.reading.cells import ends_sentence, share
    from ordo.reading.forms import MARKDOWN, TEXT

    if entry.exercise and entry.exercise.is_question:
        return False
    is_text = documents.form in (MARKDOWN, TEXT)
    return not is_text or bool(entry.labels) or share(ends_sentence, entry.written) >= 0.5


def _where(entry: "Entry", index: int, lines: Sequence["Line"]) -> dict[str, Any]:
    """Locate a sentence. In a file with no lines of text, that is just its record."""
    where = {"file": str(entry.file), "line": entry.line, "column": 1, "start": None, "end": None}
    if not lines:
        return where
    start, end = entry.holder.span(index)
    line = lines[bisect_right(lines, start, key=lambda line: line.start) - 1]
    column = len(line.text[: start - line.start].removeprefix(entry.file.mark)) + 1
    return where | {"line": line.number, "column": column, "start": start, "end": end}


def _described(entry: "Entry", finding: "Finding", sentences: Sequence[str]) -> dict[str, Any]:
    def quoted(index: int) -> str:
        first, *rest = textwrap.wrap(sentences[index], 50)
        return f'"{first}..."' if rest else f'"{first}"'

    place = finding.place
    if place is None:
        advice = "does not seem to belong here"
    else:
        advice = f"reads better {'after' if place > finding.index else 'before'} {quoted(place)}"
    return {
        **vars(finding),
        "sentence": sentences[finding.index],
        "message": f"{quoted(finding.index)} {advice}",
        **({} if entry.id is None else {"id": entry.id}),
    }


def _patch(path: Path, old: str, new: str) -> str:
    from ordo.reading.text import lines_of

    before, after = ([line.source for line in lines_of(text)] for text in (old, new))
    lines = difflib.unified_diff(before, after, str(path), str(path))
    return "".join(x if x[-1] in "\r\n" else f"{x}\n\\ No newline at end of file\n" for x in lines)


def _replace(review: _Review) -> None:
    """Write the file again in its own encoding, unless it was edited while the model read it."""
    from ordo.artifacts.atomic import write_bytes
    from ordo.reading.text import File

    file = review.documents.file
    if File.at(file.path).exact != review.text:
        raise OrdoError(f"{file} changed while it was checked, so it is left; check it again")
    if not os.access(file.path, os.W_OK):
        raise OrdoError(f"{file} is read-only, so it is left; see --diff")
    data = review.repaired().encode(file.encoding)
    write_bytes(file.path, gzip.compress(data, mtime=0) if file.is_zipped else data)
