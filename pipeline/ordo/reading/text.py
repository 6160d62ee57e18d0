"""Read text files as people save them: any common encoding or line ending, gzipped or not."""

import codecs
import gzip
import io
import json
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from ordo.errors import OrdoError

MAX_LINE = 1_000_000
"""Characters in a line. A 40-sentence abstract has about 6,000."""

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark it begins with.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Piped:
    """Bytes that came through a pipe, to be read as a file is."""

    content: bytes
    name: str = "stdin"

    def open(self, mode: str) -> BinaryIO:
        return io.BytesIO(self.content)

    def __str__(self) -> str:
        return self.name


Readable = Path | Piped


def read_lines(path: Readable, quiet: bool = False) -> Iterator[tuple[int, str]]:
    """Stream (line number, line without its ending). A first look at a file is `quiet`."""
    try:
        with open_bytes(path) as file:
            text = io.TextIOWrapper(file, _encoding(file), errors="surrogateescape")
            warned = quiet
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
                line = line.removesuffix("\n").removeprefix("\ufeff")
                if "\0" in line:
                    raise OrdoError(f"{path}:{number}: a NUL byte; save the file as UTF-8 text")
                if len(line) > MAX_LINE:
                    raise OrdoError(f"{path}:{number}: over {MAX_LINE:,} characters; split it")
                if number == 1 and line.startswith("```"):
                    raise OrdoError(f"{path}:1: a Markdown code fence; remove the ``` lines")
                if not line.isascii() and _NOT_UTF8.search(line):
                    line = _from_windows_1252(line)
                    if not warned:
                        logger.warning("%s:%d: not UTF-8, so read as Windows-1252", path, number)
                        warned = True
                yield number, line
    except UnicodeError as error:
        raise OrdoError(f"{path}: unknown text encoding; save the file as UTF-8") from error


def read_json_lines(path: Readable) -> Iterator[tuple[int, dict[str, Any]]]:
    """Stream (line number, object), with the keys in lower case. Blank lines are passed over."""
    for number, line in read_lines(path):
        if not line.strip():
            continue
        record = parse_json_line(path, number, line)
        if not isinstance(record, dict):
            raise OrdoError(f"{path}:{number}: not a JSON object; put an object a line")
        yield number, {key.lower(): value for key, value in record.items()}


def parse_json_line(path: Readable, number: int, line: str) -> Any:
    try:
        # CommonGen's official files end some objects with a comma.
        value = json.loads(re.sub(r",\s*}\s*$", "}", line))
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise OrdoError(f"{path}:{number}: a \\u escape is half a character; remove it") from None
    except (ValueError, RecursionError) as error:
        fault = getattr(error, "msg", error)
        raise OrdoError(f"{path}:{number}: not JSON ({fault}); put an object a line") from None
    return value


def extension(path: Readable) -> str:
    """The file's extension in lower case, looking through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Readable) -> Iterator[BinaryIO]:
    """A file's bytes, unzipped if they are gzip."""
    try:
        with path.open("rb") as file:
            zipped = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if zipped else file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OrdoError(f"{path}: the gzip data is cut short or damaged; get it again") from error


def _encoding(file: BinaryIO) -> str:
    start = file.read(4096)
    file.seek(0)
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # UTF-16 with no mark: in Latin script, every other byte is zero.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 > 8 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _from_windows_1252(line: str) -> str:
    written = line.encode("utf-8", "surrogateescape")
    # Western text has accents among plain letters. Whole words of them are another script.
    if re.search(rb"[\xa1-\xff]{6}", written):
        raise UnicodeError
    return written.decode("cp1252")
