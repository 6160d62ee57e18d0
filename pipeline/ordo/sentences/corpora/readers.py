"""Read a file of documents, whichever form it has."""

import logging
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ordo.errors import OrdoError
from ordo.reading.text import Piped, Readable, extension, open_bytes, read_lines
from ordo.sentences.corpora.entries import DocumentFile
from ordo.sentences.corpora.forms.fields import END_OF_SENTENCE
from ordo.sentences.corpora.forms.layouts import find_layout
from ordo.sentences.corpora.forms.lines import read_marked, read_text
from ordo.sentences.corpora.forms.records import read_json, read_parquet
from ordo.sentences.corpora.forms.spreadsheets import read_spreadsheet
from ordo.sentences.corpora.prose import SAMPLE

_JSON = (".jsonl", ".ndjson", ".json")
_SPREADSHEETS = (".tsv", ".tab", ".csv")
EXTENSIONS = (*_JSON, *_SPREADSHEETS, ".parquet", ".txt", ".text", ".lower")
"""Of the files in a folder, those that are read."""

_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*["\[{]|[\[{]\s*$)')
_SENTENCE_THEN_CELL = re.compile(r'[.!?\u3002]"*[,;]"*[^\s"]|","|";"')

logger = logging.getLogger(__name__)


def read_document_file(
    path: Readable, prose: bool | None = None, columns: Sequence[str] = ()
) -> DocumentFile:
    """Read a file that must hold a document, and report the rows that hold none.

    `prose` says whether plain text is running prose, and `columns` which fields hold the
    sentences. Without them, the content decides.
    """
    if isinstance(path, Path) and path.is_dir():
        raise OrdoError(f"{path} is a folder; name a file of documents")
    if isinstance(path, Path) and not path.is_file():  # A pipe can be read only once.
        path = Piped(path.read_bytes(), str(path))
    file = read_any_form(path, prose, columns)
    if not file.entries:
        raise OrdoError(f"{path} holds no documents")
    for reason, count in file.dropped.items():
        logger.warning("%s: rows that are not documents: %d (%s)", path, count, reason)
    return file


def read_any_form(path: Readable, prose: bool | None, columns: Sequence[str]) -> DocumentFile:
    suffix = extension(path)
    with open_bytes(path) as file:
        start = file.read(8)
    if start.startswith(b"PAR1") or suffix == ".parquet":
        return read_parquet(path, columns)
    if start.startswith(_OFFICE):
        raise OrdoError(f"{path} is an office file or an archive; save it as CSV or plain text")
    if suffix in _JSON:
        return read_json(path, columns)

    filled = (line for _, line in read_lines(path, quiet=True) if line.strip())
    if not (sample := list(islice(filled, SAMPLE))):
        return DocumentFile(path, [])
    if _JSON_START.match(sample[0]) and sample[0].rstrip()[-1] in "[]{},":
        return read_json(path, columns)
    # One-sentence documents have no separator, so a third of the lines is enough.
    enough = len(sample) / 3
    tabbed = sum("\t" in line.strip() for line in sample) >= enough
    has_header = _is_header(sample[0])
    if sum(END_OF_SENTENCE in line for line in sample) >= enough and not (tabbed or has_header):
        return read_marked(path)
    if suffix in _SPREADSHEETS or columns or (prose is None and tabbed):
        return read_spreadsheet(path, prose, columns)
    cells = sum(bool(_SENTENCE_THEN_CELL.search(line)) for line in sample) > len(sample) / 2
    if prose is None and (has_header or cells):
        return read_spreadsheet(path, prose, columns)
    return read_text(path, prose)


def _is_header(line: str) -> bool:
    names = re.split(r"[,;\t]", line)
    short = all(len(name.split()) <= 2 for name in names)
    return line.startswith("sep=") or (len(names) > 1 and short and bool(find_layout(names)))
