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
"""In a file that is read whole, once it is unzipped. All of NSF's abstracts take about 190 MB."""

MAX_LINE = 1_000_000
"""Characters in a line. A 40-sentence abstract has about 6,000."""

BYTE_ORDER_MARK = "\ufeff"
LINE_BREAK = re.compile(r"\r\n?|\n")

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....)*(?=[\0-\x7f]{2})|")
_UNDECODED = re.compile("[\udc80-\udcff]")
_UNKNOWN = "unknown text encoding; save the file as UTF-8"

logger = logging.getLogger(__name__)


class Line(NamedTuple):
    number: int
    start: int
    """Its offset in the text."""
    text: str
    ending: str

    @property
    def source(self) -> str:
        return self.text + self.ending


@dataclass(frozen=True)
class File:
    path: Path
    piped: bytes | None = field(default=None, repr=False)
    """What came through a pipe, which can be read only once."""
    on_bad: Callable[[OrdoError], None] | None = field(default=None, repr=False)
    """Only a file that is streamed has it. It is given each bad record's fault, and may raise."""
    pipe: Pipe | None = field(default=None, repr=False)
    """If it is still open. `lines` then reads it, once, and all else sees only `piped`."""
    copy: Path | None = None
    """Where a pipe was saved."""

    @classmethod
    def at(cls, path: Path) -> Self:
        """A file, a pipe or `-`, of no more than MAX_BYTES."""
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
        return self.copy or self.path

    def bad(self, error: OrdoError) -> None:
        """Raise a fault of one record, unless such records are skipped."""
        if not self.on_bad:
            raise error from None
        self.on_bad(error)

    def whole(self) -> "File":
        """For a form that cannot be streamed: all of it, of no more than MAX_BYTES."""
        file = self
        if self.pipe:
            file = replace(self, piped=io.BufferedReader(self.pipe).read(MAX_BYTES + 1), pipe=None)
        file.limit(MAX_BYTES)
        return file

    @cached_property
    def ahead(self) -> "File":
        """To guess its form from. Reading this takes nothing from a pipe, and skips in silence."""
        if not self.on_bad:
            return self
        other = replace(self, on_bad=lambda _: None, pipe=None)
        vars(other)["encoding"] = self.encoding
        return other

    def limit(self, size: int, cure: str = "split it into several files") -> None:
        with self.bytes() as stream:
            stream.seek(size)
            if stream.read(1):
                raise OrdoError(f"{self} holds over {size // 1_000_000} MB; {cure}")

    def _open(self) -> BinaryIO:
        return self.source.open("rb") if self.piped is None else io.BytesIO(self.piped)

    @cached_property
    def is_zipped(self) -> bool:
        with self._open() as stream:
            return stream.read(2) == b"\x1f\x8b"

    @contextmanager
    def bytes(self) -> Iterator[BinaryIO]:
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
        """Stream (line number, line without its ending)."""
        return ((line.number, line.text) for line in self.exact_lines())

    def exact_lines(self) -> Iterator[Line]:
        """Stream the lines, with their offsets and endings, but with no byte-order mark."""
        with self.bytes() as stream:
            text = self._decoded(io.BufferedReader(self.pipe) if self.pipe else stream)
            end = 0
            for number, read in enumerate(iter(lambda: text.readline(MAX_LINE + 2), ""), 1):
                end += len(read)
                whole = read.removeprefix(BYTE_ORDER_MARK)
                line = whole.rstrip("\r\n")
                fault = _fault(line)
                if len(line) > MAX_LINE:
                    fault = f"over {MAX_LINE:,} characters; split it"
                if not fault:
                    yield Line(number, end - len(whole), line, whole[len(line) :])
                    continue
                self.bad(OrdoError(f"{self}:{number}: {fault}"))
                while read and not read.endswith(("\n", "\r")):
                    read = text.readline(MAX_LINE)
                    end += len(read)

    @cached_property
    def exact(self) -> str:
        """All of the text, with its own line endings and any UTF-8 byte-order mark."""
        with self.bytes() as stream:
            text = self._decoded(stream).read()
        if fault := _fault(text):
            number = next(line.number for line in lines_of(text) if _fault(line.text) == fault)
            raise OrdoError(f"{self}:{number}: {fault}")
        return text

    @cached_property
    def start(self) -> str:
        """The first million characters or so. They decide a file's form, whatever comes later."""
        with self.bytes() as stream:
            text = self._decoded(stream)
            start = text.read(MAX_LINE) + text.readline(MAX_LINE)
        return LINE_BREAK.sub("\n", start.removeprefix(BYTE_ORDER_MARK))

    @cached_property
    def mark(self) -> str:
        """The UTF-8 byte-order mark that it opens with, if any."""
        with self.bytes() as stream:
            return BYTE_ORDER_MARK if stream.read(3) == BYTE_ORDER_MARK.encode() else ""

    @cached_property
    def encoding(self) -> str:
        """The first of the known encodings that fits the first megabyte that is not ASCII."""
        from charset_normalizer import from_bytes

        with self.bytes() as stream:
            blocks = iter(lambda: stream.read(MAX_LINE), b"")
            sample = next((block for block in blocks if not block.isascii()), b"")
        if len(sample) == MAX_LINE and (whole := _WHOLE_CHARACTERS.match(sample)):
            sample = whole[0]
        fits = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
        # The library's own ranking takes one in a hundred UTF-8 files for Windows-1252.
        encoding = min((fit.encoding for fit in fits), key=_ENCODINGS.index, default="utf_8")
        if encoding == "cp1252":
            logger.warning("%s: not UTF-8, so read as Windows-1252", self)
        return encoding

    def _decoded(self, stream: BinaryIO) -> TextIO:
        """Bytes that are no text become lone surrogates, and so spoil only their own line."""
        return io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline="")


def _fault(text: str) -> str:
    if not text.isascii() and _UNDECODED.search(text):
        return _UNKNOWN
    return "a NUL byte; save the file as UTF-8 text" if "\0" in text else ""


def lines_of(text: str) -> list[Line]:
    lines = enumerate(re.finditer(r"(?!\Z)([^\r\n]*)(\r\n?|\n|)", text), 1)
    return [Line(number, line.start(), line[1], line[2]) for number, line in lines]


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    return File.at(path).lines()


def extension(path: Path) -> str:
    """The file's extension in lower case, looking through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
