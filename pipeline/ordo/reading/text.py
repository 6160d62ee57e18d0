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
from typing import BinaryIO, Self, TextIO, cast

from ordo.errors import OrdoError
from ordo.reading.pipes import Pipe

MAX_BYTES = 250_000_000
"""In a file that is read whole, once it is unzipped. All of NSF's abstracts take about 190 MB."""

MAX_LINE = 1_000_000
"""Characters in a line. A 40-sentence abstract has about 6,000."""

_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....)*(?=[\0-\x7f]{2})|")
_UNDECODED = re.compile("[\udc80-\udcff]")
_UNKNOWN = "unknown text encoding; save the file as UTF-8"

logger = logging.getLogger(__name__)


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
        vars(other)["_encoding"] = self._encoding
        return other

    def limit(self, size: int, cure: str = "split it into several files") -> None:
        with self.bytes() as stream:
            stream.seek(size)
            if stream.read(1):
                raise OrdoError(f"{self} holds over {size // 1_000_000} MB; {cure}")

    @contextmanager
    def bytes(self) -> Iterator[BinaryIO]:
        try:
            with self.source.open("rb") if self.piped is None else io.BytesIO(self.piped) as stream:
                zipped = stream.read(2) == b"\x1f\x8b"
                stream.seek(0)
                yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if zipped else stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise OrdoError(
                f"{self}: the gzip data is cut short or damaged; get it again"
            ) from error

    @contextmanager
    def text(self, newline: str | None = None, errors: str = "strict") -> Iterator[TextIO]:
        try:
            with self.bytes() as stream:
                yield io.TextIOWrapper(stream, self._encoding, errors, newline)
        except UnicodeDecodeError:
            raise OrdoError(f"{self}: {_UNKNOWN}") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Stream (line number, line without its ending)."""
        with self.text(errors=self._errors) as text:
            if self.pipe:
                text = io.TextIOWrapper(io.BufferedReader(self.pipe), self._encoding, self._errors)
            for number, read in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
                line = read.removesuffix("\n").removeprefix("\ufeff")
                if self.on_bad and not line.isascii() and _UNDECODED.search(line):
                    fault = _UNKNOWN
                elif "\0" in line:
                    fault = "a NUL byte; save the file as UTF-8 text"
                elif len(line) > MAX_LINE:
                    fault = f"over {MAX_LINE:,} characters; split it"
                else:
                    yield number, line
                    continue
                self.bad(OrdoError(f"{self}:{number}: {fault}"))
                while read and not read.endswith("\n"):
                    read = text.readline(MAX_LINE)

    @property
    def _errors(self) -> str:
        """In a stream, bytes that are no text spoil only their own line."""
        return "surrogateescape" if self.on_bad else "strict"

    @cached_property
    def exact(self) -> str:
        """All of the text, with its own line endings and any UTF-8 byte-order mark."""
        with self.text(newline="") as text:
            return text.read()

    @cached_property
    def start(self) -> str:
        """The first million characters or so. They decide a file's form, whatever comes later."""
        with self.text(errors=self._errors) as text:
            return (text.read(MAX_LINE) + text.readline(MAX_LINE)).removeprefix("\ufeff")

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes

        with self.bytes() as stream:
            blocks = iter(lambda: stream.read(MAX_LINE), b"")
            sample = next((each for each in blocks if b"\0" in each or not each.isascii()), b"")
        if len(sample) == MAX_LINE and (whole := _WHOLE_CHARACTERS.match(sample)):
            sample = whole[0]
        # Almost any bytes are valid in these too, and the library would rank them by taste.
        allowed = ["utf_8", "utf_16", "utf_32"] + ["utf_16_le", "utf_16_be"] * (b"\0" in sample)
        allowed += ["cp1252"] * ("\ufffd" in sample.decode(errors="replace"))
        found = from_bytes(sample, cp_isolation=allowed, preemptive_behaviour=False).best()
        if found and found.encoding == "cp1252":
            logger.warning("%s: not UTF-8, so read as Windows-1252", self)
        return found.encoding if found else "utf_8"


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    return File.at(path).lines()


def extension(path: Path) -> str:
    """The file's extension in lower case, looking through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
