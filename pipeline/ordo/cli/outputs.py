"""The files that commands write: which may be named, and how `--output` grows and resumes."""

import gzip
import hashlib
import logging
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ordo.artifacts.atomic import new_file, replace_file, touch_for
from ordo.errors import OrdoError

_SYNONYMS = {".ndjson": ".jsonl", ".tab": ".tsv", ".markdown": ".md"}
_FORMS = (
    ".jsonl", ".json", ".csv", ".tsv", ".md", ".html", ".xml", ".yaml", ".yml", ".rst", ".tex",
    ".parquet", ".pq", ".arrow", ".feather", ".xlsx", ".xls", ".ods", ".docx", ".odt", ".pdf",
    ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst",
)  # fmt: skip
"""The extensions that promise a form. Any other, such as `.txt` or `.out`, may hold any text."""

logger = logging.getLogger(__name__)


def refuse_overwriting(flag: str, output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Stop if the file that `flag` would write is an input, by any name, link or redirection."""
    if output is None or str(output) == "-" or not output.is_file():
        return
    for path in filter(None, inputs):
        with suppress(OSError):  # A missing input gets its own message when it is read.
            status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
            if os.path.samestat(status, output.stat()):
                raise OrdoError(f"{flag} would overwrite {output}, an input; name another file")


def refuse_other_form(flag: str, output: Path, extension: str) -> None:
    """Stop if the name of `output` promises another form than `extension`, the answers' own."""
    named = Path(output.name.lower().removesuffix(".gz")).suffix
    named = _SYNONYMS.get(named, named)
    if named in _FORMS and named != extension:
        cure = f"name a {extension} file"
        if named == ".jsonl":
            cure += ", or pass --json"
        raise OrdoError(f"{flag} {output}: these answers cannot be written as {named}; {cure}")


def working_files(path: Path) -> list[Path]:
    """List every file that `open_output` may write or delete for this output."""
    path = path.resolve() if path.is_symlink() else path
    return [path, *(_beside(path, suffix) for suffix in ("partial", "progress", "partial.lock"))]


class PartialOutput:
    """An output that is being written.

    FILE.partial has the answers so far, and FILE.progress says what job they are answers to.
    """

    def __init__(self, path: Path, job: dict[str, str]) -> None:
        self.partial = _beside(path, "partial")
        self.progress = _beside(path, "progress")
        self.batches = 0
        self.answers = 0
        self._size = 0
        self._job = job
        self._hash = hashlib.sha256()
        if self.partial.exists():
            self._resume()
        else:
            self.checkpoint(0, 0)
            touch_for(self.partial, path)

    def write(self, text: str) -> None:
        data = text.encode()
        with self.partial.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._size += len(data)
        self._hash.update(data)

    def checkpoint(self, batches: int, answers: int) -> None:
        """Note that a later run may go on from here."""
        from ordo.artifacts.cards import write_card

        self.batches = batches
        self.answers = answers
        counts = {"batches": batches, "parts": answers, "bytes": self._size}
        write_card(self.progress, job=self._job, sha256=self._hash.hexdigest(), **counts)

    def _resume(self) -> None:
        from ordo.artifacts.cards import read_card

        cure = "delete it to start again, or name another --output"
        try:
            card = read_card(self.progress)
            changed = [name for name, value in self._job.items() if card["job"][name] != value]
            self.batches = int(card["batches"])
            self.answers = int(card["parts"])
            self._size = int(card["bytes"])
            checksum = card["sha256"]
        except (OrdoError, FileNotFoundError, KeyError, TypeError, ValueError):
            raise OrdoError(f"{self.partial} has no sound {self.progress.name}; {cure}") from None
        if changed:
            raise OrdoError(f"{self.partial} is from a run with a different {changed[0]}; {cure}")
        with self.partial.open("r+b") as file:
            while block := file.read(min(self._size - file.tell(), 1 << 20)):
                self._hash.update(block)
            if self._hash.hexdigest() != checksum:
                raise OrdoError(f"{self.partial} was changed or cut short; {cure}")
            file.truncate(self._size)
        logger.info("Resuming %s after %d answers.", self.partial, self.answers)


@contextmanager
def open_output(path: Path, job: dict[str, str]) -> Iterator[PartialOutput]:
    """Start or resume an output. `job` has all that must be the same for a run to resume."""
    if path.exists() and not path.is_file():
        raise OrdoError(f"{path} is a folder or a device; name a file for --output")
    compress = path.suffix.lower() == ".gz"
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(_beside(path, "partial.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise OrdoError(f"another run is writing {path}; wait, or name another --output") from None
    try:
        output = PartialOutput(path, job)
        try:
            yield output
        except BaseException:
            if not output.partial.stat().st_size:
                output.partial.unlink()
                output.progress.unlink()
            raise
        if compress:
            _compress(output.partial, path)
        else:
            replace_file(output.partial, path)
        output.progress.unlink()
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def _compress(plain: Path, path: Path) -> None:
    """Move `plain` into a gzip file with no name or time in it, so that its bytes repeat."""
    with (
        plain.open("rb") as text,
        new_file(path) as partial,
        partial.open("wb") as file,
        gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed,
    ):
        shutil.copyfileobj(text, packed)
    plain.unlink()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")
