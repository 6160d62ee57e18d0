"""`ordo check`: point at sentences that seem out of place, as a linter does."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordo.cli.documents import with_warnings
from ordo.cli.flags import JsonFlag, OrdererFlag, with_reading_flags
from ordo.cli.orderers import LazyOrderer
from ordo.errors import OrdoError, explain
from ordo.reading.forms import MARKDOWN, form_named
from ordo.reading.spans import to_json
from ordo.reading.text import File, extension
from ordo.sentences.documents.entries import DocumentFile
from ordo.sentences.documents.settings import ReadingSettings, TooLongError

if TYPE_CHECKING:
    from pathspec import PathSpec

_ALWAYS_SKIPPED = (".*", "node_modules", "site-packages")
"""In a folder, these are not the writer's own files."""

logger = logging.getLogger(__name__)


@with_reading_flags
def check(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Files, folders of Markdown, or - for stdin."),
    ],
    *,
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
    model: OrdererFlag = None,
    as_json: JsonFlag = False,
    reading: ReadingSettings,
) -> None:
    """Point at sentences that seem out of place, and exit with 1 if there are any."""
    from ordo.cli.findings import CachedChecker
    from ordo.cli.reviews import Review

    files = list(_files(paths, exclude or []))
    if fix and (as_json or diff or write or len(files) > 1):
        raise OrdoError("--fix prints one file's text, and nothing else; see --diff and --write")
    if diff and as_json:
        raise OrdoError("--diff and --json both print to stdout; leave one out")
    if diff or write:  # A file that is named twice is still changed once.
        files = list({file.resolve(): file for file in files}.values())

    checker = CachedChecker(LazyOrderer(model), threshold)
    errors = _Errors()
    findings_stream = sys.stderr if fix or diff else sys.stdout
    has_open_findings = False
    for path in files:
        try:
            documents = _read(path, reading.as_it_stands(), errors, diff, write)
        except (OrdoError, OSError) as error:
            errors.report(error)
            continue
        review = Review(documents, checker)
        for finding in review.findings:
            line = "{file}:{line}:{column}: {message}".format_map(finding)
            print(to_json(finding) if as_json else line, file=findings_stream, flush=True)
            is_mended = write and finding["place"] is not None
            if not (fix or is_mended):
                has_open_findings = True
        if fix:
            print(review.repaired(), end="")
        if diff:
            print(review.patch(str(path)), end="")
        if write:
            try:
                review.write()
            except (OrdoError, OSError) as error:
                errors.report(error)
    raise typer.Exit(1 if has_open_findings or errors.count else 0)


class _Errors:
    """It names what cannot be checked, so that the rest still is."""

    count = 0

    def report(self, error: Exception) -> None:
        if isinstance(error, TooLongError):
            logger.warning("not checked: %s", error)
            return
        self.count += 1
        print(f"error: {explain(error) or error}", file=sys.stderr)


def _files(paths: Sequence[Path], exclude: Sequence[str]) -> Iterator[Path]:
    """Yield the files to check. A pattern counts from here, and from each folder that is named."""
    from pathspec import GitIgnoreSpec

    try:
        excluded = GitIgnoreSpec.from_lines(exclude)
    except ValueError as error:
        raise OrdoError(f"--exclude: {error}") from None
    skipped = GitIgnoreSpec.from_lines(_ALWAYS_SKIPPED) + excluded
    for path in paths:
        files = sorted(_markdown_files(path, skipped)) if path.is_dir() else [path]
        if not files:
            logger.warning("%s has no Markdown file to check", path)
        yield from (file for file in files if not excluded.match_file(os.path.relpath(file)))


def _markdown_files(root: Path, skipped: "PathSpec[Any]") -> Iterator[Path]:
    """Yield the Markdown files under a folder, and don't enter the folders that are skipped."""
    for folder, subfolders, names in os.walk(root):
        inside = Path(folder).relative_to(root)
        subfolders[:] = [name for name in subfolders if not skipped.match_file(f"{inside / name}/")]
        for file in (Path(folder, name) for name in names):
            is_markdown = form_named(file) is MARKDOWN and file.is_file()
            if is_markdown and not skipped.match_file(inside / file.name):
                yield file


def _read(
    path: Path, reading: ReadingSettings, errors: _Errors, diff: bool, write: bool
) -> DocumentFile:
    """Read a file's documents, unless `--diff` or `--write` could not change it safely."""
    from ordo.sentences.documents.readers import open_documents

    file = replace(File.at(path), on_bad=errors.report)
    documents = open_documents(file, reading, questions=False)
    if (diff or write) and not documents.is_exact:
        raise OrdoError(f"{file} is not text that Ordo can change in place; pass --fix")
    if write and file.piped is not None:
        raise OrdoError(f"{file} is no file that --write could replace; pass --fix")
    if write and extension(path) and not form_named(path) and reading.form == "auto":
        raise OrdoError(f"{file} may be no prose; to write it, pass --prose or --form markdown")
    if documents.form is not MARKDOWN:
        documents = replace(documents, records=with_warnings(documents, may_be_empty=True))
    return documents.read()
