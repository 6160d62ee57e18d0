"""Step 1: from a file's bytes, gzipped or not, to numbered lines of text."""

import gzip
import io
import logging
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self, TextIO, cast

from ordo.errors import OrdoError
from ordo.reading.pipes import Pipe

MAX_BYTES = 250_000_000
"""The most unzipped bytes in a file that is read whole. NSF's abstracts take about 190 MB."""

MAX_LINE = 1_000_000
"""The most characters in a line. A 40-sentence abstract has about 6,000."""

BYTE_ORDER_MARK = "\ufeff"
LINE_BREAK = re.compile(r"\r\n?|\n")

_ENCODINGS = (
    *("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp932", "cp949"),
)
"""It has only one single-byte code page, since a few accents cannot tell those apart."""

_SAMPLE_BYTES = 10_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_GARBLED = re.compile("[\xc0-\xff]{5}")
"""No Western word has five accented letters in a row. Cyrillic or Greek gives them in 1252."""

_UNKNOWN = "unknown text encoding; save the file as UTF-8"

logger = logging.getLogger(__name__)


class Line(NamedTuple):
    """A line of text, with its number from 1."""

    number: int
    start: int
    """The offset of its first character in the text."""
    text: str
    ending: str

    @property
    def source(self) -> str:
        return self.text + self.ending


@dataclass(frozen=True)
class File:
    """A user's file or pipe, which may be gzipped."""

    path: Path
    piped: bytes | None = field(default=None, repr=False)
    """The bytes that came through a pipe. They are kept, since a pipe can be read only once."""
    on_bad: Callable[[OrdoError], None] | None = field(default=None, repr=False)
    """It is called with each bad record's error, and may raise. Only a streamed file has it."""
    pipe: Pipe | None = field(default=None, repr=False)
    """A pipe that is still open. `lines` reads it once, and all else sees only `piped`."""
    copy: Path | None = None
    """The temporary file that a pipe was saved to."""

    @classmethod
    def at(cls, path: Path) -> Self:
        """Open a file, a pipe or `-`, of no more than MAX_BYTES."""
        if str(path) == "-":
            file = cls(Path("stdin"), sys.stdin.buffer.read(MAX_BYTES + 1))
        elif path.is_dir():
            raise OrdoError(f"{path} is a folder; name a file")
        else:
            with path.open("rb") as stream:
                file = cls(path, None if path.is_file() else stream.read(MAX_BYTES + 1))
        file.limit(MAX_BYTES)
        return file

    def __str__(self) -> str:
        return str(self.path)

    @property
    def source(self) -> Path:
        """Where its bytes are on the disk."""
        return self.copy or self.path

    def bad(self, error: OrdoError) -> None:
        """Raise the error of one bad record, unless such records are skipped."""
        if not self.on_bad:
            raise error from None
        self.on_bad(error)

    def whole(self) -> "File":
        """Read any open pipe to its end, for a form that cannot be streamed."""
        file = self
        if self.pipe:
            file = replace(self, piped=io.BufferedReader(self.pipe).read(MAX_BYTES + 1), pipe=None)
        file.limit(MAX_BYTES)
        return file

    @cached_property
    def ahead(self) -> "File":
        """A copy to guess the form from. It takes nothing from a pipe, and reports no bad line."""
        if not self.on_bad:
            return self
        preview = replace(self, on_bad=lambda _: None, pipe=None)
        vars(preview)["encoding"] = self.encoding  # So that any warning is given only once.
        return preview

    def limit(self, size: int, cure: str = "split it into several files") -> None:
        """Refuse a file that has over `size` bytes, once it is unzipped."""
        with self.bytes() as stream:
            stream.seek(size)
            if stream.read(1):
                raise OrdoError(f"{self} holds over {size // 1_000_000} MB; {cure}")

    @cached_property
    def is_zipped(self) -> bool:
        with self._open() as stream:
            return stream.read(2) == b"\x1f\x8b"

    @contextmanager
    def bytes(self) -> Iterator[BinaryIO]:
        """Open a stream of its unzipped bytes."""
        try:
            with self._open() as stream:
                yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if self.is_zipped else stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise OrdoError(
                f"{self}: the gzip data is cut short or damaged; get it again"
            ) from error
        except UnicodeDecodeError:
            raise OrdoError(f"{self}: {_UNKNOWN}") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Stream each line's number, and its text without the ending."""
        return ((line.number, line.text) for line in self.exact_lines())

    def exact_lines(self) -> Iterator[Line]:
        """Stream the lines, with their offsets and endings, but with no byte-order mark."""
        with self.bytes() as stream:
            decoded = self._decoded(io.BufferedReader(self.pipe) if self.pipe else stream)
            end = 0
            for number, chunk in enumerate(iter(lambda: decoded.readline(MAX_LINE + 2), ""), 1):
                end += len(chunk)
                source = chunk.removeprefix(BYTE_ORDER_MARK)
                text = source.rstrip("\r\n")
                fault = self._fault(text)
                if len(text) > MAX_LINE:
                    fault = f"over {MAX_LINE:,} characters; split it"
                if not fault:
                    yield Line(number, end - len(source), text, source[len(text) :])
                    continue
                self.bad(OrdoError(f"{self}:{number}: {fault}"))
                while chunk and not chunk.endswith(("\n", "\r")):  # Skip the rest of the line.
                    chunk = decoded.readline(MAX_LINE)
                    end += len(chunk)

    @cached_property
    def exact(self) -> str:
        """All of the text, with its own line endings and any UTF-8 byte-order mark."""
        with self.bytes() as stream:
            text = self._decoded(stream).read()
        if self._fault(text):
            line = next(line for line in lines_of(text) if self._fault(line.text))
            raise OrdoError(f"{self}:{line.number}: {self._fault(line.text)}")
        return text

    @cached_property
    def start(self) -> str:
        """The first million characters or so. They decide a file's form, whatever comes later."""
        with self.bytes() as stream:
            decoded = self._decoded(stream)
            start = decoded.read(MAX_LINE) + decoded.readline(MAX_LINE)
        return LINE_BREAK.sub("\n", start.removeprefix(BYTE_ORDER_MARK))

    @cached_property
    def mark(self) -> str:
        """The UTF-8 byte-order mark that it opens with, if any."""
        with self.bytes() as stream:
            return BYTE_ORDER_MARK if stream.read(3) == BYTE_ORDER_MARK.encode() else ""

    @cached_property
    def encoding(self) -> str:
        """The encoding of its first megabytes. A file that starts in ASCII may go on in UTF-8."""
        from chardet import detect

        with self.bytes() as stream:
            sample = stream.read(_SAMPLE_BYTES)
        name = detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)["encoding"]
        if name is None or name == "ascii":
            return "utf-8"
        if not name.lower().startswith("utf"):
            logger.warning("%s: not UTF-8, so read as %s", self, name)
        return name

    def _open(self) -> BinaryIO:
        return self.source.open("rb") if self.piped is None else io.BytesIO(self.piped)

    def _decoded(self, stream: BinaryIO) -> TextIO:
        """Decode a stream. Bad bytes become lone surrogates, and so spoil only their own line."""
        return io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline="")

    def _fault(self, text: str) -> str:
        """Say why some decoded text is no text, or return an empty string."""
        if "\0" in text:
            return "a NUL byte; save the file as UTF-8 text"
        if text.isascii():
            return ""
        is_garbled = self.encoding == "Windows-1252" and _GARBLED.search(text)
        return _UNKNOWN if is_garbled or _UNDECODED.search(text) else ""


def lines_of(text: str) -> list[Line]:
    """Cut a text into lines. Only CR, LF and CRLF end one."""
    matches = enumerate(re.finditer(r"(?!\Z)([^\r\n]*)(\r\n?|\n|)", text), 1)
    return [Line(number, match.start(), match[1], match[2]) for number, match in matches]


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stream the number and the text of each line of a file."""
    return File.at(path).lines()


def extension(path: Path) -> str:
    """Return the file's extension in lower case, looking through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
