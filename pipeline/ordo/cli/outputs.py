"""`--output`: a file that grows under another name, resumes, and gets its own name when whole."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ordo.artifacts.cards import read_card, write_card
from ordo.errors import OrdoError

logger = logging.getLogger(__name__)


class Output:
    """FILE.partial has the answers so far, and FILE.progress says what they are answers to."""

    def __init__(self, path: Path, job: dict[str, str]) -> None:
        self.partial, self.progress = _beside(path, "partial"), _beside(path, "progress")
        self.batches = self.parts = self._size = 0
        self._job, self._hash = job, hashlib.sha256()
        if self.partial.exists():
            self._resume()
        else:
            self._note()
            self.partial.touch()

    def write(self, text: str) -> None:
        with self.partial.open("ab") as file:
            self._size += file.write(data := text.encode())
            file.flush()
            os.fsync(file.fileno())
        self._hash.update(data)

    def keep(self, batches: int, parts: int) -> None:
        """A later run may go on from here."""
        self.batches, self.parts = batches, parts
        self._note()

    def _note(self) -> None:
        done = {"batches": self.batches, "parts": self.parts, "bytes": self._size}
        write_card(self.progress, job=self._job, sha256=self._hash.hexdigest(), **done)

    def _resume(self) -> None:
        cure = "delete it to start again, or name another --output"
        try:
            card = read_card(self.progress)
            others = [name for name, value in self._job.items() if card["job"][name] != value]
            self.batches, self.parts = int(card["batches"]), int(card["parts"])
            self._size, checksum = int(card["bytes"]), card["sha256"]
        except (OrdoError, FileNotFoundError, KeyError, TypeError, ValueError):
            raise OrdoError(f"{self.partial} has no sound {self.progress.name}; {cure}") from None
        if others:
            raise OrdoError(f"{self.partial} is from a run with a different {others[0]}; {cure}")
        with self.partial.open("r+b") as file:
            while block := file.read(min(self._size - file.tell(), 1 << 20)):
                self._hash.update(block)
            if self._hash.hexdigest() != checksum:
                raise OrdoError(f"{self.partial} was changed or cut short; {cure}")
            file.truncate(self._size)
        logger.info("Resuming %s after %d answers.", self.partial, self.parts)


@contextmanager
def open_output(path: Path, job: dict[str, str]) -> Iterator[Output]:
    """`job` has whatever must be the same for a run to go on from another's answers."""
    if path.exists() and not path.is_file():
        raise OrdoError(f"{path} is a folder or a device; name a file for --output")
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        (lock := FileLock(_beside(path, "partial.lock"))).acquire(timeout=0)
    except Timeout:
        raise OrdoError(f"another run is writing {path}; wait, or name another --output") from None
    try:
        output = Output(path, job)
        try:
            yield output
        except BaseException:
            if not output.partial.stat().st_size:
                output.partial.unlink()
                output.progress.unlink()
            raise
        output.partial.replace(path)
        output.progress.unlink()
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")
