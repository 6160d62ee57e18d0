"""Step 2: which form a file has, by its extension or else by how it starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from ordo.errors import OrdoError
from ordo.reading.cells import END_OF_SENTENCE, as_list, ends_sentence, filled, share
from ordo.reading.headers import TITLE_ROWS, Knows
from ordo.reading.rows import PREAMBLE, SAMPLE
from ordo.reading.text import File, extension


@dataclass(frozen=True)
class Form:
    """A kind of file."""

    name: str
    extensions: Sequence[str]
    signature: bytes = b"(?!)"
    """A pattern that its first bytes match. The default matches nothing."""
    refusal: str = ""
    """What the user should do instead, if Ordo cannot read it safely."""


PARQUET = Form("Parquet", (".parquet",), b"PAR1")
ARROW = Form("Arrow", (".arrow", ".feather"), b"ARROW1\0|\xff{4}")
JSON = Form("JSON", (".jsonl", ".ndjson", ".json"))
TABLE = Form("a table", (".tsv", ".tab", ".csv"))
MARKDOWN = Form("Markdown", (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"))
TEXT = Form("plain text", (".txt", ".text", ".lower"))

_SAVE = "save it as CSV or plain text"
_CONVERT = "convert it to Markdown or plain text, as Ordo cannot tell its prose from its markup"
FORMS = (
    *(PARQUET, ARROW, JSON, TABLE, MARKDOWN, TEXT),
    Form("an office file or an archive", (".docx", ".xlsx"), b"PK\3\4|\xd0\xcf\x11\xe0", _SAVE),
    Form("a PDF", (".pdf",), b"%PDF-", _SAVE),
    Form("rich text", (".rtf",), rb"\{\\rtf", _SAVE),
    Form("reStructuredText", (".rst", ".rest"), rb"(?ms).*^\.\. [\w-]+::", _CONVERT),
    Form("LaTeX", (".tex", ".ltx"), rb"(?:\s|%.*\n)*\\documentclass", _CONVERT),
    Form("HTML", (".html", ".htm", ".xhtml"), rb"(?i)\s*<(?:!doctype )?html\b", _CONVERT),
    Form("XML", (".xml",), rb"<\?xml ", _CONVERT),
    Form("AsciiDoc", (".adoc", ".asciidoc"), refusal=_CONVERT),
    Form("Org text", (".org",), refusal=_CONVERT),
    Form("a notebook", (".ipynb",), refusal=_CONVERT),
)

_JSON_START = re.compile(r'\s*((\{\s*"|\[\s*["\[{]).*[\[\]{},]|[\[{])\s*$')
FRONT_MATTER = re.compile(r"(?ms)(---|\+\+\+) *\n\s*\w+ ?[:=].*?^\1")
_MARKUP = re.compile(
    r"(?m)^(?:#{1,6} \S|```|~~~\w|> \S|\|? ?:?-{3,}:? ?\||<!--|\{[{%]|:::|!!! |\$\$|\[\^\w+\]:)"
    r"|\]\((?:https?:|[#.])"
)
_FENCED_DATA = re.compile(r"```\w*\n(?:(?!```).*\n)*```\s*\Z")
_TABBED = re.compile(r"(?!(\d+[.)]|\u2022)\t[^\t]*$).*\t")  # Word has one after a list's marker.
_TITLE = re.compile(r"[^,;\t.=]*")
_SENTENCE_THEN_CELL = re.compile(r'[.!?\u3002]"*[,;]"*[^\s"]|","|";"')


def form_named(path: Path) -> Form | None:
    """Find the form that a file's extension stands for."""
    suffix = extension(path)
    return next((form for form in FORMS if suffix in form.extensions), None)


def form_signed(opening: bytes) -> Form | None:
    """Find the form that a file's first bytes show."""
    return next((form for form in FORMS if re.match(form.signature, opening)), None)


def form_of(
    file: File,
    knows: Knows = lambda _: False,
    header: bool | None = None,
    columns: Sequence[str] = (),
    plain: bool = False,
) -> Form:
    """Pick a file's form, or refuse it.

    `knows` tells a header by its names, and `header` and `columns` are the user's flags. If the
    user said that it is `plain` text, the file is a table only if its extension says so.
    """
    form = _declared_form(file)
    if form and form.refusal:
        raise OrdoError(f"{file} is {form.name}; {form.refusal}")
    if form is PARQUET or form is ARROW:
        return form
    if form is MARKDOWN and not (header or columns):
        return form
    if _FENCED_DATA.match(file.start):
        raise OrdoError(f"{file}:1: a Markdown code fence; remove the ``` lines")
    lines = filled(file.start.split("\n"))[:SAMPLE] or [""]
    if form is JSON or _is_json(lines, skips_bad_lines=bool(file.on_bad)):
        return JSON
    if header or columns or PREAMBLE.match(file.start):
        return TABLE
    if form is not TABLE and _is_markdown(file.start, is_named_text=form is TEXT):
        return MARKDOWN
    # One-sentence documents have no separator, so a third of the lines is enough.
    if share(_TABBED.match, lines) >= 1 / 3 or _opens_with_header(lines, knows):
        return TABLE if form is TABLE or not plain else TEXT
    if share(lambda line: END_OF_SENTENCE in line or as_list(line), lines) >= 1 / 3:
        return TEXT
    has_cells = not plain and share(_SENTENCE_THEN_CELL.search, lines) > 0.5
    return TABLE if form is TABLE or has_cells else TEXT


def _declared_form(file: File) -> Form | None:
    """Find the form that a file's first bytes show, or else its extension."""
    named = form_named(file.path)
    with file.bytes() as stream:
        opening = stream.read(10_000).removeprefix(file.mark.encode())
    signed = form_signed(opening)
    if signed and signed.refusal == _CONVERT and named not in (None, TEXT):
        return named  # Markdown and records may quote other markup.
    return signed or named


def _is_json(lines: list[str], skips_bad_lines: bool) -> bool:
    """Tell JSON by its first line. If that is broken and may be skipped, any other will do."""
    if skips_bad_lines and lines[0].startswith("{"):
        return any(map(_JSON_START.match, lines))
    return bool(_JSON_START.match(lines[0]))


def _is_markdown(text: str, is_named_text: bool) -> bool:
    """Tell whether a text has markup that other forms lack."""
    if re.search(rf"\S\t|{END_OF_SENTENCE}", text):
        return False
    first_characters = {markup[0][0] for markup in _MARKUP.finditer(text)}
    # A lone comment may stand above a table, and a text file of lists may have headings.
    if is_named_text or re.search(r"\.[,;]\S", text):
        first_characters.discard("#")
    return bool(first_characters or FRONT_MATTER.match(text))


def _opens_with_header(lines: list[str], knows: Knows) -> bool:
    """Tell whether a row of names follows any titles. A word list's `keywords, search` is none."""
    lines = list(dropwhile(_TITLE.fullmatch, lines[: TITLE_ROWS + 1])) or [""]
    names = re.split(r"[,;\t]", lines[0])
    if len(names) == 1 or any(len(name.split()) > 2 for name in names):
        return False
    if any(name.startswith(" ") for name in names):
        return bool(knows(names)) and any(knows([name]) for name in names[1:])
    return bool(knows(names)) or (" " not in lines[0] and share(ends_sentence, lines[1:]) > 0.5)
