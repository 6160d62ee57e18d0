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
    name: str
    extensions: Sequence[str]
    signature: bytes = b"(?!)"
    """A pattern for its first bytes."""
    refusal: str = ""
    """What to do, if Ordo cannot read it safely."""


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
_FRONT_MATTER = re.compile(r"(?ms)(---|\+\+\+) *\n\s*\w+ ?[:=].*?^\1")
_MARKUP = re.compile(
    r"(?m)^(?:#{1,6} \S|```|~~~\w|> \S|\|? ?:?-{3,}:? ?\||<!--|\{[{%]|:::|!!! |\$\$|\[\^\w+\]:)"
    r"|\]\((?:https?:|[#.])"
)
_FENCED_DATA = re.compile(r"```\w*\n(?:(?!```).*\n)*```\s*\Z")
_TABBED = re.compile(r"(?!(\d+[.)]|\u2022)\t[^\t]*$).*\t")  # Word has one after a list's marker.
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
    """Pick a file's form, or refuse it. `plain` text is a table only if its name says so."""
    named = form_named(file.path)
    with file.bytes() as stream:
        opening = stream.read(10_000).removeprefix(file.mark.encode())
    signed = form_signed(opening)
    if signed and signed.refusal == _CONVERT and named not in (None, TEXT):
        signed = None  # Markdown and records may quote other markup.
    form = signed or named
    if form and form.refusal:
        raise OrdoError(f"{file} is {form.name}; {form.refusal}")
    if form is PARQUET or form is ARROW:
        return form
    if form is MARKDOWN and not (header or columns):
        return form
    if _FENCED_DATA.match(file.start):
        raise OrdoError(f"{file}:1: a Markdown code fence; remove the ``` lines")
    lines = filled(file.start.split("\n"))[:SAMPLE] or [""]
    broken_first = file.on_bad and lines[0].startswith("{") and any(map(_JSON_START.match, lines))
    if form is JSON or _JSON_START.match(lines[0]) or broken_first:
        return JSON
    if header or columns or PREAMBLE.match(file.start):
        return TABLE
    if form is not TABLE and _is_markdown(file.start, form is TEXT):
        return MARKDOWN
    # One-sentence documents have no separator, so a third of the lines is enough.
    if share(_TABBED.match, lines) >= 1 / 3 or _is_headed(lines, knows):
        return TABLE if form is TABLE or not plain else TEXT
    if share(lambda line: END_OF_SENTENCE in line or as_list(line), lines) >= 1 / 3:
        return TEXT
    celled = not plain and share(_SENTENCE_THEN_CELL.search, lines) > 0.5
    return TABLE if form is TABLE or celled else TEXT


def _is_markdown(text: str, named_text: bool) -> bool:
    """Whether it has markup that other forms lack."""
    if re.search(rf"\S\t|{END_OF_SENTENCE}", text):
        return False
    signs = {sign[0][0] for sign in _MARKUP.finditer(text)}
    # A lone comment may stand above a table, and a text file of lists may have headings.
    if named_text or re.search(r"\.[,;]\S", text):
        signs.discard("#")
    return bool(signs or _FRONT_MATTER.match(text))


def _is_headed(lines: list[str], knows: Knows) -> bool:
    """Whether text opens as a table. `keywords, search` does not."""
    lines = list(dropwhile(re.compile(r"[^,;\t.=]*").fullmatch, lines[: TITLE_ROWS + 1])) or [""]
    names = re.split(r"[,;\t]", lines[0])
    if len(names) == 1 or any(len(name.split()) > 2 for name in names):
        return False
    if any(name.startswith(" ") for name in names):
        return bool(knows(names)) and any(knows([name]) for name in names[1:])
    return bool(knows(names)) or (" " not in lines[0] and share(ends_sentence, lines[1:]) > 0.5)
