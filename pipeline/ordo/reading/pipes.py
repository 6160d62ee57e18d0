"""A pipe that is read while its writer goes on, or waits for an answer."""

import io
import os
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import Any

OPENING_BYTES = 4_000_000
OPENING_SECONDS = 1.0
"""A pipe's form is told from what arrives in this time, up to OPENING_BYTES."""

_PAUSE_SECONDS = 0.02
"""A writer that sends nothing for this long may be waiting for an answer."""


class Pipe(io.RawIOBase):
    """A stream of a pipe's bytes, which can be previewed and which tells when its writer pauses."""

    def __init__(self, descriptor: int) -> None:
        self.on_pause: Callable[[], None] = lambda: None
        """It is called before the reader waits for the writer."""
        self.ended = False
        self._unread = memoryview(b"")
        self._chunks: Queue[bytes | OSError] = Queue(16)
        # A thread does the reading, since Windows cannot `select` a pipe.
        Thread(target=self._fill_queue, args=[os.dup(descriptor)], daemon=True).start()

    def opening(self) -> bytes:
        """Return what arrives by a second after the first whole line, and leave it to be read."""
        arrived = bytearray()
        deadline = None
        with suppress(Empty):
            while not self.ended and len(arrived) < OPENING_BYTES:
                timeout = None if deadline is None else max(deadline - time.monotonic(), 0)
                arrived += self._next_chunk(timeout)
                if deadline is None and b"\n" in arrived.lstrip():
                    deadline = time.monotonic() + OPENING_SECONDS
        opening = bytes(arrived)
        self._unread = memoryview(opening)
        return opening

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (self._unread or self.ended):
            chunk = None
            with suppress(Empty):
                chunk = self._next_chunk(_PAUSE_SECONDS)
            if chunk is None:
                self.on_pause()
                chunk = self._next_chunk(None)
            self._unread = memoryview(chunk)
        size = min(len(buffer), len(self._unread))
        buffer[:size] = self._unread[:size]
        self._unread = self._unread[size:]
        return size

    def _next_chunk(self, timeout: float | None) -> bytes:
        """Wait for the next chunk, and raise Empty if none comes in time."""
        chunk = self._chunks.get(timeout=timeout)
        if isinstance(chunk, OSError):
            raise chunk
        self.ended = not chunk
        return chunk

    def _fill_queue(self, descriptor: int) -> None:
        try:
            while chunk := os.read(descriptor, 1 << 16):
                self._chunks.put(chunk)
            self._chunks.put(b"")
        except OSError as error:
            self._chunks.put(error)
        finally:
            os.close(descriptor)
